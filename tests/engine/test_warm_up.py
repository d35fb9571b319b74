from station.core.biometrics import Modality, Take
from station.demo.people import CAST
from station.engine.warm_up import run_recognizers


def test_warming_up_the_networks_changes_no_feature(pretrained):
    def feature():
        [voice] = pretrained.probe(Take(audio=CAST[0].speak())).features[Modality.VOICE].values()
        return voice

    before = feature()
    run_recognizers(pretrained)
    assert (feature() == before).all()
