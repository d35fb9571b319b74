"""The last look before saving: what will be kept, and who this may already be."""

from station.core import wording
from station.core.biometrics import RATE, Modality
from station.engine.review import Review
from station.gallery.records import Person
from station.ui.pages.enroll.draft import Draft
from station.ui.panels.people_list import choose_person
from station.ui.session.records import Records
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XL, XS, L, S
from station.ui.widgets.controls import Button, Glyph
from station.ui.widgets.layout import Card, add, clear, row
from station.ui.widgets.pictures import Portrait, portrait_of
from station.ui.widgets.states import Notice
from station.ui.widgets.text import Label, counted, day


class Summary(Card):
    def __init__(self, records: Records, draft: Draft) -> None:
        super().__init__(margin=XL)
        self._records = records
        self._draft = draft
        expiry = draft.applicant.consent.expires_at
        self._portrait = Portrait(144)
        self._amounts = row(gap=XS)
        self.offer = Button("Add to them", self._add_to_existing, role="link")
        self.twin, self.skipped = Notice("", Tone.WARNING, self.offer), Notice()
        add(
            self.body,
            None,
            row(None, self._portrait, None),
            S,
            Label(draft.applicant.details.name, "title", elide=True, centred=True),
            Label(f"Kept until {day(expiry) if expiry else 'removed'}", "muted", centred=True),
            S,
            self._amounts,
            L,
            self.twin,
            self.skipped,
            None,
        )

    @property
    def existing(self) -> list[Person]:
        """Who this may be: a lookalike, or else those of the same name."""
        if (review := self._draft.review) is None or not review.kept:
            return []
        return [review.lookalike] if review.lookalike else self._draft.namesakes

    def refresh(self) -> None:
        review = self._draft.review or Review()
        faces = review.best.samples.get(Modality.FACE)
        self._portrait.set_image(portrait_of(faces[0].data) if faces else None)
        clear(self._amounts)
        add(self._amounts, None)
        for modality, amount in _amounts(review).items():
            add(self._amounts, S, Glyph(modality, modality), Label(amount), S)
        if not review.kept:
            is_checking = self._draft.takes and self._draft.review is None
            nothing = "Checking the takes…" if is_checking else "Add files, or use the camera."
            add(self._amounts, Label(nothing, "muted"))
        add(self._amounts, None)
        self.twin.say(self._warning(review), Tone.WARNING)
        lines = [f"{name}: {wording.clause(why)}." for name, why in review.skipped[:3]]
        self.skipped.say("\n".join(["Left out:", *lines]) if lines else "", Tone.NEUTRAL)

    def _warning(self, review: Review) -> str:
        if twin := review.lookalike:
            return f"This looks or sounds like {twin.name} (#{twin.id}), who is already enrolled."
        if existing := self.existing:
            return f"{counted(len(existing), 'person has', 'people have')} this name already."
        return ""

    def _add_to_existing(self) -> None:
        ids = {person.id for person in self.existing}
        if len(ids) == 1:
            self._draft.save(self.existing[0])
            return
        choose_person(
            self,
            self._records,
            "Add to whom?",
            "Several people have this name.",
            verb="Add",
            then=self._draft.save,
            keep=lambda person: person.id in ids,
        )


def _amounts(review: Review) -> dict[Modality, str]:
    own = {m: [sample for sample in review.samples if sample.modality is m] for m in Modality}
    seconds = sum(len(sample.data) for sample in own[Modality.VOICE]) / RATE
    amounts = {
        Modality.FACE: counted(len(own[Modality.FACE]), "picture"),
        Modality.VOICE: f"{seconds:.0f} s of voice",
        Modality.IRIS: counted(len(own[Modality.IRIS]), "iris", "irises"),
    }
    return {modality: amount for modality, amount in amounts.items() if own[modality]}
