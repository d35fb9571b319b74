"""`station kiosk`."""

from typing import Any

import click
from click.core import ParameterSource

from station.app.kiosk_plan import GUEST_MINUTES, MOST_MINUTES, KioskPlan
from station.cli.window import open_window, window_options
from station.core.languages import LANGUAGES


@click.command()
@click.option("--guests", is_flag=True, help="Let visitors enroll themselves, in guest mode.")
@click.option(
    "--minutes",
    type=click.IntRange(1, MOST_MINUTES),
    default=GUEST_MINUTES,
    show_default=True,
    help="How long a guest is kept.",
)
@click.option("--no-digits", is_flag=True, help="Let guests say the digits in any language.")
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="[default: the system's]")
@window_options
@click.pass_context
def kiosk(
    context: click.Context,
    /,
    guests: bool,
    minutes: int,
    no_digits: bool,
    language: str | None,
    **options: Any,
) -> None:
    """Open the full-screen view for visitors.

    With --guests your own gallery is not opened, and nothing is saved.
    """
    has_minutes = context.get_parameter_source("minutes") is not ParameterSource.DEFAULT
    if (has_minutes or no_digits) and not guests:
        raise click.UsageError("--minutes and --no-digits need --guests.")
    open_window(**options, kiosk=KioskPlan(guests, language, minutes, not no_digits))
