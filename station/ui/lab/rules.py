"""All the rules side by side: whom each puts first, ties, and changes of winner."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter

from station.fusion.ranks import Rule
from station.ui.lab.canvas import Canvas, Scene, draw_pill, name_within, rule_name, text_width
from station.ui.theme.current import colours
from station.ui.theme.scale import BODY, CAPTION, CONTROL_RADIUS, XS, S
from station.ui.widgets.painting import RIGHT, draw_text, fill_rounded

RULES = (None, *Rule)
HEAD, RUNNER_UP, MARKS = 26, 230, 96


class RuleTable(Canvas):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Fusion rules")
        self.setMinimumSize(300, HEAD + 18 * len(RULES))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key())
        if step is None or self.scene is None:
            super().keyPressEvent(event)
        else:
            self.picked.emit(RULES[(RULES.index(self.scene.rule) + step) % len(RULES)])

    def draw(self, painter: QPainter, scene: Scene) -> None:
        c, width = colours(), self.width()
        size = BODY if width > 480 else BODY - 1
        indent = S + max(text_width(rule_name(rule), size, bold=True) for rule in RULES) + S
        heads = {"Rule": S, "Winner": indent}
        if is_wide := width > 600:
            heads["Runner-up"] = width - RUNNER_UP
        for text, x in heads.items():
            draw_text(painter, QRectF(x, 0, 80, 20), text, c.muted, size=CAPTION, bold=True)
        last = QRectF(width - S - 110, 0, 110, 20)
        whose = "Candidate's place" if width - indent > 180 else "Place"
        draw_text(painter, last, whose, c.muted, size=CAPTION, bold=True, align=RIGHT)
        pitch = min((self.height() - HEAD) / len(RULES), 58)
        for down, rule in enumerate(RULES):
            box = QRectF(0, round(HEAD + down * pitch), width, round(pitch))
            if rule is scene.rule:
                fill_rounded(painter, box, c.wash(c.accent), CONTROL_RADIUS)
                if self.hasFocus():
                    painter.setPen(QColor(c.accent))
                    painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), XS, XS)
            elif down and RULES[down - 1] is not scene.rule:
                painter.fillRect(QRectF(S, box.top(), width - 2 * S, 1), QColor(c.border))
            ink = c.accent if rule is scene.rule else c.text
            name = box.adjusted(S, 0, 0, 0)
            draw_text(painter, name, rule_name(rule), ink, size=size, bold=rule is scene.rule)
            order = scene.look.orders[rule]
            place = f"{'=' if order.level_with(scene.row) else ''}{order.place(scene.row):,}"
            inner = box.adjusted(0, 0, -S, 0)
            draw_text(painter, inner, place, c.text, size=size, bold=True, align=RIGHT)
            inner.adjust(0, 0, -max(text_width(place, size, bold=True), 26) - XS, 0)
            if is_wide:
                inner.setLeft(heads["Runner-up"])
                for row in order.leaders[1:2]:
                    text = name_within(scene, row, inner.width(), size)
                    draw_text(painter, inner, text, c.muted, size=size)
                inner.setRight(heads["Runner-up"] - S)
            inner.setLeft(indent)
            _draw_winner(painter, inner, scene, rule, size)
            self.spots.append((box, describe(scene, rule), partial(self.picked.emit, rule)))


def describe(scene: Scene, rule: Rule | None) -> str:
    order, before = scene.look.orders[rule], scene.look.clean_orders[rule].leaders[0]
    winner = order.leaders[0]
    lines = [f"{rule_name(rule)} puts {scene.name(winner)} first."]
    if level := order.level_with(winner):
        settled = ", which the SVM's score settles" if rule else ""
        lines.append(f"It is a tie of {level + 1:,}{settled}.")
    if winner != before:
        lines.append(f"The winner has changed: for the clean probe it was {scene.name(before)}.")
    if rule is scene.ranking.method.rule:
        lines.append("This is the order that the station uses.")
    return "\n".join(lines)


def _draw_winner(
    painter: QPainter, box: QRectF, scene: Scene, rule: Rule | None, size: int
) -> None:
    c, order = colours(), scene.look.orders[rule]
    winner, right = order.leaders[0], box.right()
    has_changed = winner != scene.look.clean_orders[rule].leaders[0]
    marks = [("changed", c.bad)] * has_changed + [("tie", c.warning)] * bool(
        order.level_with(winner)
    )
    for word, colour in marks:
        right = draw_pill(painter, QPointF(right, box.center().y()), word, colour).left() - XS
    name = QRectF(box.left(), box.top(), right - box.left(), box.height())
    text = name_within(scene, winner, box.width() - MARKS, size)
    draw_text(painter, name, text, c.bad if has_changed else c.text, size=size)
