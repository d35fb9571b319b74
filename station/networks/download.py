"""Fetch the pretrained networks."""

import logging
import os
import re
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from station.core.folders import log_folder
from station.core.progress import Progress, silent
from station.errors import ModelError, StationError
from station.networks.catalogue import MODELS, Model, missing, sha256_of

PATIENCE = 5
"""Seconds to wait for the hub's first answer."""
STAGE = "Downloading the models"

_log = logging.getLogger(__name__)


def download(
    folder: Path,
    *,
    progress: Progress = silent,
    models: Sequence[Model] = MODELS,
    endpoint: str | None = None,
) -> None:
    """Fetch those of `models` that `folder` lacks. A file appears only once its hash is right."""
    wanted = missing(folder, models)
    done, total = 0, sum(model.size for model in wanted)

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(STAGE, min(done, total), total)

    for model in wanted:
        advance(0)
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".download-", dir=folder) as scratch:
            fetched = _fetch(model, Path(scratch), endpoint, advance)
            if (digest := sha256_of(fetched)) != model.sha256:
                size = fetched.stat().st_size
                _log.error("%s arrived as %d bytes with the SHA-256 %s", model.file, size, digest)
                raise ModelError(f"{model.file} arrived damaged, and was not kept. Try again.")
            fetched.replace(folder / model.file)


def _fetch(
    model: Model, scratch: Path, endpoint: str | None, advance: Callable[[int], None]
) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub as hub
    from huggingface_hub import constants
    from huggingface_hub.utils.tqdm import tqdm

    # Plain HTTP in small pieces, so that progress is smooth and Cancel is prompt.
    constants.HF_HUB_DISABLE_XET, constants.DOWNLOAD_CHUNK_SIZE = True, 2**16
    hub.logging.set_verbosity(logging.ERROR)

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            advance(int(n or 0))

    place: dict[str, Any] = {
        "subfolder": model.subfolder,
        "revision": model.revision,
        "endpoint": endpoint,
    }
    try:
        # Asked once, because the download itself would retry an unreachable hub for minutes.
        url = hub.hf_hub_url(model.repository, model.file, **place)
        hub.get_hf_file_metadata(url, token=False, timeout=PATIENCE, endpoint=endpoint)
        path = hub.hf_hub_download(
            model.repository, model.file, local_dir=scratch, token=False, tqdm_class=Bar, **place
        )
    except StationError:
        raise
    except Exception as error:  # The client's errors have no common base.
        _log.error("%s could not be fetched at %s: %s", model.file, model.revision, _causes(error))
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status == 404 and model.revision != "main":
            # A repository's history can be rewritten. The hash still admits only the same file.
            return _fetch(replace(model, revision="main"), scratch, endpoint, advance)
        why = f"it answered {status}" if status else "it is out of reach, or the transfer broke"
        raise ModelError(
            f"{model.file} could not be fetched from huggingface.co: {why}. "
            f"The details are in the log, in {log_folder()}."
        ) from error
    return Path(path)


def _causes(error: Exception) -> str:
    """An error and those behind it, without the password of any address, such as a proxy's."""
    chain = "".join(traceback.format_exception(error, limit=0))
    return re.sub(r"(?<=://)[^/\s]*@", "", chain.strip())
