import hashlib
import re
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from station.errors import CancelledError, ModelError
from station.networks.catalogue import MODELS, YUNET
from station.networks.download import download

CONTENT = bytes(range(256)) * 2000
MODEL = replace(YUNET, sha256=hashlib.sha256(CONTENT).hexdigest(), size=len(CONTENT))


class Hub(BaseHTTPRequestHandler):
    """As much of huggingface.co as the client needs. The server's `body` is what it sends."""

    def do_HEAD(self):
        self.server.requests.append(self)
        self.send_response(404 if self.server.lost in self.path else self.server.status)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", f'"{MODEL.sha256}"')
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.body())

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # The client's pauses between tries.
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.status, server.body, server.requests = 200, lambda: CONTENT, []
        server.lost = "nothing"
        server.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def test_a_model_arrives_once_with_progress_and_without_a_token(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "not-for-the-station")
    seen = []
    download(tmp_path, models=[MODEL], endpoint=hub.url, progress=lambda *step: seen.append(step))
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [
        (MODEL.file, CONTENT)
    ]
    assert len(seen) > 4
    assert seen[-1][1:] == (len(CONTENT), len(CONTENT))
    assert {r.path for r in hub.requests} == {
        f"/{MODEL.repository}/resolve/{MODEL.revision}/{MODEL.file}"
    }
    assert not any("Authorization" in request.headers for request in hub.requests)
    hub.requests.clear()
    download(tmp_path, models=[MODEL], endpoint=hub.url)
    assert hub.requests == []


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (200, CONTENT[::-1], "arrived damaged"),
        (200, b"", "transfer broke"),
        (403, b"", "answered 403"),
        (503, b"", "answered 503"),
    ],
    ids=["corrupt", "cut off", "refused", "down"],
)
def test_a_failed_transfer_leaves_nothing(hub, tmp_path, status, body, message):
    hub.status, hub.body = status, lambda: body
    with pytest.raises(ModelError, match=message):
        download(tmp_path, models=[MODEL], endpoint=hub.url)
    assert list(tmp_path.iterdir()) == []


def test_a_transfer_that_is_always_truncated_is_given_up(hub, tmp_path):
    hub.body = lambda: CONTENT[:300_000]
    with pytest.raises(ModelError, match="transfer broke"):
        download(tmp_path, models=[MODEL], endpoint=hub.url)
    assert list(tmp_path.iterdir()) == []


def test_a_transfer_that_is_truncated_once_is_taken_up_again(hub, tmp_path):
    hub.body = iter([CONTENT[:300_000], CONTENT]).__next__
    download(tmp_path, models=[MODEL], endpoint=hub.url)
    assert (tmp_path / MODEL.file).read_bytes() == CONTENT


def test_cancelling_leaves_nothing(hub, tmp_path):
    def cancel(stage, done, total):
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        download(tmp_path, models=[MODEL], endpoint=hub.url, progress=cancel)
    assert list(tmp_path.iterdir()) == []


def test_a_hub_that_never_answers_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr("station.networks.download.PATIENCE", 0.2)
    with (
        socket.create_server(("127.0.0.1", 0)) as mute,
        pytest.raises(ModelError, match="of reach"),
    ):
        download(tmp_path, models=[MODEL], endpoint=f"http://127.0.0.1:{mute.getsockname()[1]}")


def test_every_model_is_pinned_to_a_commit():
    assert all(re.fullmatch("[0-9a-f]{40}", model.revision) for model in MODELS)


def test_the_same_file_is_still_found_once_its_commit_is_gone(hub, tmp_path, caplog):
    hub.lost = MODEL.revision
    download(tmp_path, models=[MODEL], endpoint=hub.url)
    assert (tmp_path / MODEL.file).read_bytes() == CONTENT
    assert "404" in caplog.text


def test_the_log_has_the_cause_of_a_failure_and_no_password(hub, tmp_path, caplog):
    hub.status = 403
    with pytest.raises(ModelError, match="in the log"):
        download(tmp_path, models=[MODEL], endpoint=hub.url.replace("//", "//ada:hunter2@"))
    assert "403 Forbidden" in caplog.text
    assert hub.url in caplog.text
    assert "hunter2" not in caplog.text
