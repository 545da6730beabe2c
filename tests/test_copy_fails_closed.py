"""`check_copy` passes nothing that it did not check. These tests use the toy library."""

from dataclasses import replace

import numpy as np
import pytest

import toy_forest
from reference_tree import InputError
from test_check_copy import ROWS, causes, edited, fitted, found
from toy_forest import RULES, ToyBooster, ToyForest, copy_by
from tree_conformance import check_copy
from tree_conformance.copies.model.reading import READERS

FEW = ROWS[:20]
read_or_searched = pytest.mark.parametrize("is_read", [True, False], ids=["read", "searched"])


@pytest.fixture(autouse=True)
def toy(monkeypatch):
    monkeypatch.setitem(READERS, "toy_forest", toy_forest.read_toy)


def watched(predict, sent):
    return lambda queries: sent.append(queries.copy()) or predict(queries)


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("value", lambda value: value * 1.01),
        ("threshold", lambda threshold: np.nextafter(threshold, -9)),
        ("gap_low", np.invert),
        ("column", np.zeros_like),
        ("value", lambda value: value["moved elsewhere"]),
    ],
)
def test_a_misread_model_is_refused_or_searched(monkeypatch, field, change):
    def misread(model, rows):
        other = ToyBooster(trees=3)
        setattr(other, field, change(getattr(other, field)))
        return toy_forest.read_toy(other)

    monkeypatch.setitem(READERS, "toy_forest", misread)
    model = ToyBooster(trees=3)
    for predict in (model.predict, lambda queries: model.predict(queries) / 2):
        with pytest.raises(InputError, match=r"cannot read this ToyBooster.*rows="):
            check_copy(model, predict)
    assert check_copy(model, model.predict, rows=FEW).jumps


def test_a_model_of_which_too_little_can_be_checked_is_refused():
    sure = ToyBooster(trees=3, base=-99)
    with pytest.raises(InputError, match="only 0 of its 45 nodes"):
        check_copy(sure, sure.predict)
    with pytest.raises(InputError, match="answers all the rows alike"):
        check_copy(sure, sure.predict, rows=FEW, tolerance=1e-5)
    assert causes(sure, lambda queries: sure.predict(queries) + 0.5) == ["plain"]


def labelled(model, pick):
    return lambda queries: (pick(shares := np.array(model.predict_proba(queries))), shares)


def test_another_label_at_a_tie_has_its_own_cause_and_switch():
    model = fitted(2, rows=12)
    last_best = labelled(model, lambda shares: 2 - shares[:, ::-1].argmax(axis=1))
    assert causes(model, last_best) == ["tie"]
    assert "ties=False accepts" in str(found(model, last_best))
    assert "accepted:" in str(check_copy(model, last_best, ties=False))
    worst = labelled(model, lambda p: np.where(p.max(axis=1) < 1, p.argmin(axis=1), p.argmax(1)))
    assert causes(model, worst, ties=False) == ["label"]


def test_a_label_is_what_the_models_predict_gives():
    def cautious(shares):
        return (shares[:, 1] > 0.9).astype(int)

    model = fitted(3, rows=12)
    model.predict = lambda queries: cautious(np.array(model.predict_proba(queries)))
    check_copy(model, labelled(model, cautious))
    assert "label" in causes(model, labelled(model, lambda shares: shares.argmax(axis=1)))


def test_a_mismatch_suggests_the_method_that_fits_and_never_takes_it():
    model = fitted(3, rows=12)
    assert 'method="predict"' in str(found(model, model.predict))
    check_copy(model, model.predict, method="predict", rows=FEW[:, :3])
    assert "method=" not in str(found(model, lambda queries: np.full((len(queries), 3), 0.1)))


def test_rounding_is_not_accepted_on_more_than_a_twentieth_of_the_rows():
    model = ToyForest().fit([[1], [2]], [0, 1])
    predict = copy_by(RULES["float64"][0])(model)
    rows = np.array([[1.50000001]] + [[1.0]] * 19)
    check_copy(model, predict, rows=rows, rounding=False)
    assert causes(model, predict, rows=rows[:-1], rounding=False) == ["rounding"]


@read_or_searched
@pytest.mark.parametrize(
    ("misread", "cause"),
    [
        (lambda q: np.where(q == -999, np.nan, q), "extreme"),
        (lambda q: np.where(np.isinf(q), np.nan, q), "extreme"),
        (lambda q: np.where(np.isfinite(q) & (q > 32767), q - 65536, q), "extreme"),
        (lambda q: np.where(q == -1, np.nan, q), "marker"),
        (lambda q: q * 0 if len(q) == 1 else q, "batch"),
    ],
)
def test_what_breaks_runtimes_is_asked(misread, cause, is_read):
    model = ToyBooster(trees=4)
    given, rows = (model, None) if is_read else (model.predict, FEW)

    def predict(queries):
        return model.predict(misread(queries))

    comparison = found(given, predict, rows=rows)
    # To a model that is read, -1 may be an ordinary value between two thresholds.
    assert [one.cause for one in comparison.differences] in (
        [cause],
        ["plain"] * (-1 in comparison.differences[0].query),
    )
    if cause == "extreme":
        assert "extremes=False leaves" in str(comparison)
        check_copy(given, watched(predict, sent := []), rows=rows, extremes=False)
        assert np.nanmax(abs(np.concatenate(sent))) < 10


@read_or_searched
def test_what_the_model_refuses_is_never_sent_and_its_columns_are_named(is_read):
    def strict(queries):
        if np.isinf(queries).any() or np.isnan(queries[:, 2]).any():
            raise ValueError("refused")
        return ToyBooster.predict(model, queries)

    model = ToyBooster(trees=4)
    model.predict = strict
    comparison = check_copy(model if is_read else strict, watched(strict, sent := []), rows=FEW)
    assert np.isnan(np.concatenate(sent)).any(axis=0).tolist() == [True, True, False, True]
    assert "never sent a gap: column 2" in comparison.notes and comparison.asked["extreme"]


def test_a_copy_that_raises_differs_and_the_switch_is_named():
    def predict(queries):
        return model.predict(np.asarray_chkfinite(queries))

    model = ToyBooster(trees=2)
    assert "raised ValueError" in str(found(model, predict))
    assert "extremes=False" in str(found(model, predict, gaps=False))
    check_copy(model, predict, gaps=False, extremes=False)


@read_or_searched
def test_rows_of_integers_bring_whole_numbers_and_gaps(is_read):
    model, rows = ToyBooster(trees=4), (FEW * 2).astype(np.int8)
    model.threshold = model.threshold.round()
    given = model if is_read else model.predict
    check_copy(given, watched(model.predict, sent := []), rows=rows)
    cells = np.concatenate(sent)
    assert np.isnan(cells).any(axis=0).all()
    assert set(cells[~np.isnan(cells)]) <= set(range(-128, 128))
    assert causes(given, lambda q: model.predict(np.nan_to_num(q)), rows=rows) == ["gap"]
    found(given, edited(model, "threshold", 1, 0, lambda t: t - 0.5), rows=rows, rounding=False)


def test_a_sentence_about_a_leaf_says_what_was_seen():
    model = ToyBooster(trees=3)
    (one,) = found(model, edited(model, "value", 1, 7, lambda value: value + 1)).differences
    assert one.reason == "the queries asked that end at node 7 of tree 1 get a score off by +1"
    assert replace(one, reason=None, goes_low=True).sentence.startswith("the answers are as if")
