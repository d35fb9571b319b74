"""The review: what will be stored, and who this person may already be enrolled as."""

from station.core import wording
from station.core.biometrics import RATE, Modality
from station.engine.review import Review
from station.ui.pages.enroll.draft import Draft
from station.ui.session.portraits import Portraits
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XL, XS, L, S
from station.ui.widgets.controls import Glyph
from station.ui.widgets.layout import Card, add, clear, column, holder, row
from station.ui.widgets.pictures import Portrait, portrait_of
from station.ui.widgets.states import Notice
from station.ui.widgets.text import Label, counted, day


class Summary(Card):
    """Sums up `draft`. `is_saved` is False where the gallery is only in memory."""

    def __init__(self, portraits: Portraits, draft: Draft, *, is_saved: bool) -> None:
        super().__init__(margin=XL)
        self._portraits, self._draft = portraits, draft
        expiry = draft.applicant.consent.expires_at
        kept = f"Kept until {day(expiry) if expiry else 'removed'}"
        self._portrait, self._enrolled = Portrait(144), Portrait(144)
        self._enrolled_name = Label("", "caption", centred=True)
        self._beside = holder(column(self._enrolled, self._enrolled_name))
        self._amounts = row(gap=XS)
        self.existing, self.doubts, self.skipped = Notice(), Notice(), Notice()
        add(
            self.body,
            None,
            row(None, column(self._portrait, None), self._beside, None, gap=L),
            S,
            Label(draft.applicant.details.name, "title", elide=True, centred=True),
            Label(kept if is_saved else "Nothing is saved", "muted", centred=True),
            S,
            self._amounts,
            L,
            self.existing,
            self.doubts,
            self.skipped,
            None,
        )
        portraits.arrived.connect(self._show_existing)

    def refresh(self) -> None:
        """Show the draft's present review."""
        review = self._draft.review or Review()
        faces = review.best.samples.get(Modality.FACE)
        self._portrait.set_image(portrait_of(faces[0].data) if faces else None)
        clear(self._amounts)
        add(self._amounts, None)
        for modality, amount in _amounts(review).items():
            add(self._amounts, S, Glyph(modality, modality), Label(amount), S)
        if not review.kept and not review.doubts:
            is_checking = self._draft.takes and self._draft.review is None
            nothing = "Checking the takes…" if is_checking else "Add files, or use the camera."
            nothing = "The takes are not checked yet." if self._draft.fault else nothing
            add(self._amounts, Label(nothing, "muted"))
        add(self._amounts, None)
        self._show_existing()
        count = counted(len(review.doubts), "sample")
        doubts = f"The station could not confirm {count}. You are asked about that when you save."
        self.doubts.say(doubts if review.doubts else "", Tone.WARNING)
        refused = [take for take in review.takes if take.problem]
        lines = [f"{take.name}: {wording.clause(take.problem)}." for take in refused[:3]]
        self.skipped.say("\n".join(["Left out:", *lines]) if lines else "", Tone.NEUTRAL)

    def _show_existing(self) -> None:
        people, review = self._draft.existing, self._draft.review
        self._beside.setVisible(len(people) == 1)
        if len(people) != 1:
            several = f"{len(people):,} people have this name already."
            self.existing.say(several if people else "", Tone.WARNING)
            return
        (person,) = people
        self._enrolled.set_image(self._portraits.get(person.id))
        self._enrolled_name.setText(f"On record as ID {person.id}")
        who = f"{person.name} (ID {person.id})"
        if review is not None and review.lookalike:
            words = f"This matches {who}, who is enrolled already."
        else:
            words = f"{who} has this name already, and was not recognized in these takes."
        if person.is_expired():
            words += " Their retention has ended, and adding to them renews it."
        if not person.active:
            words += " They are inactive; People can make them active again."
        self.existing.say(words, Tone.WARNING)


def _amounts(review: Review) -> dict[Modality, str]:
    own = {m: [sample for sample in review.samples if sample.modality is m] for m in Modality}
    seconds = sum(len(sample.data) for sample in own[Modality.VOICE]) / RATE
    amounts = {
        Modality.FACE: counted(len(own[Modality.FACE]), "picture"),
        Modality.VOICE: f"{seconds:.0f} s of voice",
        Modality.IRIS: counted(len(own[Modality.IRIS]), "iris", "irises"),
    }
    return {modality: amount for modality, amount in amounts.items() if own[modality]}
