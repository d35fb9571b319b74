import numpy as np
import pytest
import soundfile

from station.errors import MediaError
from station.media.files import read_take
from station.media.prompts import new_prompt, read_prompt
from station.media.takes import find_subjects, find_takes


def test_new_prompts_are_four_different_digits_with_any_in_any_place():
    prompts = [new_prompt() for _ in range(1000)]
    assert {len(set(prompt)) for prompt in prompts} == {4}
    assert [set(place) for place in zip(*prompts, strict=True)] == [set("0123456789")] * 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["0821", "0821\r\n", " 0 8\t2 1\n\n"])
def test_a_prompt_is_read_however_it_was_saved(tmp_path, text, encoding):
    (path := tmp_path / "1.prompt.txt").write_bytes(text.encode(encoding))
    assert read_prompt(path) == "0821"


@pytest.mark.parametrize(
    "content", [b"", b"\n", b"48", b"48x1", b"four", "٤٨٢١".encode(), b"\xff4821", b"4" * 5000]
)
def test_anything_else_is_refused_by_name(tmp_path, content):
    (path := tmp_path / "1.prompt.txt").write_bytes(content)
    with pytest.raises(MediaError, match=r"1\.prompt\.txt (is empty|is too long|holds no prompt)"):
        read_prompt(path)


def test_a_prompt_joins_its_take_and_is_never_skipped(tmp_path):
    (tmp_path / "ada").mkdir()
    for name in ("ada/01.wav", "ada/02.wav", "loose.wav"):
        soundfile.write(tmp_path / name, np.zeros(1600), 16000)
    for name in ("ada/01.Prompt.TXT", "ada/03.prompt.txt", "loose.prompt.txt"):
        (tmp_path / name).write_text("4821")
    found = [(files.name, files.read().prompt) for files in find_takes(tmp_path)]
    assert found == [("ada/01", "4821"), ("ada/02", ""), ("loose", "4821")]
    skipped = []
    find_subjects(tmp_path, skipped=lambda path, why: skipped.append(path.name))
    assert skipped == ["loose.wav"]


def test_one_take_cannot_have_two_prompts(tmp_path):
    for name, text in (("1.prompt.txt", "4821"), ("2.prompt.txt", "4822")):
        (tmp_path / name).write_text(text)
    with pytest.raises(MediaError, match="second prompt"):
        read_take(sorted(tmp_path.iterdir()))
