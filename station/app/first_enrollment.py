"""Enrolling where there is no gallery yet, so that a failure leaves no empty gallery behind."""

from station.app.consent import in_absence
from station.app.desk import Desk
from station.app.enrollment import Enrolled, Enrollment
from station.app.inputs import Inputs
from station.app.storage import Where, open_gallery
from station.core.progress import silent
from station.engine.search import Engine
from station.gallery.names import Details


def enroll_first(
    empty: Desk,
    where: Where,
    name: str,
    inputs: Inputs,
    *,
    irises: Inputs,
    reference: str,
    consent: bool,
    new: bool,
    confirm: bool,
) -> Enrolled:
    """As `Desk.enroll`, but the gallery is created only once the inputs have proved good.

    Args:
        empty: A temporary desk, whose recognizers check the inputs.
        where: Where the gallery is to be, or None for the user's own.
    """
    Details.clean(name, reference, "")
    given = in_absence(empty.settings, held_by_operator=consent)
    review = empty.enrollment().review_inputs(
        inputs, irises, person=None, consent=given, confirm=confirm, progress=silent
    )
    with open_gallery(where, create=True) as gallery:
        steps = Enrollment(Engine(gallery, empty.models.method))
        if gallery.revision():  # Another program has created it meanwhile.
            review = steps.with_lookalike(review)
        return steps.save_new(name, review, given, reference=reference, new=new)
