"""The decision: who, why, how surely, and what the operator can do about it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage

from station.core import wording
from station.core.biometrics import Modality
from station.engine.result import Decision, Result
from station.gallery.records import Person
from station.ui.pages.identify.shown import Shown
from station.ui.panels.confidence import ConfidenceBars
from station.ui.session.navigation import Navigation
from station.ui.session.recognizers import Recognizers
from station.ui.session.records import Records
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XS, L
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import Card, add, column, row
from station.ui.widgets.outcomes import DISPUTED, OUTCOMES, Outcome
from station.ui.widgets.pictures import Portrait, portrait_of
from station.ui.widgets.text import Badge, Label, plain_tip, set_tone

_HEADLINES = {
    Decision.UNKNOWN: "Not recognized",
    Decision.CONFLICT: "The evidence disagrees",
    Decision.RETRY: "Try again",
}


class DecisionCard(Card):
    """Shows one decision. Its signals are the operator's corrections, which the page records."""

    disputed = Signal()
    undone = Signal()
    correction_requested = Signal()

    def __init__(self, records: Records, recognizers: Recognizers, navigation: Navigation) -> None:
        super().__init__(gap=XS)
        self._records, self._recognizers, self._navigation = records, recognizers, navigation
        self._shown = Shown()
        self._visitor: QImage | None = None
        self._portrait = Portrait(72)
        self.headline, self.badge = Label("", "title", elide=True), Badge()
        self.reason = Label("", "muted", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reason.setFixedHeight(36)
        self._when = Label("", "caption")
        self.dispute = Button("Not this person", self.disputed.emit, role="link")
        self.undo = Button("Undo", self.undone.emit, role="link")
        self.correct = Button("Someone else…", self.correction_requested.emit, role="link")
        self.enroll = Button("Enroll", self._enroll, icon="enroll", role="link")
        self.lab = Button("Why?", self._explain, icon="lab", role="link", tip="Open in the lab")
        self.bars = ConfidenceBars()
        actions = self.dispute, self.undo, self.correct, self.enroll, self.lab
        top = row(self.badge, self._when, None, *actions, gap=XS)
        top.addStrut(24)
        words = column(top, self.headline, self.reason, gap=2)
        add(self.body, row(column(self._portrait, None), (words, 1), gap=L), self.bars)
        records.portraits.arrived.connect(self._show_portrait)

    def show_state(self, shown: Shown, claimed: Person | None) -> None:
        """Describe `shown`. `claimed` is the person who is being verified, or None in a search."""
        self._shown, decided = shown, shown.decided
        outcome, headline, reason = self._words(shown, claimed)
        self.badge.setText(outcome.word)
        set_tone(self.badge, outcome.tone)
        self.headline.setText(headline)
        self.reason.setText(reason)
        self.reason.setToolTip(plain_tip(reason))
        self._when.setText("last visitor" if shown.has_left and not shown.is_disputed else "")
        is_unknown = bool(decided and decided.decision is Decision.UNKNOWN)
        is_stranger = is_unknown or (shown.is_disputed and shown.correction is None)
        self.dispute.setVisible(self._subject is not None and shown.attempt_id is not None)
        self.undo.setVisible(shown.is_disputed)
        self.correct.setVisible(shown.is_disputed)
        self.enroll.setVisible(not self._records.people or (is_stranger and claimed is None))
        self.lab.setVisible(bool(decided and decided.candidates))
        modalities = self._recognizers.method.modalities
        self.bars.show_result(shown.result, modalities, is_final=decided is not None)
        faces = decided.presentation.samples.get(Modality.FACE) if decided else None
        self._visitor = portrait_of(faces[0].data) if faces else None
        self._show_portrait()

    @property
    def _subject(self) -> Person | None:
        decided = self._shown.decided
        return decided.subject if decided and not self._shown.is_disputed else None

    def _words(self, shown: Shown, claimed: Person | None) -> tuple[Outcome, str, str]:
        if shown.correction is not None:
            corrected = Outcome("Corrected", "", Tone.INFO)
            return (
                corrected,
                shown.correction.name,
                "The history counts it for this person instead.",
            )
        if shown.is_disputed:
            return DISPUTED, "Not this person", "The history marks this match as wrong."
        if (result := shown.decided) is not None:
            outcome = OUTCOMES[result.decision]
            if (person := result.subject) is not None:
                grounds = wording.sentence(result.reason) or _grounds(result, person)
                if shown.is_walk_up and result.presentation.digits is None:
                    grounds += " The digits were not checked."
                return outcome, person.name, grounds
            is_refused = claimed is not None and result.decision is Decision.UNKNOWN
            return (
                outcome,
                "Not verified" if is_refused else _HEADLINES[result.decision],
                wording.sentence(result.reason),
            )
        if shown.is_listening:
            advice = "The decision comes as soon as they have said the digits."
            return Outcome("Listening", "", Tone.INFO), "Someone is here", advice
        waiting = Outcome("Waiting", "", Tone.NEUTRAL)
        if not self._records.people:
            return waiting, "Nobody is enrolled yet", "Enroll someone first, or watch the demo."
        who = f"Ask {claimed.name}" if claimed else "Ask them"
        advice = f"{who} to look at the camera and say the digits, or drop files on this window."
        return waiting, "Ready for a visitor", advice

    def _show_portrait(self) -> None:
        """The enrolled picture for a match, so that the operator can compare; else the visitor."""
        subject = self._subject
        self._portrait.set_image(
            self._records.portraits.get(subject.id) if subject else self._visitor
        )

    def _enroll(self) -> None:
        self._navigation.enrollment_requested.emit(list(self._shown.paths))

    def _explain(self) -> None:
        self._navigation.lab_requested.emit(self._shown.result)


def _grounds(result: Result, person: Person) -> str:
    *others, last = result.candidates[0].modalities
    modalities = f"{', '.join(others)} and {last}" if others else last
    live = ", seen live" if result.presentation.live else ""
    live += ", digits said" if result.presentation.digits else ""
    reference = f", reference {person.reference}" if person.reference else ""
    return f"Recognized by {modalities}{live}. ID {person.id}{reference}."
