"""A person's recorded consent: saying what it is, and renewing it."""

from collections.abc import Collection

from PySide6.QtWidgets import QWidget

from station.app.consent import consent_words, give_consent
from station.app.desk import Desk
from station.core.biometrics import Modality
from station.core.phrases import listed
from station.gallery.records import Consent, Person
from station.ui.session.language import system_language
from station.ui.session.records import Records
from station.ui.widgets.controls import Choice
from station.ui.widgets.dialogs import Dialog
from station.ui.widgets.layout import column, field, scrolling
from station.ui.widgets.modality_ticks import ModalityTicks
from station.ui.widgets.options import retention_options
from station.ui.widgets.text import Label, day


def describe(consent: Consent | None) -> str:
    """One line that says whether there is a consent, where it is, and what it covers."""
    if consent is None or not consent.is_given:
        return "No consent recorded."
    covered, when = listed(m for m in Modality if m in consent.modalities), day(consent.given_at)
    if consent.held_by_operator:
        return f"Consent held by the operator, for {covered}. Recorded on {when}."
    return f"Agreed to {covered} on {when}: {consent.text}"


def ask_to_renew(
    parent: QWidget,
    desk: Desk,
    records: Records,
    person: Person,
    former: Consent | None,
    stored: Collection[Modality],
) -> None:
    """Ask for a fresh consent. It starts from the `former` one, and covers what is `stored`."""
    settings = records.settings
    retention = Choice("Keep for", retention_options(settings.retention_days))
    retention.select(settings.retention_days)
    ticks = ModalityTicks()
    ticks.tick(former.modalities if former and former.is_given else (), fixed=stored)

    def renew() -> str | None:
        if not ticks.ticked:
            return "Tick at least one of face, voice and iris."
        consent = give_consent(
            consent_words(settings, system_language()), retention.value, ticks.ticked
        )
        records.change(lambda: desk.people.renew(person, consent), "Renewed.")
        return None

    words = scrolling(column(Label(consent_words(settings, system_language()), wrap=True), None))
    words.setFixedHeight(96)
    hint = "To withdraw one that is stored, delete its samples first." if stored else ""
    Dialog(
        parent,
        f"Renew {person.name}",
        "Ask them to agree again. These words are recorded with the time.",
        words,
        field("They give", ticks, hint),
        *([field("Keep for", retention)] if desk.storage.is_saved else []),
        verb="They agree",
        answer=renew,
    ).open()
