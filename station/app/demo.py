"""Fill a throwaway desk with the demo's regular visitors."""

from collections.abc import Sequence
from contextlib import suppress

from station.app.desk import Desk
from station.core.parallel import in_parallel
from station.core.progress import Progress, silent
from station.demo.script import Role
from station.engine.enrollment import check_enrollment
from station.engine.review import Review
from station.errors import MediaError


def enroll_regulars(desk: Desk, roles: Sequence[Role], progress: Progress = silent) -> None:
    """Enroll each of `roles` with all of their takes that can be used."""
    enrollment, method = desk.enrollment(), desk.models.method

    def prepare(role: Role) -> Review:
        takes = []
        for make in role.takes:
            with suppress(MediaError):  # One bad file is no reason to call off the demo.
                takes.append(method.acquire(make(), enrolling=True))
        return check_enrollment(method, takes)

    progress("Enrolling", 0, len(roles))
    for done, (role, review) in enumerate(zip(roles, in_parallel(prepare, roles), strict=True), 1):
        if review.kept:
            enrollment.save_new(role.name, review, new=True)
        progress("Enrolling", done, len(roles))
