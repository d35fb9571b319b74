"""Attempts that are kept on this computer until the gallery's server has them."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self
from uuid import uuid4

from station.app.preferences import desk_name
from station.engine.result import Result
from station.errors import GalleryError
from station.gallery.attempts import encode_reason
from station.gallery.files import replacing
from station.gallery.records import Source
from station.gallery.sealing import Cipher

_SUFFIX = ".attempt"


@dataclass(frozen=True)
class NewAttempt:
    """An attempt that is not in the history yet. Its fields are those of `Attempt`."""

    decision: str
    source: str
    person_id: int | None
    reason: str = ""
    """From `encode_reason`."""
    method: str = ""
    score: float | None = None
    live: bool | None = None
    digits: bool | None = None
    receivers: dict[str, str] = field(default_factory=dict, repr=False)
    """The addresses that its program had named for events, in place of the settings."""
    desk: str = field(default_factory=desk_name)
    at: float = field(default_factory=lambda: time.time())
    uuid: str = field(default_factory=lambda: uuid4().hex)
    """The history takes each UUID once, so an attempt may safely be offered again."""

    @classmethod
    def of(cls, result: Result, source: Source, receivers: dict[str, str]) -> Self:
        """The attempt that gave `result` just now."""
        return cls(
            decision=result.decision,
            source=source,
            person_id=int(result.subject.id) if result.subject else None,
            reason=encode_reason(result.reason),
            method=result.ranking.method.name,
            score=float(result.candidates[0].score) if result.candidates else None,
            live=None if result.live is None else bool(result.live),
            digits=None if result.digits is None else bool(result.digits),
            receivers=receivers,
        )


class Backlog:
    """A file for each attempt, sealed with `cipher`. Several programs may share the `folder`."""

    def __init__(self, folder: Path, cipher: Cipher) -> None:
        self._folder, self._cipher = folder, cipher

    def __len__(self) -> int:
        return len(self._files())

    def add(self, attempt: NewAttempt) -> None:
        """Keep an attempt. It is on the disk when this returns."""
        path = self._folder / f"{attempt.at:018.6f}-{attempt.uuid}{_SUFFIX}"
        with suppress(OSError):  # `replacing` says what is wrong with the folder.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(self._cipher.seal(json.dumps(asdict(attempt)).encode(), path.name))

    def deliver(self, store: Callable[[NewAttempt], object], seconds: float) -> int:
        """Give attempts to `store`, oldest first, for about `seconds`. Returns how many remain.

        Each is deleted only once it is stored, so after a kill `store` may get one a second time.
        """
        files, deadline = self._files(), time.monotonic() + seconds
        for done, path in enumerate(files):
            if time.monotonic() > deadline:
                return len(files) - done
            with suppress(FileNotFoundError):  # Another program has delivered it.
                store(self._read(path))
                path.unlink()
        return 0

    def _read(self, path: Path) -> NewAttempt:
        try:
            return NewAttempt(**json.loads(self._cipher.unseal(path.read_bytes(), path.name)))
        except GalleryError as error:
            aside = path.replace(path.with_suffix(".damaged"))
            raise GalleryError(f"{aside} is damaged, and was set aside.") from error

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob(f"*{_SUFFIX}"))
