"""Lists of scores, as pyeer reads them and bob writes them."""

from itertools import permutations

import numpy as np
import pytest

from station.errors import StationError
from station.evaluation.report.benchmark import benchmark_report
from station.evaluation.scores import listing
from station.evaluation.scores.benchmark import SUM, benchmark
from station.evaluation.scores.files import read_scores
from station.evaluation.scores.matching import matched

PEOPLE = ["ada", "Bo", "cy", "di"]
WHOSE = ["ada", "ada", "Bo", "Bo", "cy", "cy", "di", "di", "zed"]
PROBES = [f"take{i}" for i in range(9)]
SCORES = np.random.default_rng(0).random((9, 4)).round(4)
RECORDS = [
    {"probe": PROBES[i], "whose": WHOSE[i], "person": PEOPLE[j], "score": score}
    | {"model": f"m{j}", "room": "abc"[(i + j * j) % 3], "note": f"n{i}.{j}", "tool": "x"}
    for (i, j), score in np.ndenumerate(SCORES)
]
PAIRS = "".join(f"{PROBES[i]} m{PEOPLE.index(WHOSE[i])}\n" for i in range(8))
BOB = "probe_template_id,probe_subject_id,probe_key,bio_ref_template_id,bio_ref_subject_id,score\n"


def lines(fields, gap=" ", records=RECORDS):
    return "".join(gap.join(str(r[field]) for field in fields.split()) + "\n" for r in records)


@pytest.fixture
def read(tmp_path):
    def read(*texts):
        paths = [tmp_path / f"{name}.txt" for name in "abcd"[: len(texts)]]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, "utf-8", newline="")
        return read_scores(paths)

    return read


def assert_whole(matrices):
    """Each score is in its place, and genuine where it should be, whatever the labels are."""
    people, (matrix, *_) = matched(matrices)
    rows = np.argsort([probe.lower() for probe in matrix.probes])
    columns = [matrix.columns.index(person) for person in people]
    np.testing.assert_array_equal(matrix.scores[np.ix_(rows, columns)], SCORES)
    genuine = np.equal.outer(np.array(matrix.rows)[rows], people)
    np.testing.assert_array_equal(genuine, np.equal.outer(WHOSE, PEOPLE))


FOUR = lines("person whose probe score")
FORMS = {
    "four columns": [FOUR],
    "five columns": [lines("person model whose probe score")],
    "bob's CSV": [BOB + lines("probe whose note model person score", ",")],
    "pyeer": [lines("probe model score"), PAIRS],
    "pyeer, pairs first and in capitals": [PAIRS.upper(), lines("probe model score")],
    "pyeer with notes": [lines("room probe note model score"), PAIRS.replace("\n", " seen\n")],
    "pyeer with headers": [
        "Score,Template,Query\n" + lines("score model probe", ","),
        "query template\n" + PAIRS,
    ],
    "a header in capitals and another order": [
        "SCORE;Room;Claimed ID;Test_Label;REAL_ID\n"
        + lines("score room person probe whose", ";").replace(".", ",")
    ],
    "a header of unknown words": ["wer wessen Probe Wert\n" + FOUR],
    "NumPy's header": ["# claimed_id real_id test_label score\n" + FOUR],
    "a title, blank lines and CRLF": [("Run of May 2024\n\n" + FOUR + "\n").replace("\n", "\r\n")],
    "tabs and runs of spaces": [FOUR.replace(" t", "\tt").replace(" 0", "   0")],
    "decimal commas": [FOUR.replace(".", ",")],
    "labels in mixed case": [FOUR.replace("ada", "ADA", 7).replace("take1", "Take1", 2)],
    "text columns": [lines("tool person room whose probe score note")],
    "lines backwards": [lines("person whose probe score", records=RECORDS[::-1])],
    "a line twice": [FOUR + FOUR.splitlines()[5]],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(read, form, monkeypatch):
    monkeypatch.setattr(listing, "SAMPLE", 20)
    monkeypatch.setattr(listing, "BATCH", 7)
    assert_whole(read(*FORMS[form]))


def test_four_columns_read_the_same_in_any_order(read):
    for order in permutations(["person", "whose", "probe", "score"]):
        assert_whole(read(lines(" ".join(order), ",")))


def test_without_pairs_a_probe_is_called_by_its_person_s_name(read):
    [matrix] = read("".join(f"{i} {j} {10 * i + j}\n" for i in (1, 2, 3) for j in (1, 2, 3)))
    assert matrix.rows == matrix.columns == ("1", "2", "3")
    assert matrix.scores[0].tolist() == [11, 12, 13]


def test_a_stranger_on_the_first_line_is_no_matrix_s_corner(read):
    [matrix] = read("zed,a,0.1\na,a,0.9\na,b,0.2\nb,a,0.3\nb,b,0.8\n")
    assert (matrix.rows, matrix.columns) == (("zed", "a", "b"), ("a", "b"))


def test_a_numbered_stranger_is_not_the_template_of_that_number(read):
    scores = "".join(f"{i} {j} 0.{i}{j}\n" for i in (1, 2, 3) for j in (1, 2, 3))
    [matrix] = read(scores, "1 2\n2 3\n")
    assert matrix.rows == ("2", "3", "3 (stranger)")


def test_labels_that_only_case_tells_apart_stay_apart(read):
    names = ("aB", "Ab", "c")
    text = "".join(f"{a} {b} {0.9 if a == b else 0.1}\n" for a in names for b in names)
    assert benchmark(read(text)).people == ("Ab", "aB", "c")


def test_systems_are_matched_by_probe_whatever_their_order_and_format(read):
    backwards = BOB + lines("probe whose note model person score", ",", RECORDS[::-1]).upper()
    found = benchmark(read(FOUR, backwards))
    np.testing.assert_array_equal(found.scores["a"], SCORES[:8])
    np.testing.assert_array_equal(found.scores["b"], SCORES[:8])
    assert (found.probe_names, found.unscored) == (tuple(PROBES[:8]), ("zed",))


def test_a_missing_pair_is_no_rejection_and_a_missing_probe_is_a_miss(read):
    sure = [r | {"score": 0.9 if r["whose"] == r["person"] else 0.1} for r in RECORDS]
    sure[5]["score"] = 0.95
    found = benchmark(read(FOUR, lines("person whose probe score", records=sure[4:6] + sure[7:])))
    assert (found.systems[1].missing, found.systems[1].failed) == (5, 0)
    assert (found.cmc["b"][-1].count, found.probes) == (7, 8)
    curve = found.det["b"]
    assert curve.false_positive[curve.thresholds == 0.9] == 1 / 20
    assert curve.false_negative[curve.thresholds == 0.9] == 0
    assert "one rival fewer" in benchmark_report(found).tables[1].note


@pytest.mark.parametrize("fields", ["person whose probe score", "probe model score"])
def test_of_several_templates_the_best_counts_and_never_a_failed_one(read, fields):
    near = [r | {"score": r["score"] + 2 * (r["whose"] != r["person"])} for r in RECORDS]
    far = [r | {"score": r["score"] + 0.5, "model": r["model"] + "b"} for r in near]
    far[0]["score"] = -1
    pairs = [PAIRS + PAIRS.replace("\n", "b\n")] * ("model" in fields)
    found = benchmark(read(lines(fields, records=far + near), *pairs))
    assert (found.gallery, found.systems[0].templates, found.systems[0].is_distance) == (4, 8, True)
    np.testing.assert_array_equal(found.scores["a"].ravel(), [r["score"] for r in near[:32]])


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ([lines("probe model score")], "does not say whose each probe is"),
        ([lines("whose person score")], "two scores for 'ada' with 'ada', in lines 1 and 5"),
        ([FOUR + "cy Bo take2 0.5\n"], "two scores for 'take2' with 'cy', in lines 11 and 37"),
        ([lines("person whose probe score score")], "scores in column 4 or 5"),
        ([lines("person whose probe score", ",").replace(".", ",")], "scores in column"),
        ([FOUR + "cy Bo take2"], "3 cells in line 37, where 4 belong"),
        ([FOUR.replace("0.0165", "oops")], "'oops' in line 4"),
        (["probe,person,score\na,a,1\n,b,2\n"], "no label in column 1 of line 3"),
        (["probe,person,score\na,a,0,5\n"], "4 cells in line 2"),
        (["probe,person,score,Score\na,a,1,2\n"], "more than one column called 'score'"),
        (["probe,person,score\n"], "no line below its header"),
        (["1 0.9\n-1 0.2\n"], "not both the probe and the person"),
        ([PAIRS], "has no column of scores"),
        ([lines("model probe score", records=RECORDS[:32]), PAIRS], "opposite orders"),
        ([FOUR, FOUR.replace("take", "shot")], "b lacks most of the probes of a: 9, such as"),
        ([FOUR, ",ada,cy\nada,1,2\ncy,3,4\n"], "b does not name its probes"),
        (["".join(f"p{i} p{i + k} 0.{k}\n" for i in range(1100) for k in (0, 1))], "one pair in"),
    ],
)
def test_what_is_ambiguous_gets_its_cause(read, texts, cause):
    with pytest.raises(StationError, match=cause):
        benchmark(read(*texts))


def test_the_error_rates_are_pyeer_s(read, tmp_path):
    from pyeer.cmc_stats import get_cmc_curve, load_scores_from_file
    from pyeer.eer_stats import calculate_roc, get_eer_values

    mates = np.arange(200) % 25
    genuine = mates[:, None] == np.arange(25)
    scores = np.random.default_rng(1).normal(size=(300, 25))
    scores[:200] += 2 * genuine
    listed = [f"q{i} t{j} {score}\n" for (i, j), score in np.ndenumerate(scores)]
    pairs = "".join(f"q{i} t{mate}\n" for i, mate in enumerate(mates))
    found = benchmark(read("".join(listed), pairs))

    (mated := tmp_path / "mated").write_text(
        "".join(listed[: genuine.size])
    )  # It has no strangers.
    theirs = get_cmc_curve(load_scores_from_file(mated, tmp_path / "b.txt"), 10)
    assert [rate.value for rate in found.cmc["a"]] == pytest.approx(theirs)
    thresholds, fmr, fnmr = calculate_roc([*scores[:200][genuine]], [*scores[:200][~genuine]])
    _, low, high, _ = get_eer_values(fmr, fnmr)
    assert low <= found.equal_error["a"] <= high < low + 0.006
    ours = found.det["a"]
    _, here, there = np.intersect1d(ours.thresholds, thresholds, return_indices=True)
    assert len(here) == 200
    assert ours.false_positive[here] == pytest.approx(fmr[there])
    assert ours.false_negative[here] == pytest.approx(fnmr[there])

    # One of the hundred strangers may be named, so the bar is the second highest of them.
    bar = np.sort(scores[200:].max(axis=1))[-2]
    named = (scores[:200].argmax(axis=1) == mates) & (scores[:200].max(axis=1) > bar)
    assert found.open_set["a"].fnir.count == 200 - named.sum()
    assert found.open_set[SUM].fnir.value == pytest.approx(1 - named.mean(), abs=0.1)


def test_comments_are_skipped_but_a_label_may_start_with_their_sign(tmp_path):
    lines = [f"#{b} #{a} take{a} 0.{a}{b}" for a in range(3) for b in range(3)]
    lines[4:4] = ["# second half, 3 May"]
    (tmp_path / "s").write_text("\n".join(["# made by bob on 3 May", *lines, "# the end"]))
    [matrix] = read_scores([tmp_path / "s"])
    assert matrix.rows == matrix.columns == ("#0", "#1", "#2")
    assert matrix.scores[1].tolist() == [0.1, 0.11, 0.12]
