"""The periods that a person can be kept for, as a menu offers them."""

RETENTIONS = {
    1: "1 day",
    7: "1 week",
    30: "30 days",
    90: "90 days",
    365: "1 year",
    1096: "3 years",
    0: "Until removed",
}


def retention_options(current: int) -> list[tuple[str, int]]:
    """Each period's words and days, with the `current` one even if it is not a usual one."""
    options = RETENTIONS | {current: RETENTIONS.get(current, f"{current} days")}
    return [(text, days) for days, text in options.items()]
