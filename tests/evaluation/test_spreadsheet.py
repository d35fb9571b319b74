import csv

import numpy as np
import pytest

from station.errors import StationError
from station.evaluation.scores import cells
from station.evaluation.scores.files import read_scores
from station.evaluation.scores.matrix import Matrix
from station.evaluation.scores.spreadsheet import write_matrix
from station.media.delimited import split_lines

CLEAN = ",Zoë,José,Al\nZoë,1234.5,0.25,-3\nJosé,,2.5E-03,7\nAl,0.125,1.125,9\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SUMMED = "".join(
    f"{line},{total}\n"
    for line, total in zip(CLEAN.split(), ["Total", 1231.75, 7, 10.25], strict=True)
)
SCORES = [[1234.5, 0.25, -3], [np.nan, 0.0025, 7], [0.125, 1.125, 9]]
SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "German": GERMAN.encode("cp1252"),
    "German Unicode text": GERMAN.replace(";", "\t").encode("utf-16"),
    "German thousands": GERMAN.replace("1234", "1.234").encode(),
    "French thousands": GERMAN.replace("1234", "1\u202f234").replace("-3", "−3").encode(),
    "Swiss": CLEAN.replace(",", ";").replace("1234", "1'234").encode(),
    "English thousands": CLEAN.replace("1234.5", '"1,234.5"').encode(),
    "quoted decimal commas": "\n".join(
        '"' + line.replace(";", '","') + '"' for line in GERMAN.splitlines()
    ).encode(),
    "sep line": ("sep=;\r\n" + GERMAN).encode("utf-8-sig"),
    "blank rows and columns": (GERMAN.replace("\n", ";;\n") + ";;;;;\n\n").encode(),
    "moved from the corner": "".join(f",{line}\n" for line in ["", *CLEAN.split()]).encode(),
    "title": ("Scores, second run;;;\n\n" + GERMAN).encode(),
    "error cell": GERMAN.replace("José;;", "José;#NV;").encode(),
    "percent": CLEAN.replace("0.25", "25%").encode(),
    "a text column": b"".join(
        line.replace(",", f",{note},", 1).encode() + b"\n"
        for line, note in zip(CLEAN.split(), ["Room", "hall 2", "", "lab"], strict=True)
    ),
    "a text column first": "".join(f"x y,{line}\n" for line in CLEAN.split()).encode(),
    "a text column last": CLEAN.replace("Al\n", "Al,Notes\n").replace(",7", ",7,tired").encode(),
    "a text column with no heading": CLEAN.replace("\n", ",ok\n").replace("ok", "", 1).encode(),
    "labels last": "".join(
        "{2},{0}\n".format(*line.partition(",")) for line in CLEAN.split()
    ).encode(),
    "totals": (CLEAN + "Total,1234.625,1.3775,13\n").encode(),
    "totals and averages": (CLEAN + "Total,1234.625,1.3775,13\nAverage,617,0.5,4.3\n").encode(),
    "a column of totals": SUMMED.encode(),
    "totals both ways": (SUMMED + "Total,1234.63,1.38,13,1249\n").encode(),
    "line ends translated twice": CLEAN.replace("\n", "\r\r\n").encode(),
    "decomposed accent": CLEAN.replace("ë", "e\u0308", 1).encode(),
}


def read_matrix(path):
    [matrix] = read_scores([path])
    return matrix


def read(tmp_path, data):
    (tmp_path / "m.csv").write_bytes(data)
    return read_matrix(tmp_path / "m.csv")


@pytest.mark.parametrize("form", SAVED)
def test_every_form_reads_the_same(tmp_path, form):
    matrix = read(tmp_path, SAVED[form])
    assert matrix.rows == matrix.columns == ("Zoë", "José", "Al")
    np.testing.assert_array_equal(matrix.scores, SCORES)


def test_a_person_called_sum_stays_and_dropped_totals_are_reported(tmp_path):
    matrix = read(tmp_path, CLEAN.replace("Al", "Sum").encode() + b"Total,1,2,3")
    assert matrix.rows == matrix.columns == ("Zoë", "José", "Sum")
    assert matrix.layout == "a matrix, without its Total"


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n", "\r\r\n"])
def test_lines_keep_their_numbers_in_a_long_file(end):
    for shift in range(8):
        lines = [*split_lines("x" * shift + f"a,b,c{end}" * 12_000, ",")]
        assert lines[1:] == [(number, ["a", "b", "c"]) for number in range(2, 12_001)]


def test_three_decimals_throughout_are_decimals(tmp_path):
    matrix = read(tmp_path, b";Doe, J;Roe, R\nDoe, J;71,250;1,500\nRoe, R;2,000;80,125\n")
    assert matrix.columns == ("Doe, J", "Roe, R")
    assert matrix.scores.tolist() == [[71.25, 1.5], [2, 80.125]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no table"),
        (b",a,b\n", "holds no table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "not text"),
        (b"PK\3\4....", "workbook"),
        (b"1,2,3,4,5,6,7,8,9\n" * 9, "where its labels should start"),
        (b",a,b\nx,1,2\ny,3,4\n", "no label that is both"),
        (b"id,a,b\nx,0.1,0.2\ny,0.3,0.4\n", "no label that is both"),
        (b",a,a\na,1,2\nb,3,4\n", "more than one column for 'a'"),
        (b",a,b\na,1,2\n,3,4\n", "row with no label"),
        (b",a,b\na,1,2\nb,3", "1 scores in line 3, but 2 people in line 1"),
        (b",a,b\na,1,2\nb,3,4,5\n", "3 scores in line 3"),
        (b";a;b\na;1;2\nb;Mai 03;4\n", "'Mai 03' in line 3"),
        (b";a;b\na;1.234;2\nb;3;999\n", "1.234 in line 2, which could be a decimal or thousands"),
        (b";a;b\na;1.5;2\nb;3,5;4\n", "mixes decimal marks"),
    ],
)
def test_what_cannot_be_read_gets_its_cause(tmp_path, data, cause):
    with pytest.raises(StationError, match=cause):
        read(tmp_path, data)


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "LARGEST", 1)
    with pytest.raises(StationError, match="larger than 1 MB"):
        read(tmp_path, b"1," * 600_000)


def test_written_labels_stay_text_and_come_back(tmp_path):
    labels = ("=1+1", "@x", "-2", "007", "'quoted", 'Zoë "Z", Jr; 2')
    scores = np.random.default_rng(0).normal(size=(6, 6)).astype(np.float32)
    scores[0, -1] = np.nan
    write_matrix(Matrix("m", labels, labels, scores), tmp_path / "m.csv")
    header, *rows = csv.reader((tmp_path / "m.csv").read_text("utf-8-sig").splitlines())
    assert header[1:] == [row[0] for row in rows] == [*(f"'{x}" for x in labels[:5]), labels[5]]
    matrix = read_matrix(tmp_path / "m.csv")
    assert matrix.rows == matrix.columns == labels
    np.testing.assert_array_equal(matrix.scores.astype(np.float32), scores)


def test_a_formula_after_a_semicolon_is_guarded_and_comes_back(tmp_path):
    labels = ("Ada;=1+1", "＝2", "Bo")
    write_matrix(Matrix("m", labels, labels, np.eye(3)), tmp_path / "m.csv")
    assert ";=" not in (tmp_path / "m.csv").read_text("utf-8-sig")
    assert read_matrix(tmp_path / "m.csv").rows == labels
