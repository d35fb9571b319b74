import csv
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import station
from station.cli.evaluate import evaluate
from station.evaluation.charts.saving import numbers
from station.evaluation.corpus import open_corpus
from station.evaluation.measures.rates import rate
from station.evaluation.report.as_json import to_json
from station.evaluation.study import Study
from station.media.takes import TakeFiles


@pytest.fixture(scope="module")
def reads():
    return Counter()


@pytest.fixture(scope="module")
def study(alam, folder, reads):
    read = TakeFiles.read
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TakeFiles, "read", lambda own: reads.update([own.name]) or read(own))
        return station.evaluate(open_corpus(folder), alam, "agrawal2007", models=folder / "none")


def test_each_take_is_read_once_and_each_method_measures_as_it_does_alone(study, reads, staged):
    assert (len(reads), set(reads.values())) == (18, {1})
    assert study.to_dict()["methods"]["agrawal2007"] == to_json(staged)


def test_the_methods_share_one_table_and_each_chart(study):
    assert study.report.tables[0].columns == ["", "alam2014", "agrawal2007"]
    assert [one.label.split(",")[0] for one in study.chart("det").series] == [*study.evaluations]
    assert "Paired differences: alam2014 − agrawal2007" in str(study)
    with pytest.raises(station.StationError, match="choose from: FNIR against FPIR; DET; CMC"):
        study.chart("ROC")


@pytest.mark.parametrize(("people", "better"), [(6, None), (12, "good")])
def test_a_method_is_called_better_only_past_chance_in_the_whole_table(staged, people, better):
    def missing(count):
        missed = np.arange(40) < count
        fused = staged.decisions["fused"]
        fused = replace(fused, first=rate(~missed, range(40)), fnir=rate(missed, range(40)))
        return replace(staged, decisions={"fused": fused})

    first, fnir, *_ = Study({"poor": missing(people), "good": missing(0)}).contrasts
    assert (first.difference.value, fnir.difference.value) == (-people / 40, people / 40)
    assert fnir.difference.p < 0.05
    assert first.better == fnir.better == better


def test_noise_is_shown_for_each_method(in_noise):
    study = Study({"one": in_noise, "other": in_noise})
    speech = [cell.cmc["fused"][0].value for cell in in_noise.noise if not cell.variance]
    assert [own.y.tolist() for own in study.chart("Noise on the voice").series] == [speech] * 2
    _, clean, noisy, *_ = numbers(study.chart("Noise on the voice"))
    assert [clean, noisy] == [["one", "clean", speech[0]], ["one", "30 dB", speech[1]]]


def test_the_command_prints_the_same_and_writes_figures_with_their_numbers(
    study, folder, tmp_path, monkeypatch
):
    monkeypatch.setattr("station.evaluation.charts.drawing.render", lambda _, kind: kind.encode())
    arguments = [folder, "--method", "alam2014", "--compare", "agrawal2007", "--json"]
    arguments += ["--figures", tmp_path / "figures", "--out", tmp_path]
    result = CliRunner().invoke(evaluate, list(map(str, arguments)), catch_exceptions=False)
    assert json.loads(result.stdout) == study.to_dict()
    assert "Paired differences" in (tmp_path / "report.html").read_text("utf-8")
    assert (tmp_path / "alam2014" / "scores-fused.csv").is_file()
    assert {path.name for path in (tmp_path / "figures").iterdir()} == {
        f"{stem}.{kind}"
        for stem in ("fnir-against-fpir", "det", "cmc")
        for kind in ("svg", "pdf", "png", "csv")
    }
    assert (tmp_path / "figures" / "det.pdf").read_bytes() == b"pdf"
    rows = csv.reader((tmp_path / "figures" / "det.csv").read_text("utf-8-sig").splitlines())
    saved = [float(row[2]) for row in rows if row[0].startswith("alam2014")]
    assert saved == pytest.approx(study["alam2014"].decisions["fused"].det.false_negative)


def test_a_method_is_not_compared_with_itself(folder):
    result = CliRunner().invoke(evaluate, [str(folder), "--compare", "standard"])
    assert "another method than standard" in result.output
