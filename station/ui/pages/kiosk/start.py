"""What the operator is asked before a kiosk starts."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from station.app.guard import Guard, hash_passphrase
from station.app.kiosk_plan import MOST_MINUTES, KioskPlan
from station.core.languages import preferred
from station.core.phrases import listed
from station.live.source import DigitStatus
from station.ui.session.language import legible_languages, scripts_without_font, system_language
from station.ui.theme.scale import XS
from station.ui.widgets.controls import Choice
from station.ui.widgets.dialogs import Dialog, ask_passphrase
from station.ui.widgets.layout import column, field, holder
from station.ui.widgets.text import Label

_PLAIN = "Start the kiosk", "The screen will show visitors their own result and nothing else."
_GUESTS = "Start the guest kiosk", "Visitors enroll themselves, in a gallery that is never saved."


def ask_to_start(
    parent: QWidget,
    plan: KioskPlan,
    passphrase_hash: str,
    digits: DigitStatus,
    then: Callable[[KioskPlan, Guard], object],
) -> None:
    """Let the operator amend a plan, and call `then` with it and the lock for the kiosk.

    Args:
        parent: The window.
        plan: What is proposed.
        passphrase_hash: The operator's. Without one, a passphrase is chosen for this once.
        digits: Whether a walk-up checks the digits now.
        then: Not called on Cancel.
    """
    usual = preferred([plan.language or "", system_language().code], legible_languages())
    if passphrase_hash and not plan.guests and plan.language in (None, usual.code):
        then(replace(plan, language=usual.code), Guard(lambda: passphrase_hash))
        return
    form = _Form(replace(plan, language=usual.code), digits)
    title, text = _GUESTS if plan.guests else _PLAIN

    def start(stored: str) -> None:
        then(form.plan, Guard(lambda: stored))

    if passphrase_hash:
        text += " To come back, press Esc and type your passphrase."
        Dialog(
            parent, title, text, form, verb="Start", answer=lambda: start(passphrase_hash)
        ).open()
    else:
        text += " To come back, press Esc and type this passphrase."
        ask_passphrase(
            parent,
            title,
            text,
            form,
            verb="Start",
            then=lambda typed: start(hash_passphrase(typed)),
            new=True,
        )


class _Form(QWidget):
    """The choices that apply to a plan's kind of kiosk."""

    def __init__(self, plan: KioskPlan, digits: DigitStatus) -> None:
        super().__init__()
        self._proposed = plan
        self._language = Choice("", [(one.name, one.code) for one in legible_languages()])
        self._language.select(plan.language)
        self._minutes = QSpinBox(minimum=1, maximum=MOST_MINUTES, value=plan.minutes, suffix=" min")
        self._digits = QCheckBox("Check the spoken digits")
        self._digits.setChecked(plan.check_digits and digits is DigitStatus.IN_FORCE)
        self._digits.setEnabled(digits is DigitStatus.IN_FORCE)
        note = Label(_DIGIT_NOTES.get(digits, ""), "caption", wrap=True)
        for_guests = holder(
            column(field("Erase each guest after", self._minutes), XS, self._digits, note, gap=XS)
        )
        self.setLayout(column(field("Language", self._language, _language_note()), for_guests))
        for_guests.setVisible(plan.guests)

    @property
    def plan(self) -> KioskPlan:
        return replace(
            self._proposed,
            language=self._language.value,
            minutes=self._minutes.value(),
            check_digits=self._digits.isChecked(),
        )


_DIGIT_NOTES = {
    DigitStatus.IN_FORCE: "They must then be said in English, and the prompt says so. "
    "Without the check, a video of a guest can pass for them.",
    DigitStatus.NO_MODEL: "They are not checked, as the digit model has not been downloaded.",
    DigitStatus.TURNED_OFF: "They are not checked, as that is turned off in Settings.",
}


def _language_note() -> str:
    if not (lacking := scripts_without_font()):
        return "Visitors can switch to another."
    return (
        f"This computer has no font for {listed(lacking)}, so visitors cannot choose that. "
        "Install the Noto fonts (on Debian and Ubuntu, fonts-noto-core and fonts-noto-cjk)."
    )
