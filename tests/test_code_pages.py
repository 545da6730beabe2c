"""A table in any of Windows's code pages is read as it was typed, and so are its queries."""

import json
import random
import warnings
from collections import Counter

import pytest

from benchmarks import code_pages
from reference_tree import InputError, fit, load, read_table, save, summarise
from reference_tree.files.queries import read_queries

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def saved(tmp_path):
    def write(text, encoding):
        (path := tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return path

    return write


def test_nearly_all_small_tables_are_read_as_typed(tmp_path):
    right = Counter()
    for page in code_pages.LANGUAGES:
        tables = code_pages.tables(page, random.Random(page))
        for _ in range(10):
            right[page] += code_pages.outcome(next(tables), page, tmp_path / "t.csv") == "right"
    assert right.total() >= 0.9 * 10 * len(right)
    assert right["gbk"] + right["cp1252"] >= 0.95 * 20


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("梨 苹果", "utf-8"),
        ("梨 苹果", "gb18030"),
        ("是 否", "gb18030"),
        ("男 女", "gb18030"),
        ("二十～三十 四十以上", "cp950"),
        ("да нет", "cp1251"),
        ("zły Łódź", "cp1250"),
        ("예 아니오", "cp949"),
        *((words, "cp1252") for words in ("café thé", "Größe Müller", "20°C 30°C", "ação São")),
        *(
            (words, "cp1252")
            for words in ("Ääni Häme", "µg ÑU", "1’839 CHF", "(£) ($)", "µg/m³ ppm")
        ),
    ],
)
@pytest.mark.parametrize("rows_before", [0, 2500])
def test_the_encoding_is_found_however_late_it_shows(saved, words, encoding, rows_before):
    rows = f"{'1' * 100},a\n" * rows_before + "".join(f"2,{word}\n" for word in words.split()) * 9
    summary = summarise(saved("x,y\n" + rows, encoding))
    assert (summary.encoding, set(summary.table.classes) - {"a"}) == (encoding, set(words.split()))


def test_one_cell_shows_how_a_file_that_is_not_unicode_was_read(saved):
    text = "town,y\nKraków,a\nŁódź,b\n"
    assert "one cell" not in str(summarise(saved(text, "utf-16")))
    path = saved(text, "cp1250")
    assert "in cp1250, one cell reads 'Łódź'" in str(summarise(path))
    assert "in cp1252, one cell reads '£ódŸ'" in str(summarise(path, encoding="cp1252"))


def test_python_is_warned_of_a_code_page_that_it_did_not_give(saved):
    path = saved("x,y\n1,да\n2,нет\n", "cp1251")
    with pytest.warns(UserWarning, match="one cell reads 'нет'"):
        read_table(path)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert read_table(path, encoding="cp1251").classes == ("да", "нет")


@pytest.mark.parametrize(
    ("words", "encoding", "how"),
    [
        ("Kraków Łódź Gdańsk ł", "cp1250", {}),
        ("서울 부산 대구 예", "cp949", {}),
        ("да нет я", "cp866", {"encoding": "IBM866"}),
    ],
)
def test_a_model_remembers_its_code_page_for_queries_that_are_not_unicode(
    saved, tmp_path, words, encoding, how
):
    rows = "".join(f"{word},c{i}\n" for i, word in enumerate(words.split()))
    save(fit(saved("town,class\n" + rows * 2, encoding), **how), model := tmp_path / "model.json")
    assert json.loads(model.read_bytes())["code_page"] == encoding
    word = words.split()[-1]
    for written in (encoding, "utf-8", "utf-16"):
        assert read_queries(load(model), saved(f"town\n{word}\n", written)).rows == [(word,)]
    given = read_queries(load(model), saved("town\né\n", "cp850"), encoding="cp850")
    assert given.rows == [("é",)]


def test_queries_that_cannot_be_in_the_models_code_page_are_refused(saved):
    tree = fit(saved("x,y\n北京,a\n上海,b\n", "gbk"))
    with pytest.raises(InputError, match=r"not gb18030 text.*--encoding"):
        read_queries(tree, saved("x\ncafé\n", "cp1252"))
