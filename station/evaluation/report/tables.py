"""An evaluation in tables."""

from collections.abc import Callable

import numpy as np

from station.core.biometrics import Array, Modality
from station.evaluation.evaluation import Evaluation
from station.evaluation.measures.decisions import REFERENCE_FPIR, Decisions, Sweep
from station.evaluation.measures.ranking import FUSED, NoiseCell
from station.evaluation.papers.agrawal2007 import AGRAWAL_TABLE, StageTable
from station.evaluation.papers.alam2014 import ALAM, ALAM_TABLE, PaperClaim, claims, figure_cells
from station.evaluation.protocol.walk_up import WalkUps
from station.evaluation.report.table import NOTHING, Cell, Table, cmc_table, measured, percent

INTERVALS = "Beside each rate are its count and a 95% interval by person."


def heading(evaluation: Evaluation) -> tuple[str, str]:
    """A title for `evaluation`, and a summary of what was run."""
    counts = evaluation.counts
    unsampled = f"; {counts.unsampled_probes} more probes were not drawn"
    return (
        f"{evaluation.method} on {evaluation.corpus}",
        f"Gallery of {counts.enrolled}; {counts.mated_probes} probes of {counts.mated_people} "
        f"enrolled people and {counts.stranger_probes} of {counts.strangers} strangers"
        f"{unsampled if counts.unsampled_probes else ''}. Protocol: {evaluation.protocol}. "
        f"Recognizers: {evaluation.recognizers}.",
    )


def tables(evaluation: Evaluation) -> list[Table]:
    """Every table of `evaluation` that has a row, the most important first."""
    found = [*decision_tables(evaluation), *ranking_tables(evaluation), *noise_tables(evaluation)]
    return found + stage_tables(evaluation.stages)


def decision_tables(evaluation: Evaluation) -> list[Table]:
    """The open-set errors of `evaluation`, at its threshold and at any."""
    views = evaluation.decisions

    def row(name: str, cell: Callable[[Decisions], Cell]) -> list[Cell]:
        return [Cell(name), *map(cell, views.values())]

    def by_size(size: int) -> list[Cell]:
        return row(f"FPIR, gallery of {size}", lambda d: measured(d.fpir_by_size[size]))

    def missed(sweep: Sweep | None) -> Cell:
        return measured(sweep.fnir if sweep else None)

    columns = ["", *(view if view == FUSED else f"{view} alone" for view in views)]
    at_threshold = [
        row("FNIR", lambda d: measured(d.fnir)),
        row("Wrong name", lambda d: measured(d.wrong_name)),
        row("FPIR, strangers", lambda d: measured(d.fpir)),
        row("FPIR, each left out", lambda d: measured(d.fpir_left_out)),
        *map(by_size, views[FUSED].fpir_by_size),
        [Cell("Failure to enroll"), *map(measured, evaluation.failed_to_enroll.values())],
        [Cell("Failure to acquire"), *map(measured, evaluation.failed_to_acquire.values())],
    ]
    reference = f"FNIR at {REFERENCE_FPIR:.0%} FPIR"
    at_any = [
        row("First candidate right", lambda d: measured(d.first)),
        row(reference, lambda d: missed(d.sweep)),
        row("The same, each left out", lambda d: missed(d.sweep_left_out)),
        row("EER", lambda d: Cell(percent(d.det.equal_error, 2)) if d.det else NOTHING),
    ]
    swapped = [[Cell(pair), measured(rate)] for pair, rate in evaluation.swaps.items()]
    found = [
        *_walk_up_tables(evaluation.walk_up),
        Table(
            f"At the station's threshold, for at most {100 * evaluation.target_fpir:g}% FPIR",
            columns,
            at_threshold,
            f"{INTERVALS} Failures to enroll and to acquire count as misses.",
        ),
        Table("Whatever the threshold", columns, at_any),
        Table("Two people in one probe", ["Probe", "Ends in a match"], swapped),
    ]
    return [table for table in found if table.rows]


def _walk_up_tables(walk_ups: WalkUps | None) -> list[Table]:
    if walk_ups is None:
        return []
    rates = {
        "Named at the first try": walk_ups.named,
        "Wrong name": walk_ups.wrong_name,
        "Strangers named": walk_ups.strangers_named,
        "Asked to try again": walk_ups.retry,
    }
    rows = [[Cell(name), measured(rate)] for name, rate in rates.items()]
    misses = ", ".join(f"{code} ({count})" for code, count in walk_ups.reasons.items())
    note = "Each video was played to the walk-up. The other tables judge it as a file."
    note += f" Not named because of: {misses}." if misses else ""
    return [Table("The walk-up's own decisions", ["", "Videos"], rows, note)]


def ranking_tables(evaluation: Evaluation) -> list[Table]:
    """The CMCs and the mean confidences of `evaluation`."""

    def mean(values: Array) -> Cell:
        values = values[~np.isnan(values)]
        return Cell(f"{values.mean():.2f}", f"n = {len(values)}") if len(values) else NOTHING

    rows = [
        [
            Cell(f"{modality}, {name}"),
            *(mean(values[kind]) for kind in (own.right, own.mated & ~own.right, ~own.mated)),
        ]
        for modality, own in evaluation.confidence.items()
        for name, values in (("Alam's C", own.margin), ("probability", own.probability))
    ]
    note = "Fused is the method's own order. In the others, ties are broken at random."
    return [
        cmc_table(evaluation.cmc, note),
        Table("Mean confidence in the first candidate", ["", "Right", "Wrong", "Stranger"], rows),
    ]


def noise_tables(evaluation: Evaluation) -> list[Table]:
    """The noise grid of `evaluation`, if it has one, beside the figures of Alam et al."""
    if not (cells := evaluation.noise):
        return []
    found = [_alone_in_noise(evaluation)]
    if figures := figure_cells(cells):
        rows = [
            [Cell(order), *(Cell(percent(cell.cmc[order][0].value)) for cell in figures.values())]
            for order in evaluation.cmc
        ]
        title = "Rank 1 in the conditions of Figures 4 to 7 of Alam et al."
        found += [_grid(cells), Table(title, ["Order", *map(condition, figures.values())], rows)]
    if evaluation.method == ALAM and (judged := claims(cells)):
        columns = ["Claim", "Measured", "Verdict"]
        found.append(Table("The claims of Alam et al.", columns, [_claim(c) for c in judged]))
    return found


def stage_tables(stages: StageTable | None) -> list[Table]:
    """`stages`, if there are any, beside Table 1 of Agrawal et al."""
    if stages is None:
        return []
    rows = []
    for row in stages.rows:
        paper = AGRAWAL_TABLE.get((row.stage, row.name))
        rows.append(
            [
                Cell(f"{row.stage}: {row.name}"),
                Cell(percent(row.accuracy, 2)),
                measured(row.far, 2),
                measured(row.frr, 2),
                Cell(f"{paper[0]:.2f}%", f"{paper[1]:.2f}, {paper[2]:.2f}") if paper else NOTHING,
            ]
        )
    genuine, impostor = stages.fitted_on
    note = (
        f"Verification, with every parameter fitted on {genuine} genuine and {impostor} impostor "
        f"comparisons of other takes. Elimination settled {percent(stages.eliminated)} of the "
        "comparisons. Accuracy is 100 − (FAR + FRR) / 2."
    )
    columns = ["Stage", "Accuracy", "FAR", "FRR", "Paper (FAR, FRR)"]
    return [Table("The stages of Agrawal et al. (Table 1)", columns, rows, note)]


def speech_level(snr: int | None) -> str:
    return "clean" if snr is None else f"{snr} dB"


def face_level(variance: float) -> str:
    return f"{variance:g}" if variance else "clean"


def condition(cell: NoiseCell) -> str:
    return f"voice {speech_level(cell.snr)}, face {face_level(cell.variance)}"


def _alone_in_noise(evaluation: Evaluation) -> Table:
    levels = {
        Modality.VOICE: {speech_level(c.snr): c for c in evaluation.noise if not c.variance},
        Modality.FACE: {face_level(c.variance): c for c in evaluation.noise if c.snr is None},
    }
    beside = evaluation.method == ALAM
    rows = [
        [
            Cell(f"{modality}, {level}"),
            measured(cell.cmc[modality][0]),
            *([Cell(f"{paper}%")] if beside else []),
        ]
        for modality, cells in levels.items()
        if modality in evaluation.modalities
        for (level, cell), paper in zip(cells.items(), ALAM_TABLE[modality], strict=True)
    ]
    return Table(
        "Each modality in white noise (Table 1 of Alam et al.)",
        ["Noise", "Rank 1", *(["Paper"] if beside else [])],
        rows,
        "Speech by its SNR; the face by the variance of the noise, on a scale of 0 to 1.",
    )


def _grid(cells: tuple[NoiseCell, ...]) -> Table:
    rows: dict[str, list[Cell]] = {}
    for cell in cells:
        fused = cell.cmc[FUSED][0].value
        better = max(cell.cmc[m][0].value for m in Modality if m in cell.cmc)
        own = rows.setdefault(speech_level(cell.snr), [])
        own.append(Cell(percent(fused), f"{100 * (fused - better):+.1f}"))
    return Table(
        "Fused rank 1: speech noise down, face noise across",
        ["", *dict.fromkeys(face_level(cell.variance) for cell in cells)],
        [[Cell(level), *own] for level, own in rows.items()],
        "Beside each is its lead, in points, over the best single modality.",
    )


def _claim(claim: PaperClaim) -> list[Cell]:
    by = f" by {claim.points}" if claim.points else ""
    ranks = f", ranks 1 to {claim.ranks}" if claim.ranks > 1 else ""
    return [
        Cell(f"Figure {claim.figure}: {claim.better} beats {claim.worse}{by}{ranks}"),
        Cell(f"{claim.gain:+.1f}"),
        Cell("held" if claim.held else "failed"),
    ]
