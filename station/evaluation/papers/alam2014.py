"""The figures and claims of Alam et al. (2014), to compare with what is measured."""

from collections.abc import Sequence
from dataclasses import dataclass

from station.core.biometrics import Modality
from station.evaluation.measures.ranking import NoiseCell
from station.evaluation.measures.rates import RANKS
from station.fusion.ranks import Rule

ALAM = "alam2014"
ALAM_TABLE = {
    Modality.VOICE: (98.8, 71.6, 41.9, 15.9, 3.7, 1.2),
    Modality.FACE: (97.4, 96.6, 82.7, 51.7, 32.4, 22.0),
}
"""Rank-1 in percent on 248 people: clean, and then at each level of noise."""
ALAM_FIGURES = {4: (None, 0.0), 5: (30, 0.3), 6: (None, 0.9), 7: (12, 0.0)}
"""The SNR of the speech and the variance on the face, in each figure of CMCs."""
ALAM_RULES = (
    Rule.HIGHEST,
    Rule.MODIFIED_HIGHEST,
    Rule.CONFIDENCE_HIGHEST,
    Rule.BORDA,
    Rule.PREDICTOR_BORDA,
    Rule.CONFIDENCE_BORDA,
)
"""The rank rules that the paper's figures show."""

_CLAIMS = (
    (4, Rule.CONFIDENCE_HIGHEST, Rule.HIGHEST, 0, 1),
    (4, Rule.CONFIDENCE_HIGHEST, Rule.MODIFIED_HIGHEST, 0, 1),
    (4, Rule.CONFIDENCE_BORDA, Rule.BORDA, 0, 1),
    (5, Rule.MODIFIED_HIGHEST, Rule.CONFIDENCE_HIGHEST, 0, 1),
    (5, Rule.CONFIDENCE_BORDA, Rule.BORDA, 0, RANKS),
    *(
        (figure, *claim)
        for figure in (6, 7)
        for claim in (
            (Rule.CONFIDENCE_HIGHEST, Rule.HIGHEST, 15, 1),
            (Rule.CONFIDENCE_BORDA, Rule.BORDA, 15, 1),
            (Rule.CONFIDENCE_HIGHEST, Rule.MODIFIED_HIGHEST, 15, 1),
            (Rule.CONFIDENCE_BORDA, Rule.BORDA, 20, RANKS),
        )
    ),
)


@dataclass(frozen=True)
class PaperClaim:
    """The claim that in `figure` one rule beats another by `points`, from rank 1 to `ranks`."""

    figure: int
    better: Rule
    worse: Rule
    points: int
    ranks: int
    gain: float
    """The smallest measured lead at any of those ranks, in percentage points."""
    held: bool


def figure_cells(cells: Sequence[NoiseCell]) -> dict[int, NoiseCell]:
    """The cell of the noise grid `cells` for each figure. Empty without both face and voice."""
    found = {(cell.snr, cell.variance): cell for cell in cells}
    if not found.keys() >= set(ALAM_FIGURES.values()):
        return {}
    return {figure: found[levels] for figure, levels in ALAM_FIGURES.items()}


def claims(cells: Sequence[NoiseCell]) -> list[PaperClaim]:
    """Check each of the paper's claims against the noise grid `cells`."""
    judged, figures = [], figure_cells(cells)
    for figure, better, worse, points, ranks in _CLAIMS if figures else ():
        pairs = zip(figures[figure].cmc[better], figures[figure].cmc[worse], strict=True)
        gain = min([100 * (a.count - b.count) / a.total for a, b in pairs][:ranks])
        judged.append(
            PaperClaim(figure, better, worse, points, ranks, gain, gain > 0 and gain >= points)
        )
    return judged
