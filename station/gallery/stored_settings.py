"""Settings in the database: a sealed JSON value for each one that the operator has set."""

import json
from collections.abc import Mapping
from typing import Any

from station.gallery.database import Database
from station.gallery.settings import checked, is_valid
from station.gallery.tables import settings


def read(database: Database) -> dict[str, Any]:
    """The settings that were set, by name. Any that only a later release knows is left out."""
    values = {
        name: json.loads(database.cipher.unseal(sealed, f"setting {name}"))
        for name, sealed in database.select(settings)
    }
    return {name: value for name, value in values.items() if is_valid(name, value)}


def write(database: Database, values: Mapping[str, Any]) -> None:
    """Check and store settings. Needs a transaction."""
    for name, value in values.items():
        sealed = database.cipher.seal(json.dumps(checked(name, value)).encode(), f"setting {name}")
        database.delete(settings, name=name)
        database.insert(settings, {"name": name, "value": sealed})
