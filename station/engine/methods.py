"""The methods on offer. A new recognizer is one file, and one line here."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from station.core.biometrics import Recognizer
from station.engine.calibration import Calibration, calibration_for, shipped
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
from station.networks.catalogue import YUNET, has_digit_model, is_installed, sha256_of
from station.voice.digits import DigitRecognizer
from station.voice.spectrum import librosa_mel_weights
from station.voice.supervector import SupervectorLrc

NAMES = ("standard", "alam2014", "agrawal2007")

Calibrations = Callable[[str, list[str]], Calibration]
"""Gives a calibration by its name, and the names of the recognizers that it must be for."""


def load_method(
    name: str, models: Path | None, *, calibrations: Calibrations | None = None
) -> Method:
    """Set up a method. No network is compiled until it is used.

    Args:
        name: One of `NAMES`. `standard` uses the pretrained networks if `models` holds them, and
            otherwise the built-in recognizers.
        models: The models folder. Every method checks prompts if it holds the digit model.
        calibrations: By default, those in `models` if it has any, and otherwise the shipped ones.

    Raises:
        ModelError: There is no calibration for the networks in `models`.
    """
    method = _by_name(name, models, calibrations or partial(calibration_for, models=models))
    if models is None or not has_digit_model(models):
        return method
    return replace(method, digits=DigitRecognizer(models))


def _by_name(name: str, models: Path | None, calibrations: Calibrations) -> Method:
    match name:
        case "standard" if models is not None and is_installed(models):
            return _pretrained(models, calibrations)
        case "standard":
            return _built_in(calibrations)
        case "alam2014":
            return _alam(calibrations)
        case "agrawal2007":
            return _agrawal(calibrations)
    raise StationError(f"There is no method {name!r}; choose from {', '.join(NAMES)}.")


def _pretrained(models: Path, calibrations: Calibrations) -> Method:
    # The inference runtime is loaded only where there is something for it to run.
    from station.face.sface import SFace
    from station.face.yunet import YuNet
    from station.voice.campplus import voice_recognizer

    recognizers = (SFace(models), voice_recognizer(models), LogGabor())
    # The finder's landmarks move every face score, so its weights count too.
    names = [*_names(recognizers), f"yunet/{sha256_of(models / YUNET.file)[:12]}"]
    fusion = EvidenceFusion(calibrations("pretrained", names), recognizers)
    is_published = names == shipped("pretrained").recognizers
    description = "pretrained SFace and CAM++" if is_published else "your own models"
    return Method("standard", description, YuNet(models), recognizers, fusion, pretrained=True)


def _built_in(calibrations: Calibrations) -> Method:
    recognizers = (PixelLrc(smooth=True), SupervectorLrc(), LogGabor())
    fusion = EvidenceFusion(calibrations("built-in", _names(recognizers)), recognizers)
    return Method("standard", "built-in recognizers", CascadeFinder(), recognizers, fusion)


def _alam(calibrations: Calibrations) -> Method:
    recognizers = (PixelLrc(), SupervectorLrc(librosa_mel_weights))
    fusion = EvidenceFusion(calibrations("alam2014", _names(recognizers)), recognizers)
    description = "LRC on pixels and supervectors"
    rule = Rule.CONFIDENCE_HIGHEST
    return Method("alam2014", description, CascadeFinder(), recognizers, fusion, rule)


def _agrawal(calibrations: Calibrations) -> Method:
    weights: dict[Recognizer[Any], float] = {
        FaceHaar(): 0.8,
        Kdda(): 0.2,
        SupervectorLrc(): 1.0,
        IrisHaar(): 0.7,
        IrisMellin(): 0.3,
    }
    calibration = calibrations("agrawal2007", _names(weights))
    fusion = TwoLevelFusion(calibration, {r.name: weight for r, weight in weights.items()})
    return Method("agrawal2007", "Haar, KDDA and Mellin", CascadeFinder(), tuple(weights), fusion)


def _names(recognizers: Iterable[Recognizer[Any]]) -> list[str]:
    return [recognizer.name for recognizer in recognizers]
