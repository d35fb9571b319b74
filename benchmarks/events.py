"""From a decision to its receiver, on the loopback interface, with the gallery on the disk."""

import time
from collections.abc import Iterator

import numpy as np

import station
from benchmarks.bench import Bench, Figure
from station.demo.people import CAST
from station.gallery.records import Source
from tests.receivers import MOSQUITTO, Mosquitto, WebServer, eventually

VISITORS = 100


def events(bench: Bench) -> Iterator[Figure]:
    if not MOSQUITTO:
        raise SystemExit("This part needs Mosquitto.")
    with (
        WebServer() as server,
        Mosquitto(bench.scratch) as broker,
        station.open(bench.scratch / "gallery-events", models=bench.scratch / "none") as desk,
    ):
        desk.enroll("Ada", [CAST[0].photo(take) for take in range(3)])
        result = desk.identify([CAST[0].photo(5)])

        def visit() -> tuple[float, float]:
            """When the decision was made, and how long the visitor waited for it to be stored."""
            time.sleep(0.1)
            decided = time.monotonic()
            desk.record(result, Source.WALK_UP)
            return decided, time.monotonic() - decided

        def waits(what: str) -> Figure:
            seconds = np.median([visit()[1] for _ in range(VISITORS // 4)])
            return Figure(f"storing a decision, median, {what}", 1000 * seconds, "ms")

        yield waits("with no receiver")
        messages = broker.listen("station/#")
        desk.configure(
            webhook=server.url,
            mqtt=broker.tls_url,
            trusted_certificate=broker.certificate.read_text(),
        )
        desk.events.start()
        time.sleep(2)  # The broker's connection stands before the first visitor comes.
        decided = np.array([visit()[0] for _ in range(VISITORS)])
        eventually(lambda: min(len(server.requests), len(messages)) >= VISITORS)
        for what, arrivals in (
            ("webhook", [request.at for request in server.requests]),
            ("MQTT over TLS", [message.timestamp for message in messages]),
        ):
            delays = 1000 * (np.array(arrivals) - decided)
            yield Figure(f"decision to {what}, median", np.median(delays), "ms", at_most=100)
            yield Figure(f"the same, longest of {VISITORS}", delays.max(), "ms", at_most=100)
        yield waits("with both receivers")
        server.answer = server.hang
        yield waits("while the webhook never answers")
        began = time.monotonic()
        desk.close()
        yield Figure("closing the desk then", time.monotonic() - began, "s", at_most=1)
