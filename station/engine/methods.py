"""The methods on offer. A new recognizer is one file, and one line here."""

from pathlib import Path

from station.engine.evidence_fusion import EvidenceFusion
from station.engine.method import Method
from station.errors import StationError
from station.face.cascade import CascadeFinder
from station.face.pixels import PixelLrc
from station.fusion.ranks import Rule
from station.iris.gabor import LogGabor
from station.networks.catalogue import is_installed
from station.voice.supervector import SupervectorLrc

NAMES = ("standard", "alam2014", "agrawal2007")


def load_method(name: str, models: Path | None) -> Method:
    """`standard` is the best that is installed: pretrained if `models` holds the networks."""
    match name:
        case "standard" if models is not None and is_installed(models):
            return _pretrained(models)
        case "standard":
            recognizers = (PixelLrc(), SupervectorLrc(), LogGabor())
            fusion = EvidenceFusion("built-in", recognizers)
            return Method(name, "built-in recognizers", CascadeFinder(), recognizers, fusion)
        case "alam2014":
            paper = (PixelLrc(), SupervectorLrc())
            description = "LRC on pixels and supervectors"
            fusion = EvidenceFusion(name, paper)
            return Method(
                name, description, CascadeFinder(), paper, fusion, Rule.CONFIDENCE_HIGHEST
            )
        case "agrawal2007":
            return _two_level()
    raise StationError(f"There is no method {name!r}; choose from {', '.join(NAMES)}.")


def _pretrained(models: Path) -> Method:
    from station.face.sface import SFace
    from station.face.yunet import YuNet
    from station.voice.campplus import CamPlusPlus

    recognizers = (SFace(models), CamPlusPlus(models), LogGabor())
    fusion = EvidenceFusion("pretrained", recognizers)
    description = "pretrained SFace and CAM++"
    return Method("standard", description, YuNet(models), recognizers, fusion, pretrained=True)


def _two_level() -> Method:
    from station.engine.two_level_fusion import TwoLevelFusion
    from station.face.haar import FaceHaar
    from station.face.kdda import Kdda
    from station.iris.haar import IrisHaar
    from station.iris.mellin import IrisMellin

    recognizers = (FaceHaar(), Kdda(), SupervectorLrc(), IrisHaar(), IrisMellin())
    fusion = TwoLevelFusion("agrawal2007", recognizers)
    return Method("agrawal2007", "Haar, KDDA and Mellin", CascadeFinder(), recognizers, fusion)
