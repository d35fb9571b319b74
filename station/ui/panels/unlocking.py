"""The dialog that asks for the operator's passphrase."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from station.app.guard import Guard
from station.errors import LockedError
from station.ui.widgets.dialogs import Dialog, ask_passphrase


def ask_to_unlock(
    parent: QWidget,
    guard: Guard,
    then: Callable[[], object],
    *,
    title: str = "Operator's passphrase",
    verb: str = "Unlock",
    advice: str = "",
) -> Dialog:
    """Ask until the passphrase is right, and call `then`. On Cancel nothing is called."""

    def unlock(typed: str) -> str | None:
        try:
            guard.unlock(typed)
        except LockedError as error:
            return str(error)
        return None

    text = f"This is for the operator. {advice}".strip()
    dialog = ask_passphrase(parent, title, text, verb=verb, then=unlock)
    dialog.accepted.connect(then)
    return dialog
