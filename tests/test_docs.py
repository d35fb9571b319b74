"""The manual is true: its examples run, its links lead somewhere, and it names every command."""

import json
import re
import shlex
import shutil
import socket
import threading
from http.server import HTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import click
import cv2
import pytest
import soundfile

import station
from station import cli
from station.core.biometrics import RATE
from station.demo.people import CAST
from station.engine import methods
from station.gallery.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def only_block(page, language):
    [code] = (code for kind, code in BLOCK.findall(read(page)) if kind == language)
    return code


def examples(page):
    """In order: each Python block as text, and each `station` command as its arguments."""
    for language, code in BLOCK.findall(read(page)):
        if language == "python":
            yield code
        elif language == "sh":
            for line in code.splitlines():
                if line.startswith("station "):
                    yield shlex.split(line, comments=True)[1:]


def needs_devices_or_network(arguments):
    command, *rest = arguments
    return (
        command in ("demo", "doctor", "models", "move", "connect")
        or (command == "watch" and "--replay" not in rest)
        or (command == "events" and "--test" in rest)
    )


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """All the files that the examples name, made of generated people."""
    root = tmp_path_factory.mktemp("docs")

    def save(stem, person, take):
        (root / stem).parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(f"{root / stem}.jpg", cv2.resize(person.photo(take), (400, 300)))
        soundfile.write(f"{root / stem}.wav", person.take(take).audio, RATE)

    for name, person in zip(("Ada", "Grace", "Edith"), CAST, strict=False):
        for part, take in (("enroll", 1), ("enroll", 2), ("dev", 3)):
            save(f"corpus/{part}/{name}/{take}", person, take)
    shutil.copytree(root / "corpus/dev/Ada", root / "corpus/probe/Ada")
    shutil.copytree(root / "corpus/enroll", root / "people")
    for name in ("desk", "iris"):
        shutil.copytree(root / "corpus", root / name)
    shutil.copytree(root / "corpus/dev/Ada", root / "visits")
    for suffix in ("jpg", "wav"):
        shutil.copy(root / f"corpus/dev/Ada/3.{suffix}", root / f"visitor.{suffix}")
        shutil.copy(root / f"people/Ada/1.{suffix}", root)
    save("grace", CAST[1], 1)
    save("alan", CAST[3], 1)
    save("photos/E1010", CAST[4], 1)
    for name, page in (("face", "evaluation"), ("finger", "evaluation"), ("staff", "command-line")):
        (root / f"{name}.csv").write_text(only_block(f"docs/{page}.md", "csv"))
    return root


@pytest.fixture
def scratch(prepared, tmp_path, monkeypatch):
    """A copy of those files as the current folder, with a home of its own and no network."""
    shutil.copytree(prepared, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STATION_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("STATION_PASSPHRASE", "several quite unrelated words")

    def refuse(*arguments, **options):
        raise OSError("the examples are run without the network")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    return tmp_path


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_the_examples_run(page, scratch, monkeypatch, capsys):
    if page.name in ("evaluation.md", "events.md"):  # These speak of a station in use.
        for gallery in (None, "front-desk"):
            with station.open(gallery) as desk:
                list(desk.import_people(desk.plan_import("people")))
    names = {}
    for example in examples(page):
        if isinstance(example, str):
            exec(compile(example, page.name, "exec"), names)
        elif needs_devices_or_network(example):
            cli.station.commands[example[0]].make_context(example[0], example[1:])
        else:
            if example[0] == "calibrate":
                # The page's own step 3, and a corpus that is quick to fit.
                monkeypatch.setattr(methods, "PixelLrc", lambda smooth: names["Histogram"]())
                monkeypatch.setattr("station.app.calibration.FEWEST_PEOPLE", 3)
            monkeypatch.setattr("sys.argv", ["station", *example])
            with pytest.raises(SystemExit) as stop:
                cli.main()
            assert not stop.value.code, (example, capsys.readouterr())


def test_the_result_shown_has_the_fields_of_a_real_one(scratch):
    shown = json.loads(only_block("docs/command-line.md", "json"))
    with station.open() as desk:
        desk.enroll("Ada", "people/Ada")
        real = desk.identify(["visitor.jpg", "visitor.wav"]).to_dict()
    assert shown.keys() == real.keys()
    assert shown["candidates"][0].keys() == real["candidates"][0].keys()


def test_the_webhook_shown_takes_a_signed_event(tmp_path, monkeypatch, capsys):
    [code] = (example for example in examples("docs/events.md") if "Receiver(" in example)
    exec(code, names := {})
    with HTTPServer(("127.0.0.1", 0), names["Receiver"]) as server, station.open(tmp_path) as desk:
        threading.Thread(target=server.handle_request, daemon=True).start()
        desk.configure(webhook=f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("WEBHOOK_SECRET", desk.events.secret())
        desk.events.send_test("webhook")
    assert capsys.readouterr().out.split()[1] == "test"


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    broken = []
    for link in map(urlsplit, re.findall(r"\]\(([^)]+)\)", BLOCK.sub("", read(page)))):
        if not link.scheme:
            target = page.parent / link.path if link.path else page
            if not target.is_file() or (link.fragment and link.fragment not in anchors(target)):
                broken.append(link.geturl())
    assert not broken


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(docs/([\w-]+\.md)\)", read("README.md")))
    assert listed == {page.name for page in (ROOT / "docs").glob("*.md")}


def test_the_code_names_only_pages_that_exist():
    folders = ("station", "training", "benchmarks", "packaging")
    sources = (source for folder in folders for source in (ROOT / folder).rglob("*.py"))
    named = {page for source in sources for page in re.findall(r"docs/[\w-]+\.md", read(source))}
    assert named
    assert not {page for page in named if not (ROOT / page).is_file()}


@pytest.mark.parametrize("name", cli.station.commands)
def test_each_command_is_documented_with_its_options(name):
    page = read("docs/command-line.md")
    # A command's own row in a table, and the rows of options that follow it.
    rows = re.findall(rf"^\| `station {name}[ `].*\n(?:\| `--.*\n)*", page, re.MULTILINE)
    shared = page.partition("### Options of every command")[2].partition("\n## ")[0]
    assert rows
    documented = set(re.findall(r"--[a-z-]+", "".join(rows) + shared))
    options = (p for p in cli.station.commands[name].params if isinstance(p, click.Option))
    assert {
        flag for option in options for flag in option.opts + option.secondary_opts
    } <= documented


def test_each_setting_is_documented():
    pages = read("docs/operator.md") + read("docs/events.md")
    own_business = {"recovery_key_offered"}
    assert not {name for name in Settings().shown() if f"| `{name}` |" not in pages} - own_business
