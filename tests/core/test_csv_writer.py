import csv
import random
import re

import pytest

from station.core.csv_writer import unguarded, write_csv


def written(tmp_path, rows, **options):
    write_csv(tmp_path / "t.csv", rows, **options)
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((f"{sign}1", f"'{sign}1") for sign in "=+-@＝＋－＠\t\r'"),
        ("  =1", "'  =1"),
        ("Ada;=1+1", "Ada;'=1+1"),
        ('Ada; "=1+1', "Ada;' \"=1+1"),
        ("Ada\t@x", "Ada\t'@x"),
        ("Ada\n-x", "Ada\n'-x"),
        *((text, text) for text in ("Anne-Marie", "O'Neil; Jr", "2027-01-02 09:00", "007", "")),
    ],
)
def test_formulas_are_guarded_and_other_text_is_left(tmp_path, text, cell):
    assert written(tmp_path, [[text]]) == [[cell]]


def test_numbers_stay_numbers(tmp_path):
    write_csv(tmp_path / "t.csv", [["Zoë", -1.5, 3, None]])
    assert (tmp_path / "t.csv").read_bytes() == '\ufeff"Zoë",-1.5,3,""\r\n'.encode()


@pytest.mark.parametrize("exact_text", [False, True])
def test_any_text_comes_back_and_no_part_of_it_is_a_formula(tmp_path, exact_text):
    rng = random.Random(0)
    texts = ["".join(rng.choices("a7=-＠;\t\n\r '\",", k=rng.randrange(7))) for _ in range(3000)]
    [cells] = written(tmp_path, [texts], exact_text=exact_text)
    assert [unguarded(cell) for cell in cells] == texts
    parts = [part for cell in cells for part in re.split(r"[;\t\r\n]", cell)]
    assert not [part for part in parts if part.lstrip(' "').startswith(tuple("=-＠"))]
