"""Each rule's formula, in symbols and with one candidate's numbers filled in."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from station.core.biometrics import Modality
from station.engine.result import Ranking
from station.fusion.ranks import Ballot, Rule, fuse
from station.lab.orders import OrderName

Term = tuple[str, str | None]
"""A piece of a formula, and the colour of the modality or system that its number comes from."""

_WORDS: dict[Rule, tuple[str, str]] = {
    Rule.HIGHEST: (
        "min r",
        "The best rank r in any modality counts, so every modality's leader ties.",
    ),
    Rule.MODIFIED_HIGHEST: (
        "min r + Σr / K",
        "The sum of the ranks r breaks the ties of the best.",
    ),
    Rule.CONFIDENCE_HIGHEST: (
        "min r + Σ(C × r) / Σr",
        "A tie goes to whoever ranks well in the modality with the higher confidence C.",
    ),
    Rule.BORDA: ("Σr", "Every rank r counts the same, even a ruined modality's."),
    Rule.NANSON: ("Σr − max r", "Each person is spared their worst rank r, if they have several."),
    Rule.QUALITY_BORDA: (
        "Σ(Q × r)",
        "Each rank r is weighted by Q, the lower of the probe's quality and the template's.",
    ),
    Rule.PREDICTOR_BORDA: (
        "Σ(w × r)",
        "Each rank r is weighted by w, its modality's rank-1 rate in development.",
    ),
    Rule.CONFIDENCE_BORDA: (
        "Σ(C × r)",
        "Each rank r is weighted by C, its modality's confidence on this very probe.",
    ),
    Rule.LOGISTIC: ("Σ(w × r)", "Each rank r is weighted by w, which was fitted in development."),
}


@dataclass(frozen=True)
class Formula:
    """A rule in symbols, with one candidate's numbers, and in words."""

    symbols: str
    filled: Sequence[Term]
    value: float
    meaning: str


def formula(ranking: Ranking, rule: OrderName, row: int) -> Formula:
    """Work through a rule for one candidate. The value is the engine's own.

    Args:
        ranking: The search to explain.
        rule: A rank rule, or None for the SVM.
        row: The candidate's row in the ranking.
    """
    if rule is None:
        return _of_svm(ranking, row)
    return rule_formula(ranking.ballot, list(ranking.readings), Rule(rule), row)


def rule_formula(ballot: Ballot, colours: Sequence[str], rule: Rule, row: int) -> Formula:
    """The formula of a rank rule for one person.

    Args:
        ballot: The ranks and weights.
        colours: The colour of each of the ballot's rows.
        rule: The rule to work out.
        row: The person's place in the ballot's arrays.
    """
    symbols, meaning = _WORDS[rule]
    filled, value = _filled(ballot, colours, rule, row), float(fuse(rule, ballot)[row])
    return Formula(f"R = {symbols}", filled, value, f"{meaning} Lower wins.")


def number(value: float, digits: int = 3) -> str:
    """`value` to at most `digits` decimals, with a typographic minus sign. NaN is a dash."""
    if math.isnan(value):
        return "–"
    return f"{round(value, digits) + 0.0:.10g}".replace("-", "−")


def _filled(ballot: Ballot, colours: Sequence[str], rule: Rule, row: int) -> list[Term]:
    ranks = list(zip(map(number, ballot.ranks[:, row].tolist()), colours, strict=True))
    least, most = (_listed(ranks, ", ", f"{name}(", ")") for name in ("min", "max"))
    total, bracketed = _listed(ranks, " + "), _listed(ranks, " + ", "(", ")")

    def weighted(weights: Iterable[float], *brackets: str) -> list[Term]:
        pairs = zip(weights, ranks, strict=True)
        return _listed([(f"{number(w)} × {r}", m) for w, (r, m) in pairs], " + ", *brackets)

    plus, over = (" + ", None), (" / ", None)
    match rule:
        case Rule.HIGHEST:
            return least
        case Rule.MODIFIED_HIGHEST:
            return [*least, plus, *bracketed, over, (str(ballot.perturbation), None)]
        case Rule.CONFIDENCE_HIGHEST:
            return [*least, plus, *weighted(ballot.confidence, "(", ")"), over, *bracketed]
        case Rule.BORDA:
            return total
        case Rule.NANSON:
            return [*total, (" − ", None), *most] if len(ranks) > 1 else total
        case Rule.QUALITY_BORDA:
            return weighted(ballot.quality[:, row])
        case Rule.PREDICTOR_BORDA:
            return weighted(ballot.accuracy)
        case Rule.CONFIDENCE_BORDA:
            return weighted(ballot.confidence)
        case Rule.LOGISTIC:
            return weighted(ballot.logistic)


def _of_svm(ranking: Ranking, row: int) -> Formula:
    boundary, svm = ranking.boundary, ranking.boundary.svm
    point = dict(zip(Modality, boundary.filled(ranking.points[row]).tolist(), strict=True))
    shown = {m: number(x, 2) for m, x in point.items() if m in ranking.readings or x}
    meaning = (
        f"x is each modality's {boundary.unit}. "
        f"Higher wins, and a match needs {number(boundary.threshold)}."
    )
    value = float(ranking.scores[row])
    if svm.degree > 1:
        opening = f"Σ a ({number(svm.gamma, 4)} v · ("
        closing = f") + {number(svm.r)})^{svm.degree}{_signed(svm.intercept)}"
        filled = _listed([(x, m) for m, x in shown.items()], ", ", opening, closing)
        vectors = f"The sum runs over {len(svm.weights):,} support vectors v. "
        return Formula("f = Σ a (γ v · x + r)^d + b", filled, value, vectors + meaning)
    slopes = dict(zip(Modality, svm.gamma * svm.weights @ svm.support_vectors, strict=True))
    terms = [(f"{number(slopes[m], 4)} × {x}", m) for m, x in shown.items()]
    constant = _signed(svm.intercept + svm.r * float(svm.weights.sum()))
    return Formula("f = Σ(w × x) + b", _listed(terms, " + ", "", constant), value, meaning)


def _signed(value: float) -> str:
    return f" {'−' if value < 0 else '+'} {number(abs(value))}"


def _listed(
    terms: Sequence[Term], between: str, opening: str = "", closing: str = ""
) -> list[Term]:
    spaced = [part for term in terms for part in ((between, None), term)]
    return [(opening, None), *spaced[1:], (closing, None)]
