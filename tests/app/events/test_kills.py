import json
import os
import subprocess
import sys
from pathlib import Path
from uuid import UUID

import pytest

import station
from tests.receivers import eventually


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_thousand_events_outlast_an_outage_and_twenty_kills(server, broker, tmp_path):
    with station.open(tmp_path / "gallery") as desk:
        desk._gallery.add_person("Ada", [])
        desk.configure(webhook=server.url, mqtt=broker.url)
    sessions, kills = [broker.listen("station/#", session="door")], 0
    command = [sys.executable, "-m", "tests.app.events.killing", tmp_path / "gallery"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[3]) as desk:
        for kills, _ in enumerate(desk.stdout, 1):
            if kills == 5:
                server.answer = lambda event: None
                broker.stop()
            elif kills == 12:
                server.answer = lambda event: 204
                broker.start()
                sessions.append(broker.listen("station/#", session="door"))
    assert (desk.returncode, kills) == (0, 20)

    with station.open(tmp_path / "gallery") as desk:
        uuids = desk._gallery.database.column("SELECT uuid FROM attempts ORDER BY id")
    expected = [str(UUID(bytes=uuid)) for uuid in uuids]
    assert len(expected) == 1000
    assert None in [request.status for request in server.requests]

    def published():
        return [json.loads(message.payload)["id"] for session in sessions for message in session]

    eventually(lambda: expected[-1] in published())
    # An event that was on its way at a kill comes twice, and is known by its ID.
    assert list(dict.fromkeys(event["id"] for event in server.events)) == expected
    assert list(dict.fromkeys(published())) == expected
