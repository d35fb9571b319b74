"""A tick box for each modality, as a consent form has them."""

from collections.abc import Collection

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from station.core.biometrics import Modality
from station.ui.theme.scale import L
from station.ui.widgets.layout import row


class ModalityTicks(QWidget):
    widened = Signal()
    """A box was ticked."""

    def __init__(self) -> None:
        super().__init__()
        self._boxes = {modality: QCheckBox(modality.capitalize()) for modality in Modality}
        self.setLayout(row(*self._boxes.values(), None, gap=L))
        for box in self._boxes.values():
            box.clicked.connect(self._tell)

    @property
    def ticked(self) -> frozenset[Modality]:
        return frozenset(modality for modality, box in self._boxes.items() if box.isChecked())

    def tick(self, modalities: Collection[Modality], *, fixed: Collection[Modality] = ()) -> None:
        """Tick just these, and those in `fixed`, which cannot be unticked."""
        for modality, box in self._boxes.items():
            box.setChecked(modality in modalities or modality in fixed)
            box.setEnabled(modality not in fixed)

    def _tell(self, is_ticked: bool) -> None:
        if is_ticked:
            self.widened.emit()
