"""The strips above every page: which mode this is, and what needs the operator's attention."""

from PySide6.QtWidgets import QWidget

from station.app.models import WITHOUT_MODELS
from station.ui.session.feed import Feed
from station.ui.session.launch import Mode
from station.ui.session.navigation import Navigation
from station.ui.session.preferences import PreferencesModel
from station.ui.session.recognizers import Recognizers
from station.ui.session.records import Records
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XL, XS, S
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import column
from station.ui.widgets.states import Notice
from station.ui.widgets.text import counted

DECLINED = "declined, with digits"
"""Whoever declined the face and voice models before is offered the digit model once."""


class Banners(QWidget):
    """Shows the mode, an outage, the offer of the models and the count of expired people."""

    def __init__(
        self,
        mode: Mode,
        records: Records,
        recognizers: Recognizers,
        feed: Feed,
        preferences: PreferencesModel,
        navigation: Navigation,
    ) -> None:
        super().__init__()
        self._mode, self._records, self._recognizers = mode, records, recognizers
        self._preferences = preferences
        self._is_expiry_dismissed = False
        is_guest = mode is Mode.GUEST
        leave = Button(
            "Leave guest mode" if is_guest else "Leave the demo",
            lambda: navigation.mode_requested.emit(Mode.OWN),
            role="link",
        )
        tone = Tone.WARNING if is_guest else Tone.INFO
        self.mode = Notice(feed.source.notice, tone, leave)
        self._download = Button("", recognizers.download, icon="download", role="primary")
        self.models = Notice(
            "",
            Tone.INFO,
            self._download,
            Button("Not now", lambda: preferences.change(download=DECLINED), role="link"),
        )
        self.expiry = Notice(
            "",
            Tone.WARNING,
            Button("Review", navigation.expired_requested.emit, role="link"),
            Button("Later", self._dismiss_expiry, role="link"),
        )
        self.outage = Notice()
        box = column(self.mode, self.outage, self.models, self.expiry, gap=XS)
        box.setContentsMargins(XL, S, XL, 0)
        self.setLayout(box)
        changes = (records.people_changed, records.outage_changed, recognizers.changed)
        for signal in (*changes, preferences.changed):
            signal.connect(self._refresh)

    def _dismiss_expiry(self) -> None:
        self._is_expiry_dismissed = True
        self._refresh()

    def _refresh(self) -> None:
        outage = self._records.outage
        tone = Tone.WARNING if outage and outage.is_naming else Tone.BAD
        self.outage.say(outage.describe() if outage else "", tone)
        offers = (
            self._mode is Mode.OWN
            and self._preferences.current.download != DECLINED
            and self._recognizers.megabytes_missing > 0
            and not self._recognizers.is_busy
        )
        offer = (
            "One more model from huggingface.co checks the digits, so that a recording is refused."
            if self._recognizers.are_installed
            else f"First download the models, once, from huggingface.co. {WITHOUT_MODELS} "
            "A video of an enrolled person can also pass for them."
        )
        self._download.relabel(f"Download ({self._recognizers.megabytes_missing} MB)")
        self.models.say(offer if offers else "", Tone.WARNING)
        count = 0 if self._is_expiry_dismissed else self._records.roster.expired
        who = counted(count, "person is", "people are")
        expired = f"{who} past their retention and no longer matched. Erase or renew them."
        self.expiry.say(expired if count else "", Tone.WARNING)
        self.setVisible(any(not notice.isHidden() for notice in self.findChildren(Notice)))
