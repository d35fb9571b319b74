import json
import re
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from station.evaluation.corpus import open_corpus
from station.evaluation.evaluation import evaluate
from station.evaluation.report import evaluation_report, sections, write_report
from station.evaluation.report.as_json import to_json
from station.evaluation.scores.files import read_scores


def titles(evaluation):
    return " ".join(x.title for s in sections(evaluation) for x in (*s.tables, *s.charts))


def test_each_paper_s_figures_are_there(in_noise, staged):
    assert re.findall(r"Figure (\d):", titles(in_noise)) == list("4567")
    assert "Confidence of the voice" in titles(in_noise)
    assert re.findall(r"Figure (\d):", titles(staged)) == list("3456")


def test_strangers_are_counted_as_probes_and_as_people(staged):
    report = evaluation_report(staged)
    assert "4 probes from 4 enrolled people and 2 probes from 2 strangers" in report.summary
    assert " of 2 · " in report.headlines["Strangers named (FPIR)"].detail


@pytest.mark.parametrize(
    ("people", "caption", "detail"),
    [(2, "Named when left out (FPIR)", " of 2 · "), (1, "Strangers named (FPIR)", "No probe")],
)
def test_no_rate_is_shown_over_nothing_or_under_another_s_name(
    alam, folder, people, caption, detail
):
    corpus = open_corpus(folder)
    enroll = dict(list(corpus.enroll.items())[:people])
    probes = [probe for probe in corpus.probes if probe.subject in enroll]
    report = evaluation_report(evaluate(alam, replace(corpus, enroll=enroll, probes=probes)))
    assert "and no strangers" in report.summary
    assert [name for name in report.headlines if "FPIR" in name] == [caption]
    assert detail in report.headlines[caption].detail
    rows = [" ".join(f"{c.text} {c.detail}" for c in row) for t in report.tables for row in t.rows]
    assert not [row for row in rows if re.search(r"strangers|nan\b|/0\b", row)]


def test_json_is_strict_and_holds_the_grid(in_noise):
    found = json.loads(json.dumps(to_json(in_noise), allow_nan=False))
    assert found["decisions"]["voice"]["fnir"]["total"] == 4
    assert (found["noise"][-1]["snr"], found["noise"][-1]["variance"]) == (6, 0.9)
    assert len(found["noise"][-1]["cmc"]["confidence Borda"]) == 10


def test_the_page_stands_alone_escapes_text_and_names_nobody(staged, tmp_path):
    page = write_report(staged, tmp_path / "new").read_text("utf-8")
    assert "agrawal2007 on R&amp;D" in page
    assert not re.search(r"R&D|=cy|stranger0|<script|<link", page)
    sources = re.findall(r'src="([^,]*),([^"]*)"', page)
    assert {kind for kind, _ in sources} == {"data:image/svg+xml;base64"}
    assert len(sources) == sum(len(section.charts) for section in sections(staged))
    for _, data in sources:
        assert not ElementTree.fromstring(b64decode(data)).findall(".//{*}image")
    assert (
        read_scores([tmp_path / "new" / "scores-face-haar.csv"])[0].columns
        == staged.scores[0].columns
    )
    assert json.loads((tmp_path / "new" / "evaluation.json").read_text()) == to_json(staged)
