"""The dialog that sets up a webhook or an MQTT broker."""

from pathlib import Path

from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit, QWidget

from station.app.desk import Desk
from station.app.logs import explain
from station.core.progress import Progress
from station.errors import StationError
from station.gallery.addresses import (
    MQTT,
    WEBHOOK,
    Address,
    checked_address,
    read_certificate,
    with_login,
)
from station.gallery.settings import Settings
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.scale import XS, M
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import Dialog, choose_files, confirm
from station.ui.widgets.layout import column, field, row
from station.ui.widgets.text import Label

TITLES = {WEBHOOK: "webhook", MQTT: "MQTT broker"}
_EXAMPLES = {WEBHOOK: "https://host/path", MQTT: "mqtts://host:8883/station/events"}
_HINTS = {
    WEBHOOK: "With http:// in place of https://, names cross the network unencrypted.",
    MQTT: "It may end in a topic. With mqtt://, names and the password travel unencrypted.",
}


def edit_receiver(parent: QWidget, kind: str, desk: Desk, records: Records, tasks: Tasks) -> None:
    """Open the dialog, once the operator's passphrase is given: it shows what may be secret."""

    def read(progress: Progress) -> Settings:
        desk.guard.require()
        if kind == WEBHOOK:
            desk.events.secret()  # Makes one if there is none.
        return desk.settings

    tasks.run(
        read,
        done=lambda settings: _ReceiverDialog(parent, kind, settings, desk, records, tasks).open(),
        owner=parent,
    )


class _ReceiverDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        kind: str,
        settings: Settings,
        desk: Desk,
        records: Records,
        tasks: Tasks,
    ) -> None:
        url = getattr(settings, kind)
        old = Address.parse(kind, url) if url else None
        address = QLineEdit(with_login(url, "", ""), placeholderText=_EXAMPLES[kind])
        user = QLineEdit(old.user if old else "", placeholderText="If it asks for one")
        password = QLineEdit(old.password if old else "", echoMode=QLineEdit.EchoMode.Password)
        discovery = QCheckBox("Let Home Assistant discover this station")
        discovery.setChecked(settings.home_assistant)
        own, trust = column(), Button("", lambda: self._choose_certificate(), role="link")
        super().__init__(
            parent,
            f"Send events to {'a' if kind == WEBHOOK else 'an'} {TITLES[kind]}",
            "It gets each visitor's name and each correction, and never a picture or a sound.",
            field("Address", address, _HINTS[kind]),
            row((field("User", user), 1), (field("Password", password), 1), gap=M),
            own,
            row(trust, None),
            verb="Save",
            answer=lambda: self._save(address.text(), user.text(), password.text(), discovery),
            width=600,
        )
        self._kind, self._desk, self._records, self._tasks = kind, desk, records, tasks
        self._trust_button = trust
        self._trust(settings.trusted_certificate)
        if kind == WEBHOOK:
            own.addLayout(self._secret_field(settings.webhook_secret))
        else:
            own.addWidget(discovery)
        if url:
            self.buttons.insertWidget(0, Button("Turn off", self._ask_to_turn_off, role="quiet"))
        self.complain("")  # Fits the dialog to what was added.
        address.setFocus()

    def _secret_field(self, secret: str) -> QLayout:
        shown = QLineEdit(secret, readOnly=True)
        shown.setAccessibleName("Signing secret")
        shown.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))

        def copy() -> None:
            QGuiApplication.clipboard().setText(shown.text())
            copier.relabel("Copied")

        def renew() -> None:
            copier.relabel("Copy")
            self._tasks.run(
                lambda progress: self._desk.events.secret(renew=True),
                done=shown.setText,
                failed=self.complain,
                owner=self,
            )

        def ask_to_renew() -> None:
            effect = "The old one stops at once. Events wait until the receiver has the new one."
            confirm(self, "Renew the secret?", effect, verb="Renew", then=renew, danger=True)

        copier = Button("Copy", copy, role="link")
        heading = row(
            Label("Signing secret", "strong"),
            None,
            copier,
            Button("Renew…", ask_to_renew, role="link"),
            gap=M,
        )
        hint = Label("The receiver checks it with any Standard Webhooks library.", "caption")
        return column(heading, shown, hint, gap=XS)

    def _choose_certificate(self) -> None:
        def read(paths: list[Path]) -> None:
            self._tasks.run(
                lambda progress: read_certificate(paths[0]),
                done=self._trust,
                failed=self.complain,
                owner=self,
            )

        if self._certificate:
            self._trust("")
        else:
            title, suffixes = "Choose the certificate", (".crt", ".pem", ".cer")
            choose_files(self, title, read, kind="Certificates", suffixes=suffixes, many=False)

    def _trust(self, certificate: str) -> None:
        self._certificate = certificate
        self._trust_button.relabel(
            "Stop trusting your own certificate" if certificate else "Trust your own certificate…"
        )

    def _save(self, url: str, user: str, password: str, discovery: QCheckBox) -> str | None:
        try:
            if not (url := checked_address(self._kind, url)):
                return "Type an address."
            typed = Address.parse(self._kind, url)
        except StationError as error:
            return explain(error)
        self._configure(
            with_login(url, typed.user or user.strip(), typed.password or password),
            trusted_certificate=self._certificate,
            home_assistant=discovery.isChecked(),
        )
        return None

    def _ask_to_turn_off(self) -> None:
        def turn_off() -> None:
            self._configure("")
            self.accept()

        effect = "Events that still wait for it will never be sent. The history keeps its entries."
        title = f"Turn off the {TITLES[self._kind]}?"
        confirm(self, title, effect, verb="Turn off", then=turn_off, danger=True)

    def _configure(self, url: str, **more: object) -> None:
        desk, changes = self._desk, {self._kind: url, **more}
        self._records.change(lambda: desk.configure(**changes))
