"""Which rows and columns of a file are data: none is taken wrongly, and none is lost."""

from datetime import datetime, timedelta

import pytest

from reference_tree import InputError, fit, predict, read_table, summarise
from reference_tree.files.queries import read_queries

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

# Four pears of 100 to 130 g and 5 to 8 cm, then four apples of 140 to 170 g and 9 to 12 cm.
HEADER = "fruit,colour,weight,size\n"
PEARS = "".join(f"pear,green,{100 + 10 * i},{5 + i}\n" for i in range(4))
APPLES = "".join(f"apple,red,{140 + 10 * i},{9 + i}\n" for i in range(4))
FRUITS = HEADER + PEARS + APPLES


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return path

    return save


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FRUITS + "Source: the market,,,\nAll rights reserved,,,\n", "line 10 looks like a note"),
        (FRUITS + "Exported,2024-05-01,,\n", "line 10 looks like a note"),
        (HEADER + PEARS + "Source: the market,,,\n", "line 6 looks like a note"),
        (HEADER + PEARS + "Second basket,,,\n" + APPLES, "line 6 looks like a note"),
        (FRUITS + "Average,,135.2,8\n", "line 10 looks like a row of totals"),
        (FRUITS + "Ergebnis,,1080,68\n", "line 10 looks like a row of totals"),
        (FRUITS + "Grand Total,8,1080,68\n", "line 10 looks like a row of totals"),
        (FRUITS + "Grand Total,,1080,8.5\n", "line 10 looks like a row of totals"),
        (FRUITS + "Grand Total,8,135,8.5\n", "line 10 looks like a row of totals"),
        (FRUITS + "Итого,8,1080,68\n", "line 10 looks like a row of totals"),
        (HEADER + PEARS + "pear Total,,460,26\n" + APPLES, "line 6 looks like a row of totals"),
        (f"{HEADER}{PEARS}pear,Total,460,26\n{APPLES}apple,Total,620,42\n", "line 6.*totals"),
        (HEADER + "kind,-,,\n" + PEARS + APPLES, "line 2 looks like a second header"),
        (HEADER + "text,text,g,cm\n" + PEARS + APPLES, "line 2 looks like a second header"),
    ],
)
def test_a_row_that_is_not_data_is_refused(saved, text, message):
    with pytest.raises(InputError, match=f"{message}.*--all-rows"):
        read_table(saved(text), label="fruit")


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ("Total,,1080,68", "a row of totals"),
        ("Average,,135,8", "a row of totals"),
        ("Source: the market,,,", "a note"),
    ],
)
def test_as_a_query_such_a_row_is_answered_and_pointed_out(saved, row, kind):
    tree = fit(saved(FRUITS), label="fruit")
    with pytest.warns(UserWarning, match=f"line 10 looks like {kind}.*was answered"):
        answers = predict(tree, saved(f"{FRUITS}{row}\n"))
    assert [answer.label for answer in answers[:-1]] == ["pear"] * 4 + ["apple"] * 4


def test_the_flag_makes_such_a_row_data_and_without_a_label_it_is_left_out(saved):
    table = read_table(saved(FRUITS + "Average,,135,8\n"), label="fruit", all_rows=True)
    assert table.classes == ("Average", "apple", "pear")
    assert len(read_table(saved(FRUITS + "Total,,1080,68\n"), label="colour").rows) == 8


@pytest.mark.parametrize(
    "row",
    [
        "quince,yellow,200,9",
        "quince,,200,",
        "quince,red,,",
        "quince,NA,NA,NA",
        "pear,,,",
        "average,red,135,8",
    ],
)
def test_a_rare_or_gappy_row_is_data_wherever_it_stands(saved, row):
    for text in (f"{FRUITS}{row}\n", f"{HEADER}{row}\n{PEARS}{APPLES}"):
        assert len(read_table(saved(text), label="fruit").rows) == 9


@pytest.mark.parametrize(
    "text",
    [
        "colour,fruit\n" + "red,apple\ngreen,pear\n" * 4 + "yellow,quince\n",
        "score,grade\n30,poor\n90,good\n60,average\n",
        "cost,loss\n1,partial\n2,partial\n3,partial\n6,total\n9,total\n",
        "cost,n,loss\n1,1,partial\n2,1,partial\n3,2,total\n4,5,partial\n",
        "age,knee\n1,partial\n1,partial\n2,total-replacement\n",
        "g,a,b,c\nu,1,0,0\nu,0,1,1\nu,1,1,0\nu,0,0,1\nv,2,2,2\nu,1,1,1\nu,0,0,0\n",
        "a,b,y\n-1,-1,-1\n1,-1,1\n-1,1,1\n1,1,-1\n0,0,0\n",
        "score,grade\n1,Poor\n2,Good\n3,Average\n",
        "hours,score,grade\n5,80,Good\n3,60,Average\n1,30,Poor\n6,85,Good\n2,35,Poor\n7,90,Good\n",
        "hours,score,grade\n" + "5,80,Good\n1,40,Poor\n" * 9 + "3,60,Average\n",
        "lat,lon,room\n"
        + "".join(f"40.7{i},-73.9{i},flat\n" for i in (1, 2, 3, 5, 6, 7))
        + "40.74,-73.94,boat\n",
        "name,age,fit\n" + "".join(f"n{i},{20 + i},{i % 2}\n" for i in range(15)) + "Max,30,1\n",
        "cost,loss\n" + "1,partial\n9,total\n" * 4,
        "country,2019,2020,rich\nPeru,2001,2030,no\nChad,2040,1990,no\n",
        "2019,2020,2021\n5,6,0\n7,8,1\n",
        "0,1,2\n5,6,0\n7,8,1\n",
        "0,1,target\n0,1,a\n1,0,b\n",
        "400.5,410.2,425,kind\n0.1,0.2,0.3,a\n0.2,0.1,0.3,a\n",
        "smokes,y\ny,y\nn,n\ny,n\n",
    ],
)
def test_an_ordinary_table_is_read_whole(saved, text):
    table, (header, *rows) = read_table(saved(text)), text.split()
    assert [*(a.name for a in table.attributes), table.label] == header.split(",")
    assert len(table.rows) == len(rows)


@pytest.mark.parametrize(
    "text",
    [
        "sunny,hot,no\nsunny,warm,no\nrainy,warm,yes\n",
        "P1,0.49,0.29,cp\nP2,0.07,0.4,im\nP3,0.5,0.1,im\n",
        "Ann,34,180,1\nBob,51,170,0\n",
        "1,?,,a\n2,5,6,a\n",
        "1,2,3\n4,5,6\n",
        *(f"{cell},green,c\n0.2,red,a\n1.6,red,b\n" for cell in ("NULL", "?", "", "0.1")),
        "green,\\N,c\nred,big,a\nred,big,b\n",
    ],
)
def test_a_missing_header_is_recognised_and_a_keyword_reads_the_file(saved, text):
    with pytest.raises(InputError, match=r"line 1 looks like data.*--no-header"):
        read_table(saved(text))
    table = read_table(saved(text), header=False)
    assert (table.attributes[0].name, len(table.rows)) == ("x0", text.count("\n"))


@pytest.mark.parametrize("names", ["a,b,y", "x1,x2,y"])
@pytest.mark.parametrize("queries", ["1,9\n9,1\n", "1,9,p\n9,1,q\n", "p,1,9\nq,9,1\n"])
def test_queries_without_a_header_follow_the_attributes(saved, names, queries):
    tree = fit(saved(names + "\n1,5,p\n9,5,q\n"))
    assert [answer.label for answer in predict(tree, saved(queries), header=False)] == ["p", "q"]


@pytest.mark.parametrize("queries", ["1,1,0\n", "5,5,5\n", "1\n", "1,1,1,1\n"])
def test_queries_whose_columns_cannot_be_placed_are_refused(saved, queries):
    tree = fit(saved("a,b,y\n0,1,0\n1,1,1\n"))
    with pytest.raises(InputError, match="give just 'a', 'b', in this order"):
        predict(tree, saved(queries), header=False)


def left_out(saved, name, cells, **how):
    rows = "".join(f'"{cell}",{i % 3},{"ab"[i % 2]}\n' for i, cell in enumerate(cells))
    summary = summarise(saved(f"{name},size,kind\n{rows}"), **how)
    assert len(summary.table.attributes) + len(summary.identifiers) == 2
    return summary.identifiers == (name,)


@pytest.mark.parametrize(
    "name", ["Unnamed: 0", "X", "...1", "index", "Id", "user_id", "编号", "V1", "Obs"]
)
def test_an_index_is_known_by_its_name(saved, name):
    assert left_out(saved, name, [3, 1, 7, 2])
    assert not left_out(saved, name, [3, 1, 7, 2], discrete=name)
    assert not left_out(saved, name, [3, 1, 7, 2], keep=name)


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y-%m-%dT%H:%M:%SZ", "%Y年%m月%d日"),
        *("%d-%b-%y", "%b %d, %Y", "%A, %d %B %Y", "%d%b%Y", "%b-%y", "%Y-%m", "%H:%M"),
        "%m-%d",
    ],
)
def test_dates_are_left_out_though_they_repeat(saved, spelling):
    days = [datetime(2024, 1, 3, 8, 11) + timedelta(hours=797 * i) for i in range(8)]
    assert left_out(saved, "when", [day.strftime(spelling) for day in days] * 4)


@pytest.mark.parametrize("levels", [1, 2, 3])
def test_every_unnamed_level_of_an_index_is_left_out(saved, levels):
    path = saved(
        "," * levels + "colour,fruit\n" + "0," * levels + "red,a\n" + "1," * levels + "blue,b\n"
    )
    assert summarise(path).identifiers == tuple(f"Unnamed: {j}" for j in range(levels))
    assert [answer.label for answer in predict(fit(path), path)] == ["a", "b"]


@pytest.mark.parametrize("names", ["X,Y", "V1,V2", "_c0,_c1"])
def test_one_of_a_series_is_no_index(saved, names):
    assert len(read_table(saved(f"{names},kind\n3,1,a\n7,2,b\n")).attributes) == 2


def test_text_under_the_name_of_an_id_is_left_out_if_none_repeats(saved):
    assert left_out(saved, "patient_id", ["P3", "P1", "P7", "P2"])
    assert not left_out(saved, "ward_id", ["W1", "W2", "W1", "W2"])


def test_nearly_unique_text_is_left_out_from_twenty_rows(saved):
    assert left_out(saved, "name", [f"n{i % 18}" for i in range(20)])
    assert not left_out(saved, "name", [f"n{i}" for i in range(19)])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("day", range(40)),
        ("index", [1.33, 1.5, 2.42]),
        ("X", [1, 2] * 5),
        ("paid", range(9)),
        ("town", [f"t{i}" for i in range(30)] * 2),
        ("age", [f"{i}0-{i}9" for i in range(1, 9)] * 2),
        ("rank", [f"decile {i}" for i in range(1, 9)] * 2),
        ("slot", [f"{hour}:00" for hour in range(9, 18)] * 2),
        ("titre", [f"1:{10 * 2**n}" for n in range(8)] * 2),
        ("survey", ["2024-01-05", "2024-06-05"] * 5),
    ],
)
def test_other_columns_are_kept(saved, name, cells):
    assert not left_out(saved, name, cells)


@pytest.mark.parametrize(
    ("cells", "how", "classes"),
    [
        ("1.0 1 0 0.0", {}, ("0", "1")),
        ("1.0 0.0", {}, ("0.0", "1.0")),
        ("2.50 2.5 01 1", {}, ("01", "1", "2.5")),
        ("1.1 1.10", {"discrete": "y"}, ("1.1", "1.10")),
        ("true true TRUE", {}, ("TRUE", "true")),
        ("250.1 250.10 V45", {}, ("250.1", "250.10", "V45")),
    ],
)
def test_spellings_are_merged_among_numbers_alone_and_aloud(saved, cells, how, classes):
    text = "x,y\n" + "".join(f"1,{cell}\n" for cell in cells.split())
    summary = summarise(saved(text), **how)
    assert summary.table.classes == classes
    for gone in set(cells.split()) - set(classes):
        assert f"{gone!r} as " in str(summary)
    assert ("merged" in str(summary)) == (set(cells.split()) != set(classes))


def test_a_word_that_the_model_knows_is_no_sign_of_a_total(saved):
    rows = "".join(f"{rating},{age},1\n" for age, rating in enumerate("ABCDEFGHIJKLMN"))
    text = f"rating,age,bought\n{rows}Average,7,0\n"
    with pytest.raises(InputError, match="line 16 looks like a row of totals"):
        fit(saved(text))
    queries = read_queries(fit(saved(text), all_rows=True), saved(text))
    assert (queries.rows[-1], queries.notes) == (("Average", 7), [])


def test_a_word_in_a_column_that_is_not_used_is_no_sign_of_a_total(saved):
    path = saved("note,x,y\na,1,p\nb,2,q\nTotal,3,r\n")
    queries = read_queries(fit(path, ignore="note"), path)
    assert (queries.rows, queries.notes) == ([(1,), (2,), (3,)], [])


@pytest.mark.parametrize("how", [{}, {"ignore": "Unnamed: 0"}])
def test_numbers_that_add_up_are_totals_wherever_their_caption_stands(saved, how):
    text = ",x,z,y\n0,5,1,1\n1,7,2,1\n2,3,4,2\nTotal,15,7,4\n"
    with pytest.raises(InputError, match="line 5 looks like a row of totals"):
        read_table(saved(text), **how)


def test_a_column_that_is_left_out_need_not_be_readable(saved):
    assert left_out(saved, "Unnamed: 0", ["1", "2", "3a", "inf"])
    assert left_out(saved, "id", ["1", "2", "3a", "4"])
    assert not left_out(saved, "id", ["1", "2", "3a", "4"], keep="id")


@pytest.mark.parametrize(
    ("number", "classes"),
    [("0,5", ("1", "1000")), ("0.5", ("1", "1000")), ("5", ("1", "1.000", "1000"))],
)
def test_spellings_are_merged_by_the_files_decimal_mark(saved, number, classes):
    table = read_table(saved(f"x;y\n{number};1.000\n1;1\n1;1000\n"))
    first = {"0,5": "1000", "0.5": "1", "5": "1.000"}[number]
    assert (table.classes, table.classes[table.labels[0]]) == (classes, first)
