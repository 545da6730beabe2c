#!/bin/bash
# Runs the quick tests, the README's commands and the guide on Windows's CPython under Wine.
#
#   tests/wine.sh                                all of those, in code pages 1252 and 936
#   CODE_PAGES=936 tests/wine.sh cmd /c chcp     any other Windows command
#
# It needs Debian's wine, wine64 and locales, and micromamba. The first run sets up WINE_HOME.
set -euo pipefail
cd "$(dirname "$0")/.."

home=${WINE_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/reference-tree-wine}
python=$home/python
# Wine takes its code page from the locale.
declare -A locales=([1252]=en_US [936]=zh_CN)

unset PYTHONPATH
export WINEPREFIX=$home/prefix WINEDEBUG=-all
export WINEPATH="Z:$python;Z:$python/Scripts;Z:$python/Library/bin"
# No offer to install .NET or a browser, and no debugger that waits after a crash.
export WINEDLLOVERRIDES="mscoree=;mshtml=;winedbg.exe=d"

windows() {
    local locale=${locales[$1]:?is not among the code pages 1252 and 936}
    shift
    # Python under Wine starts only if its standard streams are pipes.
    : | env LOCPATH="$home/locales" LC_ALL="$locale.UTF-8" wine "$@" 2>&1 | cat
}

set_up() {
    mkdir -p "$home/locales"
    for locale in "${locales[@]}"; do
        localedef -i "$locale" -f UTF-8 "$home/locales/$locale.UTF-8"
    done
    rm -rf "$python"
    micromamba create -qy -r "$home/mamba" -p "$python" --platform win-64 -c conda-forge python=3.12
    # On Linux, micromamba puts pure packages into lib/, which Windows cannot tell from Lib/.
    rm -rf "$python/lib"
    # This module calls a function that Wine 8 lacks, and Python does without it.
    rm -f "$python/DLLs/_wmi.pyd"
    windows 1252 winecfg -v win10
    touch "$home/ready"
}

install_project() {
    rm -rf "$home/wheel" "$python"/Lib/site-packages/{reference_tree*,tree_conformance}
    python3 -m pip wheel -q --no-deps -w "$home/wheel" .
    local wheel=("$home"/wheel/*.whl)
    # Later releases of NumPy and rpds-py need what Wine 8 lacks. pip on Linux would leave out
    # colorama and tzdata, which are required on Windows alone.
    python3 -m pip download -q -d "$home/wheel" --platform win_amd64 --python-version 3.12 \
        --only-binary :all: "${wheel[0]}[test]" "numpy<2" rpds-py==0.18.0 colorama tzdata pip
    local pip=("$home"/wheel/pip-*.whl)
    windows 1252 python "Z:${pip[0]}/pip" install -q --no-index -f "Z:$home/wheel" "reference-tree[test]"
}

[ -e "$home/ready" ] || set_up
install_project

if [ $# = 0 ]; then
    set -- pytest -q -p no:cacheprovider -m "not peers" -k "not proof or test_the_readme or test_the_guide"
fi
status=0
for page in ${CODE_PAGES:-1252 936}; do
    echo "Code page $page"
    windows "$page" "$@" || status=$?
done
exit $status
