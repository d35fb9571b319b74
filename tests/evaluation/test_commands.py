import json
import shutil

import pytest
from click.testing import CliRunner

from station.cli.evaluate import evaluate
from station.cli.fuse import fuse
from station.engine.search import Engine
from station.errors import StationError
from station.evaluation.corpus import open_corpus
from station.evaluation.scores.spreadsheet import write_matrix
from station.gallery.store import Gallery
from tests.enrolling import enroll


def run(command, *arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_one_folder_a_person_gives_tables_with_its_name_as_text(folder, tmp_path):
    printed = run(evaluate, shutil.copytree(folder / "enroll", tmp_path / "[bold]x"))
    assert printed.startswith("standard on [bold]x\nGallery of 3; 3 probes from 3 enrolled people")
    assert "confidence Borda" in printed


def test_the_gallery_is_evaluated_at_its_own_setting_and_left_as_it_was(alam, folder, tmp_path):
    with Gallery.open(tmp_path) as gallery:
        station = Engine(gallery, alam)
        gallery.configure(fpir=0.001)
        for name, entries in open_corpus(folder).enroll.items():
            enroll(station, name, [alam.acquire(s.read()) for s in entries])
        revision = gallery.revision()
        found = json.loads(run(evaluate, "--gallery", tmp_path, "--json"))
        assert gallery.revision() == revision
    assert (found["target_fpir"], found["counts"]["mated_probes"]) == (0.001, 4)
    assert found["decisions"]["fused"]["fpir"]["value"] is None
    assert found["decisions"]["fused"]["fpir_left_out"]["total"] == 4


def test_an_empty_gallery_says_what_to_do(tmp_path):
    Gallery.open(tmp_path).close()
    with pytest.raises(StationError, match="name a corpus"):
        run(evaluate, "--gallery", tmp_path)


def test_fuse_reads_what_evaluate_writes(in_noise, tmp_path):
    paths = [tmp_path / modality / "scores.csv" for modality in ("face", "voice")]
    for matrix, path in zip(in_noise.scores, paths, strict=False):
        path.parent.mkdir()
        write_matrix(matrix, path)
    found = json.loads(run(fuse, paths[0], "--distance", paths[1], "--json"))
    assert [system["is_distance"] for system in found["systems"]] == [True, True]
    assert found["cmc"][str(paths[1])][0]["count"] == in_noise.cmc["voice"][0].count
    assert "such as 'stranger0'" in run(fuse, *paths)
