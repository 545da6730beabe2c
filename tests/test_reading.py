"""Files as people save them give the clean table, or a message that names the cause."""

from fractions import Fraction
from pathlib import Path

import pytest

from reference_tree import InputError, fit, load, predict, read_table, save, summarise
from reference_tree.files import records, source, tables
from reference_tree.files.queries import read_queries

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CLEAN = "weight,colour,fruit\n120.5,green,pear\n,red,apple\n1300,,apple\n-4,green,pear\n"
ROWS = ((Fraction(241, 2), "green"), (None, "red"), (1300, None), (-4, "green"))
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
R_TABLE = (
    '"weight" "colour" "fruit"\n"1" 120.5 "green" "pear"\n"2" NA "red" "apple"\n'
    '"3" 1300 NA "apple"\n"4" -4 "green" "pear"\n'
)
R_TABLE_BARE = CLEAN.replace(",,", ",NA,").replace("\n,", "\nNA,").replace(",", " ")
CHINESE = "重量,水果\n120,梨\n160,苹果\n"


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def first_column(table):
    return [row[0] for row in table.rows]


FORMS = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": EUROPEAN,
    "points between thousands": EUROPEAN.replace("1300", "1.300"),
    "commas between thousands": CLEAN.replace("1300", '"1,300"'),
    "spaces between thousands": EUROPEAN.replace("1300", "1\u202f300"),
    "semicolons with points": CLEAN.replace(",", ";"),
    "quoted decimal comma": CLEAN.replace("120.5", '"120,5"'),
    "sep line": "sep=;\n" + EUROPEAN,
    "spaces": CLEAN.replace(",", " , "),
    "tabs as padding": CLEAN.replace(",", ",\t"),
    "spaces around quotes": CLEAN.replace("green", ' "green" '),
    "non-breaking spaces": CLEAN.replace(",", "\xa0,").encode("cp1252"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "title": "Fruit; weighed\n\n" + CLEAN,
    "padded titles": "Fruit,,\nExported,2024-05-01,\n,,\n" + CLEAN,
    "comment": "# one, two, three, four\n" + CLEAN,
    "trailing empty columns": CLEAN.replace("\n", ",,\n"),
    "trailing separators on rows": CLEAN.replace("pear\n", "pear,\n"),
    "index": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.split())),
    "wide digits and minus": CLEAN.replace("120.5", "１２０．５").replace("-", "−"),
    "a note below": CLEAN + "\nSource: the market, in May\n# end\n",
    "a code fence": f"```csv\n{CLEAN}```\n",
    "psql": CLEAN.replace(",", " | ").replace("\n", "\n---+---+---\n", 1) + "(4 rows)\n",
    "Markdown": "|"
    + CLEAN.replace(",", "|").replace("\n", "|\n|").replace("\n", "\n|---|:-:|---|\n", 1)[:-1],
    "Weka's quotes": CLEAN.replace("green", "'green'").replace("weight", "'weight'"),
    "NumPy's savetxt": "# in May, by me\n# " + R_TABLE_BARE + "# the end of it all\n",
    "savetxt, commas in the header": "# " + R_TABLE_BARE.replace(" ", ", ", 2),
    "a comment as wide as a row": "# in May\n" + R_TABLE_BARE,
    "R's write.table": R_TABLE,
    "R's write.table with tabs": R_TABLE.replace(" ", "\t"),
    "exponent": CLEAN.replace("1300", "1.3E+03"),
    **{gap: CLEAN.replace("\n,", f"\n{gap},") for gap in ("<NA>", r"\N", ".", "#NULL!", "#DIV/0!")},
    **{gap: CLEAN.replace("\n,", f"\n{gap},") for gap in ("?", "nan", "n/a", "NAN", "Null", "#NV")},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(saved, form):
    table = read_table(saved(FORMS[form]))
    assert [attribute.name for attribute in table.attributes] == ["weight", "colour"]
    assert (table.rows, table.labels, table.classes) == (ROWS, (1, 0, 0, 1), ("apple", "pear"))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_queries(saved, form):
    tree = fit(saved(CLEAN))
    rows = read_queries(tree, saved(FORMS[form])).rows
    assert tuple(row for row in rows if row != (None, None)) == ROWS


def test_an_accent_is_the_same_however_it_is_composed(saved):
    assert read_table(saved("x,y\n1,cafe\u0301\n2,café\n")).classes == ("café",)


@pytest.mark.parametrize("flags", [{}, {"gaps": "-"}, {"gaps": ["", "NA"]}])
def test_na_is_sodium_and_nan_a_name(saved, flags):
    table = read_table(saved("who,salt\nNan,Na\nNA,K\n"), **flags)
    assert (table.rows, table.classes) == ((("Nan",), (None,)), ("K", "Na"))


def test_a_marker_that_no_tool_writes_is_pointed_out(saved):
    assert "'na' counts as a value" in str(summarise(saved("x,y\nna,a\nred,b\n")))


@pytest.mark.parametrize(
    ("text", "how", "value"),
    [
        ("x,y\n1.234,a\n", {}, "1.234"),
        ('x,z,y\n"1,234",1.234,a\n', {}, "1234"),
        ("x;y\n0.234;a\n", {}, "0.234"),
        ("x;z;y\n1.234;0.5;a\n", {}, "1.234"),
        ("x;z;y\n1.234;0,5;a\n", {}, "1234"),
        ("x;y\n1.234;a\n1.234.567;b\n", {}, "1234"),
        ("x;y\n1.234;a\n", {"decimal": "."}, "1.234"),
        ("x;y\n1.234;a\n", {"decimal": ","}, "1234"),
        ('x,y\n"1,23,456",a\n', {}, "123456"),
        ("x;y\n1'234.5;a\n", {}, "1234.5"),
        ("x,y\n1e400,a\n", {}, "1e400"),
        (f"x,y\n{42.35:.18e},a\n", {}, "42.35"),
        ("x,y\n4.235000000000000001e+01,a\n", {}, "42.35000000000000001"),
    ],
)
def test_a_number_is_read_as_its_file_writes_numbers(saved, text, how, value):
    assert read_table(saved(text), **how).rows[0][0] == Fraction(value)


COLOURS = "red,apple\ngreen,pear\n" * 3
REFUSED = [
    ("x;y\n1.234;a\n2;b\n", {}, r"line 2.*'1.234' may mean 1.234 or 1234; give --decimal"),
    ("x;y\n1,234;a\n", {}, "may mean 1234 or 1.234"),
    ("x\ty\n1.234\ta\n", {}, "may mean 1.234 or 1234"),
    ("x;z;y\n1.250;01.2024;a\n", {"ignore": "z"}, "may mean 1.250 or 1250"),
    ('z,x,y\n"1,2","45,000",a\n3,900,b\n', {"ignore": "z"}, "may mean 45000 or 45.000"),
    ("Unnamed: 0;x;y\n1.1;1.250;a\n", {}, "may mean 1.250 or 1250"),
    ("x;y\n1.250;1.1\n", {}, "may mean 1.250 or 1250"),
    ("# a,b\n1.0 2.5 0\n2.0 3.5 1\n", {}, "line 2 looks like data"),
    ("a b\n1 2\n# the second run\n3 4\n", {}, "line 3.*if it is a comment"),
    ("x,X,y\n1,2,a\n", {"label": "Y", "weight": "Y"}, "cannot also be the weight"),
    ("ab,AB,y\n1,2,a\n", {"label": "Ab"}, "no column 'Ab'"),
    ("x;z;y\n1.234;2.1;a\n", {"discrete": "z"}, "may mean 1.234 or 1234"),
    ("x,y\n1,a\n2,b\nna,a\n", {}, "'na' is not a number.*--gaps na "),
    ("% Fruit\n\n@RELATION fruit\n@attribute x real\n@data\n1\n", {}, "ARFF"),
    ("x\ty\n1\t5\ta\n2\t6\tb\n", {}, "row names, call it 'index'"),
    ("x z y\n1 2 a\n3 b   \n4 5 a\n", {}, "line 3 has 2 cells"),
    (CLEAN, {"gaps": "color="}, "no column 'color' for --gaps"),
    (CLEAN, {"header": 0}, "header True or False"),
    ('x,y\n"1,234",a\n2,b\n', {}, "may mean 1234 or 1.234"),
    ("x;y\n1,5;a\n2.5;b\n", {}, "line 3.*different decimal marks"),
    ('x,z,y\n0.5,"1,2",a\n', {}, "column 'z'.*different decimal marks"),
    ("x;y\n1.5;a\n", {"decimal": ","}, "no number with a decimal comma"),
    ("x,y\n120,a\n12o.5,b\n130,a\n", {}, r"row 2 \(line 3\), column 'x': '12o.5'.*--discrete"),
    ("x,y\n1,a\n2,b\n-,a\n-,a\n-,b\n", {}, "'-' is not a number.*--gaps"),
    ("x,y\n" + "".join(f"{i}%,a\n" for i in range(6)), {}, "'0%' is not a number"),
    ("x,y\n1,a\n10²,b\n", {}, "is not a number"),
    ("x,y\n1,a\n-Infinity,b\n", {}, "line 3.*not a finite number"),
    ("x,y\n1e999999999,a\n", {}, "past the limit of 1e400"),
    (f"x,y\n{'1' * 1001},a\n", {}, "limit of 1000 digits"),
    ("x,z,y\n1,2,a\n1,b\n3,4,a\n", {}, r"line 3 has 2 cells, but the header \(line 1\) names 3"),
    ("x,y\n120,5,pear\n130,5,apple\n", {}, "line 2 has 3 cells"),
    ('x,y\n1,"a\n2,b\n3,c\n', {}, "line 2: a stray quote"),
    ('x,y\n1,"say \\"hi\\""\n2,b\n', {}, "line 2: .* backslash; replace each"),
    ('x\ty\n"a\n\\"b\\" c"\t1\n', {}, "line 2: .* backslash"),
    ("x,n,y\na\\,b,1,p\nc\\,d,2,q\n", {}, "line 2 has 4 cells.*backslash escapes a separator"),
    ("g,x,y\n" + "a,1,0\nb,2,1\n" * 4 + "Grand Total,1.5,8\n", {}, "line 10 .* totals"),
    ("x,x,y\n1,2,a\n", {}, "2 columns are named 'x'"),
    ("x,,y\n1,2,a\n", {}, "column 2 has no name"),
    ("x,y\n", {}, "no data rows"),
    ("\n \n", {}, "empty"),
    ("x:y\n1:a\n", {}, "needs a label and another column.*'x:y'"),
    ("x,y\n1,\n", {}, "no usable row: the label 'y' is empty"),
    ("120,pear\n130,pear\n190,apple\n", {}, "line 1 looks like data"),
    ("Fruit,spring survey\ncolour,fruit\n" + COLOURS, {}, "line 2 looks like a second header"),
    ("colour,fruit\n" + COLOURS + "colour,fruit\n", {"label": "fruit"}, "line 8 repeats"),
    ("y,x\na,1\nb,2\nTotal,3\n", {"label": "y"}, "line 4 looks like a row of totals"),
    ("x,w,y\n1,1,a\n2,-1,b\n", {"weight": "w"}, "line 3.*'w': the weight is negative"),
    ("x,w,y\n1,1,a\n2,?,b\n", {"weight": "w"}, "line 3.*the weight is missing"),
    (CLEAN, {"label": "Fruits"}, "no column 'Fruits' for --label; did you mean 'fruit'"),
    (CLEAN, {"label": "apple"}, "no column 'apple'"),
    (CLEAN, {"discrete": "zzz"}, "the columns are 'weight', 'colour', 'fruit'"),
    (CLEAN, {"label": "weight", "weight": "weight"}, "cannot also be the weight"),
    (CLEAN, {"encoding": "hex"}, "not a known text encoding"),
    (CHINESE.encode("gbk"), {"encoding": "utf-8"}, "not utf-8 text"),
    (b"PK\x03\x04\x14\x00\x06\x00" + bytes(40), {}, "save a workbook as CSV"),
    (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(40), {}, "save a workbook as CSV"),
]


@pytest.mark.parametrize(("text", "how", "message"), REFUSED, ids=[r[2] for r in REFUSED])
def test_a_doubtful_file_is_refused_with_its_cause(saved, text, how, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(text), **how)


@pytest.mark.parametrize(
    ("module", "limit", "name"),
    [
        (source, "MAX_BYTES", "MiB"),
        (records, "MAX_CELLS", "cells"),
        (tables, "MAX_CLASSES", "classes"),
    ],
)
def test_a_limit_is_named(saved, monkeypatch, module, limit, name):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(InputError, match=rf"past the limit of \d {name}"):
        read_table(saved(CLEAN))


def test_naming_the_label_finds_the_header_below_a_title_as_wide_as_it(saved):
    table = read_table(saved("Fruit,spring survey\ncolour,fruit\n" + COLOURS), label="fruit")
    assert (table.attributes[0].name, len(table.rows)) == ("colour", 6)


def test_a_quoted_cell_keeps_its_separators_and_line_ends(saved):
    table = read_table(saved('x,y\r\n"a;b,\r\n""c"" ,d" ,p\r\n"" ,q\r\n'))
    assert first_column(table) == ['a;b,\n"c" ,d', None]


def test_lines_within_a_cell_do_not_outvote_the_separator(saved):
    table = read_table(saved('x;y\n1,5;"a\nb,c"\n2,5;"d\ne,f"\n'))
    assert (first_column(table), table.classes) == ([1.5, 2.5], ("a\nb,c", "d\ne,f"))


def test_rows_left_out_have_no_say_in_a_kind(saved):
    table = read_table(saved("x,w,y\n1,2/3,a\nlost,0,b\nsee above,,\n"), weight="w")
    assert (table.rows, table.weights) == (((1,),), (Fraction(2, 3),))
    assert (table.left_out.unlabelled, table.left_out.weightless) == (1, 1)


def test_the_summary_counts_the_gaps_of_the_penguins():
    summary = summarise(Path(__file__).parent / "data/penguins.csv", label="species", ignore="year")
    assert list(summary.gaps.values()) == [0, 2, 2, 2, 2, 11]
    for line in ("344 rows", "'sex': discrete, 2 values, 11 gaps", "left out column 'year'"):
        assert line in str(summary)


def test_the_summary_points_out_values_that_look_alike(saved):
    assert "'Red', 'red' count as different" in str(summarise(saved("x,y\nred,a\nRed,b\n")))


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("weight\n120,5\n190,5\n", ["pear", "apple"]),
        ('weight\n120\n\n""\n\n', ["pear", "apple", "apple", "apple"]),
        ("weight\r\n\r\n120\r\n\r\n", ["apple", "pear", "apple"]),
        ("weight\n\n", ["apple"]),
        ("note,weight\nx,120\n,\n\n", ["pear", "apple"]),
        ("note,weight\nx,120\nsee: below,\n", ["pear", "apple"]),
        ("note,WEIGHT\nx,120\n,\n\ny,130\n", ["pear", "apple", "pear"]),
    ],
)
def test_answers_line_up_with_the_rows_of_a_query_file(saved, text, labels):
    tree = fit({"weight": [120, 180, 190], "fruit": ["pear", "apple", "apple"]})
    assert [answer.label for answer in predict(tree, saved(text))] == labels


@pytest.mark.parametrize(
    ("values", "asked", "found"),
    [
        ("1 2", "2.0 3", "2 3"),
        ("true false", "TRUE 0", "true false"),
        ("250.1 V45", "250.10 250.1", "250.10 250.1"),
        ("NA EU", "NA", "NA"),
    ],
)
def test_a_query_finds_a_value_under_another_spelling_among_numbers(saved, values, asked, found):
    tree = fit({"x": values.split(), "y": ["a", "b"]}, discrete="x")
    queries = read_queries(tree, saved("\n".join(["x", *asked.split()])))
    assert [value for (value,) in queries.rows] == found.split()
    assert bool(queries.notes) == (not {*found.split()} <= {*values.split()})


def test_a_query_file_needs_just_the_columns_that_the_tree_asks_about(saved):
    tree = fit(saved("weight,note,fruit\n120,,pear\n190,,apple\n"))
    for text in ("weight\n125\n", "note,weight\nripe,125\n"):
        assert predict(tree, saved(text)) == [("pear", [0, 1])]
    with pytest.raises(InputError, match=r"no column 'weight'.*did you mean 'weigth'"):
        predict(tree, saved("weigth,note\n125,\n"))


@pytest.mark.parametrize(
    ("text", "how", "values"),
    [
        ("w\tk\ty\n1.25\t1\ta\n2.125\t1\tb\n", {}, [1.25, 2.125]),
        ("w;y\n950,5;a\n1.250;b\n", {}, [950.5, 1250]),
        ("k;w;y\n0,5;950;a\n0,5;1.250;b\n", {}, [950, 1250]),
        ('w,y\n"45,000",a\n900.5,b\n', {}, [45000, 900.5]),
        ("w;y\n45,000;a\n900.5;b\n", {}, [45000, 900.5]),
        ("w\ty\n45,000\ta\n900\tb\n", {"decimal": "."}, [45000, 900]),
        # The separator alone would make 1.25 of it.
        ('k,w,y\n"0,5",950,a\n"0,5",1.250,b\n', {}, [950, 1250]),
        ("w,y\n950,a\n1.250,b\n", {"decimal": ","}, [950, 1250]),
    ],
)
def test_a_model_reads_each_row_of_its_table_as_fit_did(saved, tmp_path, text, how, values):
    save(fit(saved(text), **how), tmp_path / "model.json")
    tree, (header, *lines) = load(tmp_path / "model.json"), text.splitlines()
    j = [attribute.name for attribute in tree.attributes].index("w")
    rows = [read_queries(tree, saved(f"{header}\n{line}\n")).rows[0] for line in lines]
    assert [row[j] for row in rows] == values


@pytest.mark.parametrize("text", ["w;k\n2,125;1\n", "w\tk\n2,125\t1\n", "w\n2,125\n"])
def test_a_models_point_does_not_turn_a_decimal_comma_into_thousands(saved, text):
    tree = fit(saved("w,y\n0.5,a\n2.125,b\n"))
    with pytest.raises(InputError, match=r"may mean 2125 or 2\.125"):
        predict(tree, saved(text))
    assert read_queries(tree, saved('w,k\n"2,125",1\n')).rows == [(2125,)]


OTHER_COLUMNS = [
    ["1.1", "1.2", "1.3", "1.4", "1.5", "1.6"],
    ["1,1", "2.5", "inf", "1e999", "12o", "7"],
    ["Ann", "Bob", "Cy", "Di", "Ed", "Total"],
    ["see: above", "", "", "", "", "Average"],
]
PRICES = [950, 1250, 980, 2400, 700, 3100]


def prices_beside(name, cells):
    written = ["950;0", "1.250;1", "980;0", "2.400;1", "700;0", "3.100;1"]
    rows = [f"{cell};{rest}" for cell, rest in zip(cells, written)]
    return "\n".join([f"{name};price;dear", *rows])


@pytest.mark.parametrize("cells", OTHER_COLUMNS)
def test_a_column_that_is_not_used_affects_no_other(saved, cells):
    table = read_table(saved(prices_beside("other", cells)), ignore="other", decimal=",")
    assert first_column(table) == PRICES
    # The tree has never heard of `other`, and has no use for `same`.
    tree = fit(saved(prices_beside("same", [1] * 6)), decimal=",")
    for name in ("other", "same"):
        rows = read_queries(tree, saved(prices_beside(name, cells))).rows
        assert [row[1] for row in rows] == PRICES


def test_columns_that_are_not_used_need_no_names_of_their_own(saved):
    tree = fit(saved("n,x,n,y\n0,1,0,a\n0,2,0,b\n"), ignore="n")
    assert [answer.label for answer in predict(tree, saved("n,n,,x\n0,0,0,2\n"))] == ["b"]
    with pytest.raises(InputError, match="2 columns are named 'x'"):
        predict(tree, saved("x,x\n1,2\n"))


@pytest.mark.parametrize(
    ("text", "name", "values"),
    [
        ("city,y\n'Paris, TX',a\nOslo,b\n", "city", ["Paris, TX", "Oslo"]),
        ("'size, cm',y\n'a, b',p\n'c, d',q\n", "size, cm", ["a, b", "c, d"]),
        ("'a b' y\n'New York' p\nRome q\n", "a b", ["New York", "Rome"]),
        ("x,y\n" + "a,p\n" * 300 + "'it\\'s, so',q\n", "x", ["a"] * 300 + ["it's, so"]),
        ("x,z,y\n'90s,Jones',a\n'80s,Ross',b\n", "x", ["'90s", "'80s"]),
        ("x;z;y\n'a;b';c;p\n't Hart;5';q\n", "x", ["a;b", "'t Hart"]),
        ('x,y\n"C:\\",a\n', "x", ["C:\\"]),
        ("x,y\n'90s,'80s\nO'Neil,it's\n", "x", ["'90s", "O'Neil"]),
        ("x,y\n\"[0,'a,b',1]\",p\n\"c\n,'d',\",q\n", "x", ["[0,'a,b',1]", "c\n,'d',"]),
    ],
)
def test_single_quotes_around_a_cell_hold_it_together(saved, text, name, values):
    table = read_table(saved(text))
    assert (table.attributes[0].name, first_column(table)) == (name, values)


def test_flags_find_a_column_in_any_letter_case(saved):
    path = saved("# SPECIES,N,Code,Note\np,0,1,x\nq,5,2,x\n")
    table = read_table(path, label="species", discrete="code", ignore="note", gaps="n=0")
    assert (table.classes, table.rows) == (("p", "q"), ((None, "1"), (5, "2")))
