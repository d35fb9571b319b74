"""What to evaluate, and how."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QSpinBox

from station.evaluation.papers.alam2014 import ALAM
from station.ui.session.recognizers import Recognizers
from station.ui.session.records import Records
from station.ui.theme.scale import XS, L, M
from station.ui.widgets.controls import Button, Choice
from station.ui.widgets.dialogs import choose_folder
from station.ui.widgets.layout import Card, add, column, field, row
from station.ui.widgets.options import METHODS, TARGETS
from station.ui.widgets.text import Label, plain_tip


@dataclass(frozen=True)
class Options:
    folder: Path | None
    """None is the operator's own gallery."""
    on: str
    methods: tuple[str, ...]
    """More than one are set side by side."""
    fpir: float
    seed: int
    noise_grid: bool


class OptionsCard(Card):
    def __init__(self, records: Records, recognizers: Recognizers) -> None:
        super().__init__()
        self.body.setContentsMargins(L, M, L, M)
        self._data = Choice("Data", [("This gallery, with takes left out", (None, "probe"))])
        self._method = Choice(
            "Method", [(text, name) for name, text in METHODS.items()], self._suit
        )
        self._others = Choice("Compare with", [("Nothing", ())], self._suit_noise)
        self._others.setToolTip(plain_tip("Set other methods beside it, on the same takes"))
        self._others.setMinimumWidth(136)
        fpir = records.settings.fpir
        shares = sorted({*TARGETS, fpir}, reverse=True)
        self._target = Choice("Target FPIR", [(f"{100 * share:g}%", share) for share in shares])
        self._target.setToolTip(plain_tip("The share of strangers who may be given a name"))
        self._seed = QSpinBox(maximum=99_999)
        self._seed.setFixedSize(64, 32)
        self._seed.setToolTip(plain_tip("Seeds the split, the noise and the breaking of ties"))
        self._noise = QCheckBox("Noise grid")
        self._noise.setStyleSheet("min-height: 32px")
        self._noise.setToolTip(plain_tip("Every level of speech noise against face noise. Slow."))
        self._method.select(recognizers.method.name)
        self._target.select(fpir)
        self._suit(self._method.value)
        for choice in (self._data, self._method):
            choice.setMinimumWidth(160)
        browse = Button("Corpus…", self.choose_corpus, icon="folder")
        data = column(Label("Data", "strong"), row((self._data, 1), browse), gap=XS)
        line = row(
            (data, 5),
            (field("Method", self._method), 4),
            field("Compare with", self._others),
            field("Target FPIR", self._target),
            field("Seed", self._seed),
            field("Extra", self._noise),
            gap=L,
        )
        self._noise.setAccessibleName(self._noise.text())
        add(self.body, line)

    @property
    def options(self) -> Options:
        folder, on = self._data.value
        return Options(
            folder,
            on,
            (self._method.value, *self._others.value),
            self._target.value,
            self._seed.value(),
            self._noise.isChecked(),
        )

    def choose_corpus(self, then: Callable[[], object] = lambda: None) -> None:
        def chosen(folder: Path) -> None:
            self.set_corpus(folder)
            then()

        choose_folder(self, "Choose a corpus, or a folder with one folder a person", chosen)

    def set_corpus(self, folder: Path) -> None:
        name = folder.resolve().name
        offers = [(self._data.itemText(0), (None, "probe")), (name, (folder, "probe"))]
        if (folder / "enroll").is_dir() and (folder / "dev").is_dir():
            offers.append((f"{name}, searching dev/ only", (folder, "dev")))
        self._data.offer(offers)
        self._data.setCurrentIndex(1)
        self._data.setToolTip(plain_tip(str(folder)))

    def _suit(self, method: str) -> None:
        """Offer the other methods for comparison, and keep the choice if it is still one."""
        chosen, others = self._others.value, tuple(name for name in METHODS if name != method)
        offers = [("Nothing", ()), *((METHODS[name].partition(":")[0], (name,)) for name in others)]
        self._others.offer([*offers, ("All the others", others)])
        self._others.select(others if len(chosen) > 1 else () if method in chosen else chosen)
        self._suit_noise(self._others.value)

    def _suit_noise(self, others: tuple[str, ...]) -> None:
        """Tick the noise grid for the method of Alam et al. alone, whose experiment it is."""
        self._noise.setChecked(self._method.value == ALAM and not others)
