from dataclasses import replace

import numpy as np
import pytest

from station.core.biometrics import NO_TEMPLATE, Modality
from station.engine.methods import load_method
from station.engine.probe import Presentation, Probe
from station.engine.watchlist import Watchlist, stand_in


class Echo:
    """A person's score is their template. It counts the templates that it is given."""

    name, modality, given = "echo/1", Modality.FACE, 0

    def matcher(self, templates):
        self.given += len(templates)
        return lambda feature: np.concatenate(templates)


@pytest.fixture
def watchlist():
    return Watchlist.of(replace(load_method("standard", None), recognizers=(Echo(),)), {})


def revised(watchlist, values, removed=()):
    templates = {
        Echo.name: {id: np.array([v]) if v else NO_TEMPLATE for id, v in values.items()},
        watchlist.method.profile_name: dict.fromkeys(values, np.ones((2, 3))),
    }
    return watchlist.revised({*values, *removed}, list(map(stand_in, values)), templates)


def test_everyone_keeps_their_own_score_through_any_changes(watchlist):
    rng, expected = np.random.default_rng(0), {}
    probe = Probe(Presentation(), {Modality.FACE: {Echo.name: np.zeros(1)}})
    for _ in range(60):
        changed = rng.integers(1, 900, rng.choice([1, 60])).tolist()
        values = {id: int(rng.integers(9)) for id in changed}
        removed = {int(rng.integers(1, 900))} - values.keys()
        watchlist = revised(watchlist, values, removed)
        expected = {id: v for id, v in sorted((expected | values).items()) if id not in removed}
        found = watchlist.compare(probe)
        assert [person.id for person in found.people] == list(expected)
        scores = found.scores[Modality.FACE][Echo.name]
        np.testing.assert_array_equal(scores, [v or np.nan for v in expected.values()])


def test_a_newcomer_costs_hardly_more_in_a_gallery_ten_times_as_large(watchlist):
    [echo], given = watchlist.method.recognizers, {}
    for count in range(32, 3201, 32):
        watchlist = revised(watchlist, dict.fromkeys(range(count - 32, count), 1))
        given[count] = echo.given / count
    assert given[3200] < 2 * given[320]


def test_an_edit_that_keeps_the_templates_fits_nothing_again(watchlist):
    watchlist = revised(watchlist, {id: id for id in range(1, 500)})
    [echo] = revised(watchlist, {7: 7}).method.recognizers
    assert echo.given == 499
