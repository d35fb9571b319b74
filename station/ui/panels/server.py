"""The dialog that connects this computer to a gallery on a server."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from station.app import storage
from station.app.storage import Storage
from station.core.progress import Progress
from station.errors import GalleryError, KeyMissingError, LockedError, MovedError, NoGalleryError
from station.gallery.location import Server
from station.ui.tasks import Tasks
from station.ui.widgets.dialogs import Dialog
from station.ui.widgets.layout import field, holder

_ABOUT = (
    "Desks share one gallery through a PostgreSQL database, which gets nothing readable of anyone. "
    "If it holds a gallery, this desk joins it."
)


class ServerDialog(Dialog):
    """Asks for a server's address, and for the recovery key if that turns out to be needed.

    Args:
        parent: Any widget of the window.
        tasks: Runs the connecting.
        own: The gallery that is open, if any, whose operator must agree.
        joined: Called once this computer uses the server's gallery.
        vacant: Called in its place with a server that holds no gallery. Without it that is refused.
    """

    def __init__(
        self,
        parent: QWidget,
        tasks: Tasks,
        own: Storage | None,
        joined: Callable[[], object],
        vacant: Callable[[Server], object] | None = None,
    ) -> None:
        self.address = QLineEdit(placeholderText="postgresql://station@server.example/station")
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.key = QLineEdit(placeholderText="ABCD-EFGH-…")
        hint = "To join, type the key that Settings shows at another desk."
        self._key_field = holder(field("Recovery key", self.key, hint))
        self._key_field.hide()
        super().__init__(
            parent,
            "Use a server",
            f"{_ABOUT} If it is empty, you can move this gallery there." if vacant else _ABOUT,
            field("Address", self.address),
            field("Password", self.password, "It is kept encrypted. If empty, .pgpass is used."),
            self._key_field,
            verb="Connect",
            width=520,
        )
        self._tasks, self._own, self._joined, self._vacant = tasks, own, joined, vacant
        self.address.setText(str(own.server or "") if own else "")
        self.address.textEdited.connect(self._hide_password)
        self.address.setFocus()

    def submit(self) -> None:
        if self.main.isEnabled():
            self._show_busy(True)
            typed = (self.address.text(), self.password.text(), self.key.text())
            self._tasks.run(
                partial(self._connect, *typed),
                done=lambda then: then(),
                failed=self.complain,
                ended=partial(self._show_busy, False),
                owner=self,
            )

    def _connect(self, address: str, password: str, key: str, _: Progress) -> Callable[[], object]:
        """Off the GUI thread. It returns what the GUI thread is to do next."""
        server = Server.parse(address).with_password(password)
        try:
            (self._own or storage).connect(server, recovery_key=lambda: key)
        except KeyMissingError:
            return self._ask_for_key
        except (NoGalleryError, MovedError):
            if self._vacant is None:
                raise
            return partial(self._finish, partial(self._vacant, server))
        except LockedError as error:
            if self._own is None:  # No session is open, so nothing would ask for the passphrase.
                raise GalleryError(f"{error} Use “station connect”.") from error
            raise
        return partial(self._finish, self._joined)

    def _finish(self, then: Callable[[], object]) -> None:
        self.accept()
        then()

    def _ask_for_key(self) -> None:
        self._key_field.show()
        self.key.setFocus()
        self.complain("")

    def _show_busy(self, is_busy: bool) -> None:
        self.main.setEnabled(not is_busy)
        self.main.relabel("Connecting…" if is_busy else "Connect")

    def _hide_password(self, text: str) -> None:
        """A password that is pasted with the address goes to the field that hides it."""
        with suppress(GalleryError):
            if (server := Server.parse(text)).password:
                self.password.setText(server.password)
                self.address.setText(server.shown)
