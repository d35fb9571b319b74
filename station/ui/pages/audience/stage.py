"""The audience view's five displays, each under one sentence, in the visitor's language."""

from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from station.core.biometrics import Modality
from station.core.languages import Language, isolated, translatable
from station.engine.decision import DEFAULT_FPIR, SMALLEST_GALLERY
from station.engine.method import Method
from station.engine.result import Decision
from station.live.guidance import Cue
from station.live.wording import say
from station.ui.pages.audience.displays import MODALITIES, LargeBars, PlainTable
from station.ui.pages.audience.moment import NOBODY, Moment, only_the_visitor
from station.ui.plots.chart_menu import ChartMenu
from station.ui.plots.sound import SoundView
from station.ui.plots.svm_map import SvmMap
from station.ui.theme.colours import Tone
from station.ui.theme.scale import HEADING, XS, L, M, S
from station.ui.widgets.camera import CameraView
from station.ui.widgets.controls import Glyph
from station.ui.widgets.layout import Card, column, holder, row
from station.ui.widgets.text import Badge, Label

_CAPTIONS = {
    "eyes": (
        translatable("Eyes"),
        translatable("It finds your eyes, to line up your face with others."),
    ),
    "sound": (
        translatable("Voice (MFCCs)"),
        translatable("Your voice becomes 13 numbers, 100 times a second."),
    ),
    "list": (
        translatable("Ranked list"),
        translatable("Face and voice each rank everyone enrolled, and the two are joined."),
    ),
    "bars": (
        translatable("Confidence"),
        translatable("How sure each is, by itself, of the first person on the list."),
    ),
    "map": (
        translatable("SVM map"),
        translatable("Only a large dot in the match area is given a name."),
    ),
}
_MAP_WORDS = {
    "Impostor": translatable("Different people"),
    "Genuine": translatable("Same person"),
    "Candidates": translatable("On the list"),
}
_COMPARING = translatable("Comparing…")
_RECOGNIZED = translatable("Recognized: {name}")
_GENERATED = translatable("Demo with generated people")
_HIDDEN = translatable("Other people's names and faces are hidden")
_SOUND = translatable("Sound")


class Stage(QWidget):
    """Shows one `Moment` after another, in `language`. `method` gives the empty map."""

    def __init__(self, method: Method, language: Language) -> None:
        super().__init__()
        self.method, self.language = method, language
        self.moment = Moment()
        self._drawn: tuple[object, ...] = ()
        self.setAutoFillBackground(True)
        self._icon = Glyph("identify", Tone.INFO, size=44, disc=True)
        self.headline, self.notice = Label("", "display", elide=True), Badge("", Tone.INFO)
        self.camera, self.sound = CameraView(ground="surface"), SoundView(is_live=False)
        self.table = PlainTable(lambda id: None if id == NOBODY else self.moment.portrait(id))
        self.bars, self.map = LargeBars(), SvmMap(self._map_word)
        self.table.language = self.bars.language = language
        self.sound.labels[0].setText(language.say(_SOUND))
        self.sound.setProperty("role", "")
        self.sound.body.setContentsMargins(0, 0, 0, 0)
        self.sound.setFixedHeight(104)
        self.notice.setStyleSheet("font-size: 15px; border-radius: 14px; padding: 5px 12px")
        self.map.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        bars = holder(column(None, self.bars, None))
        left = column((self._card("eyes", self.camera), 1), self._card("sound", self.sound))
        below = row((self._card("bars", bars), 7), (self._card("map", self.map), 13))
        right = column((self._card("list", self.table), 10), (below, 13))
        head = row(self._icon, self.headline, None, self.notice, gap=M)
        body = row((left, 10), (right, 16))
        self.setLayout(column(head, (body, 1), margin=M))
        for menu in self.findChildren(ChartMenu):
            menu.hide()
        # The cards change sides. Inside them, time, ranks and axes run as in any language.
        if language.is_right_to_left:
            for line in (head, body, below):
                line.setDirection(QBoxLayout.Direction.RightToLeft)
        self.show_moment(self.moment)

    def show_moment(self, moment: Moment) -> None:
        """Show `moment`. Only the displays that it changes are drawn again."""
        view, before, self.moment = moment.view, self.moment, moment
        self.camera.is_mirrored = moment.is_mirrored
        if view.frame is None or not moment.is_private:
            self.camera.show_frame(view.frame, view.face, view.others)
        elif view.frame is not before.view.frame or view.face is not before.view.face:
            self.camera.show_frame(only_the_visitor(view.frame, view.face, view.others), view.face)
        self.sound.show_view(view)
        state = moment.result, moment.is_decided, moment.is_private, moment.is_generated
        if (drawn := (*state, view.face is None)) != self._drawn:
            self._drawn = drawn
            self._show_result(moment)

    def _show_result(self, moment: Moment) -> None:
        result, candidates = moment.result, moment.candidates(self.language)
        icon, tone, headline = self._outcome(moment)
        self._icon.set_icon(icon, tone)
        self.headline.setText(headline)
        notice = _GENERATED if moment.is_generated else _HIDDEN if moment.is_private else ""
        self.notice.say(notice and self.language.say(notice))
        self.table.fill(result, candidates)
        first, second, *_ = modalities = self.method.modalities
        heard = [m for m in modalities if m is not Modality.IRIS]
        self.bars.show_result(result, heard, is_final=moment.is_decided)
        if result is not None and result.ranking.readings:
            boundary = result.ranking.boundary
        else:
            boundary = self.method.fusion.boundary({}, fmr=DEFAULT_FPIR / SMALLEST_GALLERY)
        self.map.show_boundary(
            boundary, (first, second), candidates, named=bool(result and result.subject)
        )

    def _outcome(self, moment: Moment) -> tuple[str, Tone, str]:
        """As at the kiosk, a conflict is told as "not recognized": it accuses nobody in public."""
        result, language = moment.result, self.language
        if result is None:
            cue = Cue.STEP_UP if moment.view.face is None else Cue.WELCOME
            return "identify", Tone.INFO, say(cue, language)
        if not moment.is_decided:
            return "identify", Tone.INFO, language.say(_COMPARING)
        if result.subject is not None:
            return "good", Tone.GOOD, language.say(_RECOGNIZED, name=isolated(result.subject.name))
        if result.decision is Decision.RETRY:
            return "retry", Tone.WARNING, say(Cue.TRY_AGAIN, language)
        return "unknown", Tone.NEUTRAL, say(Cue.NOT_RECOGNIZED, language)

    def _card(self, name: str, display: QWidget) -> Card:
        title, sentence = map(self.language.say, _CAPTIONS[name])
        heading, caption = Label(title, "heading"), Label(sentence, wrap=True)
        heading.setStyleSheet(f"font-size: {L + 2}px")
        caption.setStyleSheet(f"font-size: {HEADING}px")
        card = Card("", column(heading, caption, gap=0), (display, 1), gap=XS + 2)
        card.body.setContentsMargins(M, S, M, S + 2)
        card.setAccessibleName(title)
        return card

    def _map_word(self, label: str) -> str:
        modality = label.partition(" ")[0].lower()
        return self.language.say(MODALITIES.get(modality) or _MAP_WORDS.get(label, label))
