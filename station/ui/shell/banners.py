"""The strips above every page: which mode this is, and what needs the operator's attention."""

from PySide6.QtWidgets import QWidget

from station.ui.context import Context
from station.ui.session import Mode, Session
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XL, XS, S
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import column
from station.ui.widgets.states import Notice
from station.ui.widgets.text import counted

DECLINED = "declined, with digits"
"""Whoever declined the face and voice models before is offered the digit model once."""


def mode_warning(session: Session) -> str:
    """What nobody must overlook of a session that is not the real one."""
    if session.mode is Mode.GUEST:
        return "Guest mode: everyone enrolled now is erased when you leave it or close the station."
    return session.source.notice


class Banners(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._is_expiry_dismissed = False
        is_guest = context.session.mode is Mode.GUEST
        leave = Button(
            "Leave guest mode" if is_guest else "Leave the demo",
            lambda: context.mode_requested.emit(Mode.OWN),
            role="link",
        )
        tone = Tone.WARNING if is_guest else Tone.INFO
        self.mode = Notice(mode_warning(context.session), tone, leave)
        self._download = Button("", context.recognizers.download, role="link")
        self.models = Notice(
            "",
            Tone.INFO,
            self._download,
            Button("Not now", lambda: context.prefer(download=DECLINED), role="link"),
        )
        self.expiry = Notice(
            "",
            Tone.WARNING,
            Button("Review", context.expired_requested.emit, role="link"),
            Button("Later", self._dismiss_expiry, role="link"),
        )
        box = column(self.mode, self.models, self.expiry, gap=XS)
        box.setContentsMargins(XL, S, XL, 0)
        self.setLayout(box)
        for signal in (context.people_changed, context.method_changed, context.preferences_changed):
            signal.connect(self._refresh)

    def _dismiss_expiry(self) -> None:
        self._is_expiry_dismissed = True
        self._refresh()

    def _refresh(self) -> None:
        context = self._context
        offers = (
            context.session.mode is Mode.OWN
            and context.preferences.download != DECLINED
            and context.recognizers.missing_megabytes > 0
            and not context.recognizers.is_busy
        )
        offer = (
            "One more model from huggingface.co checks the digits, so that a recording is refused."
            if context.recognizers.are_installed
            else "Pretrained models from huggingface.co recognize far better and refuse recordings."
        )
        self._download.relabel(f"Download ({context.recognizers.missing_megabytes} MB)")
        self.models.say(offer if offers else "")
        count = 0 if self._is_expiry_dismissed else context.roster.expired
        who = counted(count, "person is", "people are")
        expired = f"{who} past their retention and no longer matched. Erase or renew them."
        self.expiry.say(expired if count else "", Tone.WARNING)
        self.setVisible(any(not notice.isHidden() for notice in self.findChildren(Notice)))
