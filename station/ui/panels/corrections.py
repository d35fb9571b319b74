"""The dialogs in which the operator names a person for the history."""

from functools import partial

from PySide6.QtWidgets import QWidget

from station.ui.panels.people_list import choose_person
from station.ui.session.attempts import Attempts
from station.ui.session.records import Records


def ask_who_is_here(parent: QWidget, records: Records, attempts: Attempts) -> None:
    """Check someone in by hand."""
    choose_person(
        parent,
        records,
        "Check in by hand",
        "It counts as an arrival now, and is marked as made on your word.",
        verb="Check in",
        then=attempts.check_in,
        keep=lambda person: person.active,
    )


def ask_who_it_was(parent: QWidget, records: Records, attempts: Attempts, attempt_id: int) -> None:
    """Correct a match to someone else."""
    choose_person(
        parent,
        records,
        "Who was it?",
        "The match is marked as wrong, and counts for this person instead.",
        verb="Correct",
        then=partial(attempts.correct, attempt_id),
    )
