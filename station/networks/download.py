"""Fetch the pretrained networks. This is the only code that opens a network connection."""

import logging
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from station.core.progress import Progress, silent
from station.errors import ModelError, StationError
from station.networks.catalogue import MODELS, Model, missing, sha256_of

PATIENCE = 5
"""Seconds to wait for the hub's first answer."""
STAGE = "Downloading the models"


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
            if sha256_of(fetched) != model.sha256:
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
        status = getattr(getattr(error, "response", None), "status_code", None)
        why = f"it answered {status}" if status else "it is out of reach, or the transfer broke"
        raise ModelError(
            f"{model.file} could not be fetched from huggingface.co: {why}."
        ) from error
    return Path(path)
