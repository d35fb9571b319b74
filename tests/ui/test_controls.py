import pytest

from station.ui.theme.current import theme
from station.ui.widgets.controls import Choice


@pytest.mark.parametrize(("text", "is_cut"), [("Ada", False), ("Maximiliana " * 9, True)])
def test_a_choice_that_does_not_fit_ends_in_an_ellipsis(qtbot, text, is_cut):
    theme().choose("light")
    choice = Choice("Candidate", [(text, 1)])
    qtbot.addWidget(choice)
    choice.setFixedWidth(190)
    assert not choice.grab().isNull()
    assert choice.shown_text.endswith("…") == is_cut
    assert text.startswith(choice.shown_text.rstrip("…"))
