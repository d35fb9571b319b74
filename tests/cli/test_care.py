import io

import pytest


@pytest.fixture
def typed(monkeypatch):
    return lambda *lines: monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))


@pytest.fixture(autouse=True)
def ash(run, folders):
    assert run("enroll", "ash", folders / "enroll/ash/01.jpg").status == 0


def test_a_passphrase_guards_removal_until_the_key_lifts_it(run, typed, monkeypatch, tmp_path):
    other = tmp_path / "unguarded"
    assert run("settings", "fpir=0.1", "--gallery", other).status == 0
    key = run("key").out.strip()
    typed("sesame")
    assert run("passphrase").status == 0
    for command in (
        ["remove", "ash", "--yes"],
        ["key"],
        ["restore", "x"],
        ["settings", "fpir=0.1"],
        ["passphrase"],
        ["calibrate", "x"],
        ["calibrate", "x", "--gallery", other],
    ):
        refused = run(*command)
        assert (refused.status, refused.out, "STATION_OPERATOR" in refused.err) == (2, "", True)
    assert "hash" not in run("settings").out
    monkeypatch.setenv("STATION_OPERATOR", "sesame")
    assert run("key").out.strip() == key
    monkeypatch.delenv("STATION_OPERATOR")
    typed(key)
    assert run("passphrase", "--forgotten", "--remove").status == 0
    assert run("remove", "ash", "--yes").status == 0
    last = run("audit", "--json").json[-1]
    assert (last["action"], last["person_id"], "ash" in run("audit").out.split()) == (
        "erased",
        1,
        False,
    )


def test_settings_are_typed(run):
    changed = run("settings", "fpir=1e-3", "check_digits=False", "consent_text=90", "--json").json[
        0
    ]
    assert (changed["fpir"], changed["check_digits"], changed["consent_text"]) == (
        0.001,
        False,
        "90",
    )
    assert [run("settings", bad).status for bad in ("fpir=abc", "fpir=1e9", "x=1", "fpir")] == [
        2
    ] * 4


def test_a_backup_is_restored_on_a_new_machine(run, typed, tmp_path, monkeypatch):
    [made], key = run("backup", tmp_path / "drive", "--json").json, run("key").out
    monkeypatch.setenv("STATION_HOME", str(tmp_path / "new machine"))
    typed(key)
    assert run("restore", made["path"], "--json").json[0]["added"] == 1
