import pytest

from station.media import capture


@pytest.fixture
def start(monkeypatch):
    """Starts a device that is short of patience, and makes sure that its thread ends."""
    monkeypatch.setattr(capture, "RETRY_SECONDS", 0.02)
    monkeypatch.setattr(capture, "STALL_SECONDS", 1.0)

    def started(device):
        device.start()
        return device

    yield started
    threads = list(capture._threads)
    capture.release_all()
    for thread in threads:
        thread.join(20)
        assert not thread.is_alive()
