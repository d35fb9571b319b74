"""The methods on offer. A new recognizer is one file, and one line here."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from station.core.biometrics import Recognizer
from station.engine.calibration import Calibration, shipped
from station.engine.evidence_fusion import EvidenceFusion
from station.engine.method import Method
from station.engine.two_level_fusion import TwoLevelFusion
from station.errors import StationError
from station.face.cascade import CascadeFinder
from station.face.haar import FaceHaar
from station.face.kdda import Kdda
from station.face.pixels import PixelLrc
from station.fusion.ranks import Rule
from station.iris.gabor import LogGabor
from station.iris.haar import IrisHaar
from station.iris.mellin import IrisMellin
from station.networks.catalogue import has_digit_model, is_installed
from station.voice.digits import DigitRecognizer
from station.voice.supervector import SupervectorLrc

NAMES = ("standard", "alam2014", "agrawal2007")

Calibrations = Callable[[str], Calibration]


def load_method(name: str, models: Path | None, *, calibrations: Calibrations = shipped) -> Method:
    """Set up a method. No network is compiled until it is used.

    Args:
        name: One of `NAMES`. `standard` uses the pretrained networks if `models` holds them, and
            otherwise the built-in recognizers.
        models: The models folder. Every method checks prompts if it holds the digit model.
        calibrations: Gives a calibration by its name.
    """
    method = _by_name(name, models, calibrations)
    if models is None or not has_digit_model(models):
        return method
    return replace(method, digits=DigitRecognizer(models))


def _by_name(name: str, models: Path | None, calibrations: Calibrations) -> Method:
    match name:
        case "standard" if models is not None and is_installed(models):
            return _pretrained(models, calibrations("pretrained"))
        case "standard":
            return _built_in(calibrations("built-in"))
        case "alam2014":
            return _alam(calibrations(name))
        case "agrawal2007":
            return _agrawal(calibrations(name))
    raise StationError(f"There is no method {name!r}; choose from {', '.join(NAMES)}.")


def _pretrained(models: Path, calibration: Calibration) -> Method:
    # The inference runtime is loaded only where there is something for it to run.
    from station.face.sface import SFace
    from station.face.yunet import YuNet
    from station.voice.campplus import CamPlusPlus

    recognizers = (SFace(models), CamPlusPlus(models), LogGabor())
    fusion = EvidenceFusion(calibration, recognizers)
    description = "pretrained SFace and CAM++"
    return Method("standard", description, YuNet(models), recognizers, fusion, pretrained=True)


def _built_in(calibration: Calibration) -> Method:
    recognizers = (PixelLrc(smooth=True), SupervectorLrc(), LogGabor())
    fusion = EvidenceFusion(calibration, recognizers)
    return Method("standard", "built-in recognizers", CascadeFinder(), recognizers, fusion)


def _alam(calibration: Calibration) -> Method:
    recognizers = (PixelLrc(), SupervectorLrc())
    fusion = EvidenceFusion(calibration, recognizers)
    description = "LRC on pixels and supervectors"
    rule = Rule.CONFIDENCE_HIGHEST
    return Method("alam2014", description, CascadeFinder(), recognizers, fusion, rule)


def _agrawal(calibration: Calibration) -> Method:
    weights: dict[Recognizer[Any], float] = {
        FaceHaar(): 0.8,
        Kdda(): 0.2,
        SupervectorLrc(): 1.0,
        IrisHaar(): 0.7,
        IrisMellin(): 0.3,
    }
    fusion = TwoLevelFusion(calibration, {r.name: weight for r, weight in weights.items()})
    return Method("agrawal2007", "Haar, KDDA and Mellin", CascadeFinder(), tuple(weights), fusion)
