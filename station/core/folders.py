"""Where the station keeps things. `STATION_HOME` moves all of them into one folder."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs


def gallery_folder() -> Path:
    return _folder("gallery", platformdirs.user_data_path)


def models_folder() -> Path:
    named = os.environ.get("STATION_MODELS")
    return Path(named) if named else _folder("models", platformdirs.user_data_path)


def backlog_folder() -> Path:
    return _folder("backlog", platformdirs.user_data_path)


def keys_folder() -> Path:
    return _folder("keys", platformdirs.user_config_path)


def settings_folder() -> Path:
    return _folder("settings", platformdirs.user_config_path)


def cache_folder() -> Path:
    return _folder("cache", platformdirs.user_cache_path)


def log_folder() -> Path:
    return _folder("log", platformdirs.user_state_path)


def _folder(name: str, usual: Callable[..., Path]) -> Path:
    return Path(os.environ.get("STATION_HOME") or usual("station", appauthor=False)) / name
