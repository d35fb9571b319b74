"""`station events`: how the receivers are doing, a test, and the webhook's secret."""

from typing import Any

import click

from station.cli.common import ERROR, open_desk, say, shared_options, show


@click.command()
@click.option("--test", is_flag=True, help="Send each receiver a test event first.")
@click.option("--secret", is_flag=True, help="Print the secret that signs webhooks.")
@click.option("--renew-secret", is_flag=True, help="Replace that secret, and print the new one.")
@shared_options
def events(test: bool, secret: bool, renew_secret: bool, as_json: bool, **where: Any) -> None:
    """Show the last delivery or failure of each receiver.

    Set one up with `station settings webhook=URL` or `station settings mqtt=URL`.
    """
    from station.app.events.transport import DeliveryError

    if test and (secret or renew_secret):
        raise click.UsageError("Give the receiver its secret first, and then send a test.")
    with open_desk(**where, create=secret or renew_secret) as desk:
        if secret or renew_secret:
            text = desk.events.secret(renew=renew_secret)
            show(text, {"secret": text}, as_json=as_json)
            return
        kinds = list(desk.events.statuses())
        has_failed = test and not kinds
        for kind in kinds if test else ():
            try:
                desk.events.send_test(kind)
            except DeliveryError:
                has_failed = True
        for kind, status in desk.events.statuses().items():
            line = f"{kind} at {status.place}: {status.describe()}"
            show(line, {"receiver": kind} | status.to_dict(), as_json=as_json)
    if not kinds:
        say("No receiver is set up. `station events --help` says how to add one.")
    if has_failed:
        raise click.exceptions.Exit(ERROR)
