"""The SVM map, with the margin, the support vectors, the errors and the probe's trail."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QCheckBox

from station.evaluation.charts.chart import Series
from station.evaluation.charts.svm_map import MapPlane
from station.lab.charts import trail_series, variant_series
from station.lab.svm_variant import SvmVariant
from station.ui.pages.lab.canvas import RunSelection
from station.ui.plots.svm_map import SvmMap

ZOOM = 0.5
"""The share of each axis that is left, about the neutral point, where the errors crowd."""


class LabMap(SvmMap):
    """It shows one plane, in which the third modality is absent."""

    def __init__(self) -> None:
        super().__init__()
        self._variant: SvmVariant | None = None
        self._selection: RunSelection | None = None
        self._zoom, self._errors, self._vectors = boxes = [
            QCheckBox(text) for text in ("Zoom in", "Errors", "Support vectors")
        ]
        for place, box in enumerate(boxes):
            box.setChecked(box is not self._zoom)
            box.toggled.connect(lambda: self.show_selection(self._selection))
            self.side.insertWidget(place, box)

    def show_variant(self, variant: SvmVariant) -> None:
        self._variant = variant
        self.show_selection(self._selection)

    def show_selection(self, selection: RunSelection | None) -> None:
        self._selection = selection
        if (variant := self._variant) is None:
            return
        boundary, points = variant.boundary, np.empty((0, 3))
        if selection is not None:
            rows = [*dict.fromkeys([selection.row, *selection.run.orders[None].leaders])]
            # The whole trail sets the axes, so that they hold still while the probe degrades.
            trail = [step.points[selection.row] for step in selection.run.trail]
            points = np.r_[selection.ranking.points[rows], trail]
        plane = MapPlane.around(boundary, variant.settings.pair, points)
        if self._zoom.isChecked():
            low, high = (ZOOM * end + (1 - ZOOM) * boundary.neutral for end in boundary.limits)
            plane = replace(plane, limits=(low, high))
        errors, vectors = self._errors.isChecked(), self._vectors.isChecked()
        marks: list[Series] = []
        if selection is not None:
            marks += trail_series(plane, selection.run.trail, selection.row)
            marks += plane.candidates(points[: len(rows)], [*map(selection.name, rows)], rows)
        self.show_layers(
            plane,
            (variant, errors, vectors),
            lambda: variant_series(plane, variant, errors=errors, vectors=vectors),
            marks,
        )
