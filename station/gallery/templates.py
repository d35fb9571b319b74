"""The cache of templates, by recognizer name. Whatever writes needs a transaction around it."""

from collections.abc import Collection, Mapping

from station.core.biometrics import Array
from station.gallery import people, shelf
from station.gallery.codec import layout_of, template_reader
from station.gallery.database import Database, listed


def store(database: Database, person_id: int, templates: Mapping[str, Array]) -> None:
    for name, template in templates.items():
        database.run("DELETE FROM template WHERE recognizer = ? AND person = ?", name, person_id)
        database.insert(
            "template",
            recognizer=name,
            person=person_id,
            layout=layout_of(template),
            slot=shelf.put(database, _family(name), template.tobytes()),
        )
    people.mark_changed(database, person_id)


def load(database: Database, recognizer: str, ids: Collection[int] | None) -> dict[int, Array]:
    sql = (
        "SELECT person, layout, content FROM template JOIN shelf USING (slot) WHERE recognizer = ?"
    )
    if ids is None:
        rows = database.rows(f"{sql} ORDER BY person", recognizer)
    else:
        chosen = "person IN (SELECT value FROM json_each(?))"
        rows = database.rows(f"{sql} AND {chosen} ORDER BY person", recognizer, listed(ids))
    return {person: template_reader(layout)(content) for person, layout, content in rows}


def lacking(database: Database, recognizers: Collection[str]) -> list[int]:
    sql = "SELECT id FROM person EXCEPT SELECT person FROM template WHERE recognizer = ? ORDER BY 1"
    return sorted({person for name in recognizers for person in database.column(sql, name)})


def outdated(database: Database, current: Collection[str]) -> list[str]:
    """The names of other versions of the current recognizers."""
    following = "SELECT min(recognizer) FROM template WHERE recognizer > ?"
    stored, name = [], ""
    while name := database.value(following, name):  # DISTINCT would read every row.
        stored.append(name)
    families = set(map(_family, current))
    return [name for name in stored if name not in current and _family(name) in families]


def drop(database: Database, recognizer: str) -> None:
    for owner in database.column(
        "DELETE FROM template WHERE recognizer = ? RETURNING person", recognizer
    ):
        people.mark_changed(database, owner)


def _family(recognizer: str) -> str:
    return recognizer.partition("/")[0]
