"""Builds a kiosk from the parts of the session that it uses."""

from station.app.guard import Guard
from station.app.guests import GuestDesk
from station.app.kiosk_plan import KioskPlan
from station.app.self_service import SelfService
from station.core.languages import LANGUAGES
from station.ui.pages.kiosk.panels import GuestPanel, Panel, WalkUpPanel
from station.ui.pages.kiosk.window import Kiosk
from station.ui.session.session import Session


def build_kiosk(session: Session, plan: KioskPlan, guard: Guard) -> Kiosk:
    """The kiosk that `plan` asks for, locked by `guard`. One for guests needs guest mode."""
    if plan.language:
        session.language.choose(LANGUAGES[plan.language])
    source, desk = session.feed.source, session.desk
    panel: Panel
    if plan.guests:
        assert isinstance(desk, GuestDesk)
        service = SelfService(desk, source, minutes=plan.minutes, check_digits=plan.check_digits)
        panel = GuestPanel(session.results, service)
    else:
        panel = WalkUpPanel(session.results, session.walk_ups)

    def notice() -> str:
        if session.records.outage:  # Its own sentence would show visitors the server's address.
            return "The gallery's server is out of reach."
        return "" if plan.guests else source.notice

    return Kiosk(panel, session.feed, session.language, session.tasks, guard, notice)
