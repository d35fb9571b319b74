"""An evaluation in tables."""

from collections.abc import Sequence

import numpy as np

from station.core.biometrics import Array, Modality
from station.evaluation.evaluation import Counts, Evaluation
from station.evaluation.measures.decisions import REFERENCE_FPIR, Decisions
from station.evaluation.measures.ranking import FUSED, NoiseCell
from station.evaluation.measures.rates import Rate
from station.evaluation.papers.agrawal2007 import AGRAWAL_TABLE, StageTable
from station.evaluation.papers.alam2014 import ALAM, ALAM_TABLE, PaperClaim, claims, figure_cells
from station.evaluation.protocol.walk_up import WalkUps
from station.evaluation.report.table import (
    NOTHING,
    Cell,
    Table,
    cmc_table,
    counted,
    measured,
    percent,
    rate_rows,
)

INTERVALS = "Beside each rate are its count and a 95% interval by person."
LEFT_OUT = "Left out is an enrolled person's probe, searched for in the gallery without them."
AT_REFERENCE = f"FNIR at {REFERENCE_FPIR:.0%} FPIR"


def probes(counts: Counts) -> str:
    """The probes in `counts`, and whose they are, as a clause."""
    people = counted(counts.mated_people, "enrolled person", "enrolled people")
    found = f"{counted(counts.mated_probes, 'probe')} from {people}"
    if counts.strangers:
        found += f" and {counted(counts.stranger_probes, 'probe')} from "
        found += counted(counts.strangers, "stranger")
    else:
        found += ", and no strangers"
    if counts.unsampled_probes:
        found += f" (a sample that leaves out {counts.unsampled_probes:,})"
    return found


def too_few_strangers(count: int) -> str:
    """A caution if `count` probes of strangers cannot resolve the reference FPIR, or nothing."""
    if not 0 < count < 1 / REFERENCE_FPIR:
        return ""
    few = counted(count, "probe")
    return f"With {few} from strangers, {REFERENCE_FPIR:.0%} FPIR means that none is named."


def swept(views: Sequence[Decisions]) -> dict[str, list[Rate | None]]:
    """The FNIR of each of `views` at the reference FPIR, by caption."""
    sweeps = {
        AT_REFERENCE: [view.sweep for view in views],
        f"{AT_REFERENCE}, each left out": [view.sweep_left_out for view in views],
    }
    return {caption: [s.fnir if s else None for s in own] for caption, own in sweeps.items()}


def decision_tables(evaluation: Evaluation) -> list[Table]:
    """The open-set errors of `evaluation`, at its threshold and at any."""
    views = evaluation.decisions
    every = list(views.values())
    columns = ["", *("Fused" if view == FUSED else f"{view.capitalize()} alone" for view in views)]
    at_threshold = rate_rows(
        {
            "FNIR": [d.fnir for d in every],
            "Wrong name": [d.wrong_name for d in every],
            "FPIR, strangers": [d.fpir for d in every],
            "FPIR, each left out": [d.fpir_left_out for d in every],
            **{
                f"FPIR, gallery of {size}": [d.fpir_by_size[size] for d in every]
                for size in views[FUSED].fpir_by_size
            },
            "Failure to enroll": [*evaluation.failed_to_enroll.values()],
            "Failure to acquire": [*evaluation.failed_to_acquire.values()],
        }
    )
    at_any = rate_rows({"First candidate right": [d.first for d in every], **swept(every)})
    if any(d.det for d in every):
        errors = (Cell(percent(d.det.equal_error, 2)) if d.det else NOTHING for d in every)
        at_any.append([Cell("EER"), *errors])
    swapped = [[Cell(pair), measured(rate)] for pair, rate in evaluation.swaps.items()]
    found = [
        *_walk_up_tables(evaluation.walk_up),
        Table(
            f"At the station's threshold, for at most {100 * evaluation.target_fpir:g}% FPIR",
            columns,
            at_threshold,
            f"{INTERVALS} Failures to enroll and to acquire count as misses. {LEFT_OUT}",
        ),
        Table(
            "Whatever the threshold",
            columns,
            at_any,
            too_few_strangers(evaluation.counts.stranger_probes),
        ),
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
    rows = rate_rows({name: [rate] for name, rate in rates.items()})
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


def noise_levels(evaluation: Evaluation) -> dict[Modality, dict[str, NoiseCell]]:
    """The cells of the noise grid of `evaluation` in which one modality is noisy, by its level."""
    levels = {
        Modality.VOICE: {speech_level(c.snr): c for c in evaluation.noise if not c.variance},
        Modality.FACE: {face_level(c.variance): c for c in evaluation.noise if c.snr is None},
    }
    return {modality: own for modality, own in levels.items() if modality in evaluation.modalities}


def _alone_in_noise(evaluation: Evaluation) -> Table:
    beside = evaluation.method == ALAM
    rows = [
        [
            Cell(f"{modality}, {level}"),
            measured(cell.cmc[modality][0]),
            *([Cell(f"{paper}%")] if beside else []),
        ]
        for modality, cells in noise_levels(evaluation).items()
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
