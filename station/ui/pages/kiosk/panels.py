"""The half of the kiosk that a visitor reads, and what its devices are feeding."""

from collections.abc import Callable
from functools import partial
from itertools import chain, pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from station.app.consent import ADULT_AGREES, GUARDIAN_AGREES
from station.app.self_service import News, SelfService, SelfServiceState, Step
from station.core.languages import ENGLISH, Language, translatable
from station.live.activity import Activity
from station.live.view import LiveView
from station.live.walkup import Phase, WalkUpState
from station.media.chimes import Chime
from station.ui.pages.kiosk.board import Board
from station.ui.pages.kiosk.nickname import NicknameForm
from station.ui.pages.kiosk.signs import Sign, guest_sign_for, sign_for
from station.ui.session.results import RecentResults
from station.ui.session.walk_ups import WalkUps
from station.ui.theme.scale import M
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import add, clear, column, row


class Panel(QWidget):
    """A board, and the `activity` that it tells of. Decisions go to `results`."""

    chimed = Signal(object)
    """The `Chime` of an outcome that has just come up."""
    restarted = Signal()
    """There is a new `activity`."""
    activity: Activity

    def __init__(self, results: RecentResults) -> None:
        super().__init__()
        self.board, self._language = Board(), ENGLISH
        self._results = results
        self._remembered: int | None = None

    def translate(self, language: Language) -> None:
        """Use `language` from the next `follow` on."""
        self._language = language

    def follow(self, view: LiveView) -> None:
        """Show the activity's newest state, with the hint on where to stand from `view`."""
        raise NotImplementedError

    def _show(self, sign: Sign) -> None:
        if sign.chime not in (None, self.board.sign.chime):
            self.chimed.emit(sign.chime)
        self.board.show_sign(sign)

    def _remember(self, state: WalkUpState | None) -> None:
        decided = state.visit if state and state.phase is Phase.DECIDED else None
        if state and state.result and decided not in (None, self._remembered):
            self._results.remember(state.result)
        self._remembered = decided


class WalkUpPanel(Panel):
    """Recognizes whoever is enrolled. It has no buttons."""

    def __init__(self, results: RecentResults, walk_ups: WalkUps) -> None:
        super().__init__(results)
        self._walk_ups = walk_ups
        self.setLayout(column(self.board))
        self._start_afresh()
        results.dropped.connect(self._start_afresh)

    def follow(self, view: LiveView) -> None:
        state = self._walk_up.state
        self._walk_up.check_digits = self._walk_ups.wants_digits
        self._show(sign_for(state, view, self._language))
        self._remember(state)

    def _start_afresh(self) -> None:
        self.activity = self._walk_up = self._walk_ups.new()
        self.restarted.emit()


_Answer = tuple[str, Callable[[], object], str]
"""A button's text in English, its action and its role."""


class GuestPanel(Panel):
    """Shows each step of `service`, with a button for each answer."""

    def __init__(self, results: RecentResults, service: SelfService) -> None:
        super().__init__(results)
        self.activity = self._service = service
        self.form = NicknameForm()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.board)
        self._stack.addWidget(self.form)
        self._buttons = column(gap=M)
        self._offered: object = None
        self._shown = SelfServiceState()
        self.setLayout(column((self._stack, 1), self._buttons, gap=M))
        self.form.line.textEdited.connect(lambda _: service.keep_waiting())
        self.form.line.returnPressed.connect(self._enroll)

    def translate(self, language: Language) -> None:
        super().translate(language)
        self.form.translate(language)

    def follow(self, view: LiveView) -> None:
        before, state = self._shown, self._service.state
        self._shown = state
        if state.news is News.ENROLLED and before.news is not News.ENROLLED:
            self.chimed.emit(Chime.ENROLLED)
        self._show(guest_sign_for(state, view, self._language, self._service.minutes))
        self._offer(state)
        if state.step is not before.step:
            is_naming = state.step is Step.NICKNAME
            self._stack.setCurrentWidget(self.form if is_naming else self.board)
            if is_naming:
                self.form.offer(self._service.nickname)
            else:
                self.form.line.setText("")  # Unlike `clear`, this cannot be undone.
                self.window().setFocus()
        # A stranger has agreed to nothing, so their face and voice are not kept for the lab.
        result = state.walk_up.result if state.walk_up else None
        self._remember(state.walk_up if result and result.subject else None)

    def _offer(self, state: SelfServiceState) -> None:
        offered = state.step, state.guest is None, state.is_attended, self._language
        if offered == self._offered:
            return
        self._offered = offered
        clear(self._buttons)
        rows = [[self._button(*one) for one in answers] for answers in self._answers(state)]
        for buttons in rows:
            add(self._buttons, row(*((button, 1) for button in buttons), gap=M))
        # Tab reaches the answers before the languages.
        for first, second in pairwise([self.window(), self.form.line, *chain(*rows)]):
            QWidget.setTabOrder(first, second)

    def _answers(self, state: SelfServiceState) -> list[list[_Answer]]:
        """The buttons, row by row."""
        service = self._service
        agree = partial(service.agree, self._language)
        decline = translatable("No, thanks"), service.cancel, ""
        cancel = translatable("Cancel"), service.cancel, ""
        match state.step:
            case Step.WALK_UP if state.guest:
                return [[(translatable("Erase me now"), service.ask_to_erase, "danger")]]
            case Step.WALK_UP if state.is_attended:
                return [[(translatable("New here? Try it"), service.accept_invitation, "primary")]]
            case Step.INVITATION:
                known = translatable("I have been here before"), service.walk_up_again, ""
                return [[known, (translatable("Try it"), service.accept_invitation, "primary")]]
            case Step.CONSENT:
                child = translatable("I am under 18"), service.ask_guardian, ""
                return [[(ADULT_AGREES, agree, "primary")], [decline, child]]
            case Step.GUARDIAN:
                return [[(GUARDIAN_AGREES, agree, "primary")], [decline]]
            case Step.NICKNAME:
                return [[cancel, (translatable("Continue"), self._enroll, "primary")]]
            case Step.ENROLLING:
                return [[cancel]]
            case Step.ERASING:
                return [[cancel, (translatable("Yes, erase me"), service.erase, "danger")]]
        return []

    def _button(self, text: str, action: Callable[[], object], role: str) -> Button:
        button = Button(self._language.say(text), action, role=role)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        # Consent is tied to the face of whoever gives it.
        button.setEnabled(self._shown.is_attended or action == self._service.cancel)
        return button

    def _enroll(self) -> None:
        self._service.enroll_as(self.form.line.text())
