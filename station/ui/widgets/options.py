"""The methods, target FPIRs and retention periods, as the menus offer them."""

METHODS = {
    "standard": "Standard: the best that is installed",
    "alam2014": "Alam 2014: face and voice, rank fusion",
    "agrawal2007": "Agrawal 2007: two-level score fusion",
}
TARGETS = {0.05: "Lenient", 0.01: "Balanced", 0.001: "Strict", 0.0001: "Very strict"}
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
