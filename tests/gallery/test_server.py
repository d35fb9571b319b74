"""A gallery on PostgreSQL: what the server can read and forge, and desks that share it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from station.errors import GalleryError, KeyMissingError, NoGalleryError
from station.gallery import postgres as postgres_module
from station.gallery.archive import export, restore
from station.gallery.codec import encode_sample
from station.gallery.keys import Key
from station.gallery.listing import Selection
from station.gallery.opening import recover
from station.gallery.records import Sort
from station.gallery.store import Gallery
from tests.gallery.drawn import RAW_PASSPHRASE, attempt, take
from tests.gallery.filled import TEMPLATES, fill


def test_a_dump_holds_nothing_readable(remote, served, postgres):
    dump = postgres.dump(fill(remote).location.shown)
    words = "Lovelace Hopper Noether 4902-1 left-handed t0ken dawn.jpg lodge front by_hand"
    texts = [*words.split(), "Door access", "own words", "came early", "take 1", "enrolled", "-1.5"]
    traces = [
        *(text.encode() for text in [*texts, "JFIF", "fLaC", remote.recovery_key()]),
        *(encode_sample(sample.modality, sample.data)[-60:-20] for sample in take(1)),
        TEMPLATES["a/1"].tobytes()[:16],
        Key.parse(remote.recovery_key()).secret,
    ]

    def shows(trace):
        return trace in dump or trace.hex().encode() in dump

    assert list(filter(shows, traces)) == []
    assert shows(remote.outbox.attempt(1)[0].uuid)  # The search does find what is in the clear.


def test_a_later_dump_has_not_even_the_sealed_bytes_of_someone_erased(remote, served, postgres):
    remote.store_templates(remote.add_person("Ada", take(1)).id, TEMPLATES)
    starts = set(remote.database.column("SELECT substr(content, 1, 16) FROM slots")) - {bytes(16)}
    before = postgres.dump(served)
    remote.remove(1)
    found = [[s.hex().encode() in dump for s in starts] for dump in (before, postgres.dump(served))]
    assert found == [[True] * 6, [False] * 6]  # The details, three samples and two templates.


def swap(table, column, key, one, other):
    theirs = f"SELECT {column} FROM {table} WHERE {key} = {one + other} - t.{key} LIMIT 1"
    return f"{table} t SET {column} = ({theirs}) WHERE {key} IN ({one}, {other})"


FORGERIES = {
    swap("people", "slot", "id", 1, 2): lambda g: g.people(),  # Who is active, and until when.
    swap("people", "consent_slot", "id", 1, 2): lambda g: g.consents(),
    swap("templates", "slot", "person", 1, 2): lambda g: g.templates("a/1"),
    swap("attempts", "reason", "id", 1, 2): lambda g: g.history.get(1),
    swap("audit", "details", "id", 1, 2): lambda g: g.audit.recent(-1),
    "slots SET content = set_bit(content, 99, 1 - get_bit(content, 99))": lambda g: g.portrait(1),
    "people SET consent_slot = NULL": lambda g: g.consent(1),
    "people SET name_bucket = name_bucket + 1": lambda g: g.update(1, notes="x"),
    "people SET reference_bucket = NULL": lambda g: g.person(1),
    "changes SET uuid = 'another' WHERE person = 1": lambda g: g.person(1),
    "edits SET active = 0": lambda g: g.person(1),
    "seals SET seal = ''": lambda g: g.person(1),
    "samples SET person = 1": lambda g: g.owner_of_take("take 2"),
    "samples SET modality = 'face'": lambda g: g.samples(1),
    "samples SET quality = 0.125": lambda g: g.portrait(1),
    "templates SET array_layout = '<f2 2'": lambda g: g.templates("a/1"),
    "attempts SET person = 1": lambda g: list(g.history.rows(Selection())),
    "attempts SET id = 9 WHERE id = 2": lambda g: g.history.recent(9),
    "attempts SET at = at - 3600": lambda g: g.last_seen(),
    "attempts SET decision = 'match', source = 'walk_up'": lambda g: g.last_seen(1),
    "audit SET at = 0": lambda g: g.audit.recent(1),
    "outbox SET person = 2": lambda g: g.outbox.read(1),
    "settings SET name = 'mqtt' WHERE name = 'webhook'": lambda g: g.settings(),
}


def test_an_altered_or_swapped_row_is_refused(remote, subtests):
    database = fill(remote).database
    for edit, read in FORGERIES.items():
        with subtests.test(edit), suppress(KeyboardInterrupt), database.transaction():
            read(remote)
            database.run(f"UPDATE {edit}")
            with pytest.raises(GalleryError, match="altered"):
                read(remote)
            raise KeyboardInterrupt  # Undoes the edit.


def test_the_history_reads_and_exports_as_a_files_does(remote, temporary, tmp_path):
    export(fill(remote), tmp_path / "all", RAW_PASSPHRASE)
    restore(temporary, tmp_path / "all", RAW_PASSPHRASE)

    def read(gallery):
        orders = [gallery.history.find(Selection(), sort, False) for sort in Sort]
        arrivals = gallery.history.rows(Selection(arrivals_only=True))
        return (
            [sorted((a.at, a.uuid, a.name, a.desk, a.disputed) for a in one) for one in orders],
            [row.person for row in arrivals],
            gallery.last_seen(),
        )

    assert read(remote) == read(temporary)
    assert [(a.id, a.disputed) for a in remote.history.versions(3)] == [(1, True), (3, False)]
    assert list(remote.last_seen()) == [2]


def test_a_second_desk_joins_with_the_recovery_key(remote, served, monkeypatch, tmp_path):
    ada = remote.add_person("Ada", [])
    monkeypatch.setenv("STATION_HOME", str(tmp_path / "second"))
    with pytest.raises(KeyMissingError, match="recovery key"):
        Gallery.open(served)
    with pytest.raises(GalleryError, match="another gallery"):
        recover(served, Key.random().spelled)
    recover(served, remote.recovery_key().lower())
    with Gallery.open(served) as second:
        assert second.people() == [ada]


def test_desks_that_start_together_create_one_gallery(server_url):
    with pytest.raises(NoGalleryError):
        recover(server_url, Key.random().spelled)
    assert not Gallery.exists(server_url)

    def key(_):
        with Gallery.open(server_url) as gallery:
            return gallery.recovery_key()

    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(key, range(3)))) == 1
    assert Gallery.exists(server_url)


def test_a_database_with_other_tables_is_left_alone(postgres, server_url):
    postgres.sql(server_url, "CREATE TABLE people (name text)")
    with pytest.raises(GalleryError, match="holds other tables"):
        Gallery.open(server_url)
    assert postgres.dump(server_url).count(b"CREATE TABLE") == 1


@pytest.mark.parametrize("format", [1, 3])
def test_another_format_is_refused_untouched_even_by_a_running_desk(
    remote, served, postgres, format
):
    postgres.sql(served, f"UPDATE counters SET value = {format} WHERE name = 'format'")
    before = postgres.sql(served, "SELECT *, xmin::text FROM counters ORDER BY name")
    try:
        for act in (lambda: Gallery.open(served), lambda: remote.add_person("Ada", [])):
            with pytest.raises(GalleryError, match=f"has format {format}"):
                act()
        assert postgres.sql(served, "SELECT *, xmin::text FROM counters ORDER BY name") == before
    finally:
        postgres.sql(served, "UPDATE counters SET value = 2 WHERE name = 'format'")
    assert remote.people() == []


def test_one_reference_enrolled_at_once_is_one_person(where):
    together = threading.Barrier(4)

    def enroll(number):
        with Gallery.open(where) as desk, suppress(GalleryError):
            together.wait()
            return desk.add_person(f"Ada {number}", take(number), reference="b-7")

    with ThreadPoolExecutor(4) as pool:
        enrolled = list(filter(None, pool.map(enroll, range(4))))
    with Gallery.open(where) as gallery:
        assert gallery.people() == enrolled
        assert [sum(own.values()) for own in gallery.sample_counts().values()] == [3]


def test_no_change_overtakes_one_that_began_before_it(remote, served, postgres):
    """A reader that saw the later one first would never ask for the earlier."""
    with (
        Gallery.open(served) as quick,
        Gallery.open(served) as reader,
        ThreadPoolExecutor(1) as pool,
    ):
        with remote.transaction():
            remote.add_person("Slow", [])
            later = pool.submit(quick.add_person, "Quick", [])
            while not (
                later.done() or postgres.sql(served, "SELECT 1 FROM pg_locks WHERE NOT granted")
            ):
                pass
            revision, seen = reader.changes(0)
        later.result()
        assert (seen, reader.changes(revision)[1]) == (set(), {1, 2})


def test_a_desk_that_waits_too_long_to_write_says_so(remote, served, monkeypatch):
    monkeypatch.setattr(postgres_module, "BUSY_PATIENCE", 0.03)
    with Gallery.open(served) as second:
        second.database.run("SET lock_timeout = 10")
        with remote.transaction(), pytest.raises(GalleryError, match="busy"):
            second.add_person("Ada", [])
        assert second.add_person("Ada", []).id == 1


def test_a_failure_that_was_caught_is_not_reported_as_saved(remote):
    def enroll():
        with remote.transaction():
            remote.add_person("Ada", [])
            with suppress(GalleryError):
                remote.database.run("SELECT 1 / 0")

    with pytest.raises(GalleryError, match="left as it was"):
        enroll()
    assert remote.people() == []


def test_an_attempt_given_twice_is_stored_once(other):
    first = attempt(other, None, uuid=b"u" * 16, at=5.0)
    with pytest.raises(GalleryError):
        attempt(other, None, uuid=b"u" * 16, at=5.0)
    assert [past.id for past in other.history.recent(9)] == [first]
    assert other.history.id_of(b"u" * 16) == first
