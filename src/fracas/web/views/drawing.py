"""Turns a system's shapes into SVG. It is drawn for a phone and for a desk, to be legible on both."""

import json
from collections.abc import Iterator, Sequence
from math import atan2, ceil, cos, dist, floor, log10, sin, tau
from typing import TypeGuard

from markupsafe import Markup

from fracas.core.language import _, decimal
from fracas.core.plugins.display import Area, Caption, Drawing, Piece, Point, Ring, Shape, Stroke, Token
from fracas.web.views.icons import icon
from fracas.web.views.markup import Content, tag
from fracas.web.views.names import initials, shortened
from fracas.web.views.room import Box, Room, gap_to

_SIZES = {"on-narrow": (340, 290), "on-wide": (640, 430)}  # the width, and the greatest height
_MARGIN = 34
_LETTER, _LINE = 7.6, 17  # the room that text takes
_RADIUS = 12
_KNOB = 24  # behind a piece, where no enemy is as a rule
_ROW = 50
_CROWD = 24  # tokens, past which they are drawn small and only the one who acts is named
_WORTH_ZOOMING = 1.4
_ZOOM_ICONS = (("whole", "zoom in"), ("close", "zoom out"))
_SLIGHT = 30  # square pixels of overlap
_HATCHING = Markup(
    '<svg class="spoken" aria-hidden="true"><pattern id="hatching" width="5" height="5" '
    'patternUnits="userSpaceOnUse"><path d="M0 5L5 0"/></pattern></svg>'
)


def draw(drawing: Drawing, description: str) -> Content:
    pictures: list[Content] = [_HATCHING]
    for classes, size in _SIZES.items():
        whole = _Picture(drawing, list(_points(drawing)), *size)
        close = _Picture(drawing, drawing.close_up, *size) if drawing.close_up else whole
        if close.zoom > _WORTH_ZOOMING * whole.zoom:
            both = whole.svg("whole", description), close.svg("close", description), _zoom_button()
            pictures.append(tag("div", classes, both))
        else:
            pictures.append(tag("div", classes, whole.svg("", description)))
    return (
        _track(drawing) if drawing.track else None,
        pictures,
        tag("p", "key", (tag("span", "", each) for each in drawing.legend)) if drawing.legend else None,
    )


def _track(drawing: Drawing) -> Markup:
    stages = (
        tag(
            "li",
            "now" if each.is_now else "",
            tag("b", "", each.label),
            (tag("span", "", note) for note in each.notes),
            aria_current="step" if each.is_now else None,
        )
        for each in drawing.track
    )
    return tag("div", "track", tag("span", "kind", drawing.track_title), tag("ol", "", stages))


def _zoom_button() -> Markup:
    icons = (icon(name, when) for when, name in _ZOOM_ICONS)
    label = _("Zoom in or out")
    return tag(
        "button", "button icon zoom", icons, type="button", data_unfold="", aria_label=label, title=label
    )


def _points(drawing: Drawing) -> Iterator[Point]:
    """Those that must be in view. A range, or the table's edge, may run off the picture."""
    yield from drawing.room
    for shape in drawing.shapes:
        if isinstance(shape, Token):
            yield shape.at
        elif isinstance(shape, Stroke):
            yield from (shape.start, shape.end)
        elif isinstance(shape, Area) and shape.kind != "edge":
            yield from shape.outline


def _bounds(points: Sequence[Point]) -> Box:
    xs, ys = zip(*points or [(0.0, 0.0)], strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _outline(corners: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)


def _length(text: str) -> float:
    return (len(text) + 0.6 * sum(map(text.count, "MWmw"))) * _LETTER


def _is_wall(shape: Shape) -> TypeGuard[Area]:
    return isinstance(shape, Area) and shape.kind == "solid"


def _side(side: int | None) -> str:
    return "" if side is None else f"side-{side}"


class _Picture:
    def __init__(self, drawing: Drawing, in_view: Sequence[Point], width: int, tallest: int) -> None:
        self._drawing, self._width = drawing, width
        left, bottom, right, top = _bounds(in_view)
        if drawing.unit:
            moves = (each.radius for each in drawing.shapes if isinstance(each, Ring) and each.kind == "move")
            least = 2 * max(moves, default=0)
            across, up = max(right - left, least), top - bottom
            across = across if across or up else 10.0
            rooms = ((width - 2 * _MARGIN, across), (tallest - 2 * _MARGIN - 10, up))
            self.zoom = self._zoom_up = min(room / length for room, length in rooms if length)
            self._height = max(up * self.zoom + 2 * _MARGIN + 10, tallest * 0.6)
        else:
            self.zoom, self._zoom_up = width * 0.22 / ((right - left) or 1), _ROW
            self._height = (top - bottom + 1) * _ROW + 8
        self._left = (left + right - width / self.zoom) / 2
        self._top = (bottom + top + self._height / self._zoom_up) / 2
        self._room = Room(width, self._height)
        if drawing.close_up:
            self._room.take((width - 36, 0, width, 36))  # the zoom button
        self._is_crowded = (
            bool(drawing.unit) and sum(isinstance(each, Token) for each in drawing.shapes) > _CROWD
        )
        self._spots: dict[Point, Point] = {}
        self._token_spots: dict[str, Point] = {}
        self._names = [each.name for each in drawing.shapes if isinstance(each, Token)]
        self._names += [each.text.split("\n")[0] for each in drawing.shapes if isinstance(each, Caption)]

    def _clipped(self, text: str, room: float) -> str:
        return shortened(text, max(6, int(room / _LETTER)), self._names)

    def _at(self, point: Point) -> Point:
        return (point[0] - self._left) * self.zoom, (self._top - point[1]) * self._zoom_up

    def svg(self, classes: str, description: str) -> Markup:
        drawing, shapes = self._drawing, self._drawing.shapes
        listed = sorted((each for each in shapes if isinstance(each, Token)), key=lambda each: each.is_out)
        tokens = [(each, self._spot(each)) for each in listed]
        layers: list[Content] = [list(self._grid()) if drawing.unit else None]
        areas = [each for each in shapes if isinstance(each, Area)]
        strokes = [each for each in shapes if isinstance(each, Stroke)]
        layers += [self._area(each) for each in areas if each.side is None and each.kind != "facing"]
        layers += [self._stroke(each) for each in strokes if each.kind != "contact"]
        layers += [self._area(each) for each in areas if each.side is not None or each.kind == "facing"]
        layers += [self._stroke(each) for each in strokes if each.kind == "contact"]
        layers += [self._token(*each) for each in reversed(tokens)]
        pieces = [self._piece(each) for each in drawing.pieces]  # before the labels, which avoid the knobs
        layers += [self._token_label(*each) for each in tokens]
        layers += [self._caption(each) for each in shapes if isinstance(each, Caption)]
        layers += [self._measure(each) for each in strokes if each.text]
        layers[1:1] = [self._ring(each) for each in shapes if isinstance(each, Ring)]
        if pieces:  # named, so that one in hand outlasts a change of the rest
            layers.append(tag("g", "", pieces, name="pieces"))
        places = max(0, ceil(log10(self.zoom)) - 1)
        return tag(
            "svg",
            f"picture {classes}" + " map" * bool(drawing.unit),
            layers,
            tag("path", "pin", d="M-9 0H9M0 -9V9", transform="translate(-99 -99)"),
            viewBox=f"0 0 {self._width} {self._height:.0f}",
            role="group" if drawing.pieces else "img",
            data_zoom=f"{self.zoom:.9g}" if drawing.pieces else None,
            aria_label=description,
            data_map=json.dumps([self._left, self._top, self.zoom, places]) if drawing.at_a_point else None,
        )

    def _piece(self, piece: Piece) -> Markup:
        """What a finger or the keyboard takes hold of. It lies over all else."""
        corners = [self._at(each) for each in piece.outline]
        x, y = self._at(piece.centre) if corners else self._token_spots[piece.name]
        shapes = [
            tag("polygon", kind, points=_outline(corners))
            if corners
            else tag("circle", kind, cx=x, cy=y, r=_RADIUS + 4)
            for kind in ("grip", "rim")
        ]
        if corners and dist(corners[0], corners[2]) < _RADIUS:
            shapes.append(tag("circle", "grip", cx=x, cy=y, r=_RADIUS))
        if piece.can_turn:
            (a, b), (c, d) = corners[2:]
            rear_x, rear_y = (a + c) / 2, (b + d) / 2
            share = _KNOB / (dist((x, y), (rear_x, rear_y)) or 1)
            knob = {"cx": rear_x + (rear_x - x) * share, "cy": rear_y + (rear_y - y) * share}
            self._room.take((knob["cx"] - 7, knob["cy"] - 7, knob["cx"] + 7, knob["cy"] + 7))
            stalk = tag("path", d=f"M{rear_x:.1f} {rear_y:.1f}L{knob['cx']:.1f} {knob['cy']:.1f}")
            ends = tag("circle", "grip", r=_RADIUS - 2, **knob), tag("circle", "dot", r=6, **knob)
            shapes.append(tag("g", "knob", stalk, ends))
        return tag(
            "g",
            f"piece {_side(piece.side)}" + " idle" * piece.is_idle,
            shapes,
            tabindex=0,
            role="button",
            aria_label=piece.name,
            aria_describedby="piece-keys",
            name=piece.key,
            data_piece=piece.key,
            data_centre=f"[{x:.1f},{y:.1f}]",
        )

    def _grid(self) -> Iterator[Markup]:
        """Squares of a round size, and one side of a square as the scale."""
        scale = self._drawing.scale
        rough = 45 / self.zoom * scale
        power = floor(log10(rough))
        size = next(each * 10.0**power for each in (1, 2, 5, 10) if each * 10.0**power >= rough)
        step = size / scale * self.zoom
        x, y = (each % step for each in self._at((0, 0)))
        lines = [f"M{x + n * step:.1f} 0V{self._height:.0f}" for n in range(ceil(self._width / step))]
        lines += [f"M0 {y + n * step:.1f}H{self._width}" for n in range(ceil(self._height / step))]
        yield tag("path", "grid", d="".join(lines))
        foot, text = self._height - 8, f"{decimal(size, max(0, -floor(log10(size))))} {self._drawing.unit}"
        yield tag("path", "scale", d=f"M8 {foot - 5:.0f}v5h{step:.1f}v-5")
        yield tag("text", "measure start", text, x=14 + step, y=foot + 1)
        self._room.take((0, foot - 12, step + 14 + len(text) * _LETTER, self._height))

    def _area(self, area: Area) -> Content:
        corners = [self._at(each) for each in area.outline]
        left, top, right, bottom = box = _bounds(corners)
        if area.kind in ("footprint", "apart", "solid", "rough"):
            self._room.take(box)
        if area.kind == "facing" and dist(*corners[:2]) < 3:
            return None
        shape = tag("polygon", f"{area.kind} {_side(area.side)}", points=_outline(corners))
        size = min(right - left, bottom - top, 22) * 0.7
        if not area.text or size < 6:
            return shape
        middle = {"x": (left + right) / 2, "y": (top + bottom) / 2}
        return shape, tag("text", "inside", area.text, style=f"font-size:{size:.1f}px", **middle)

    def _stroke(self, stroke: Stroke) -> Content:
        (x, y), (x2, y2) = (self._spots.get(each) or self._at(each) for each in (stroke.start, stroke.end))
        path, angle = f"M{x:.1f} {y:.1f}L{x2:.1f} {y2:.1f}", atan2(y2 - y, x2 - x)
        line = tag("path", f"stroke {stroke.kind} {_side(stroke.side)}", d=path)
        if stroke.kind not in ("aim", "flight"):
            return line
        # Its end lies under whatever it leads to, so its head is drawn on the way.
        tip = max(dist((x, y), (x2, y2)) * 0.45, 10)
        a, b = x + tip * cos(angle), y + tip * sin(angle)
        barbs = [(a - 11 * cos(angle + turn), b - 11 * sin(angle + turn)) for turn in (0.5, -0.5)]
        self._room.take(_bounds([(a, b), *barbs]))
        return line, tag("polygon", f"arrowhead {_side(stroke.side)}", points=_outline([(a, b), *barbs]))

    def _ring(self, ring: Ring) -> Content:
        (x, y), radius = self._at(ring.centre), ring.radius * self.zoom
        if radius > 20 * self._width:
            return None
        half = len(ring.text) * _LETTER / 2
        for turn in (6, 18, 0, 12, *range(1, 24)):
            a, b = x + radius * cos(turn * tau / 24), y - radius * sin(turn * tau / 24)
            box = a - half, b - 9, a + half, b + 9
            if radius > half and not self._room.crowding(box):
                self._room.take(box)
                return tag("circle", ring.kind, cx=x, cy=y, r=radius), tag(
                    "text", "measure", ring.text, x=a, y=b + 4
                )
        return tag("circle", ring.kind, cx=x, cy=y, r=radius)

    def _spot(self, token: Token) -> Point:
        """Where it is drawn: at its place, or as near as leaves the other tokens in sight."""
        x, y = self._at(token.at)

        def box(spot: Point) -> Box:
            reach = _RADIUS * (0.7 if token.is_out else 0.5 if self._is_crowded else 1)
            return spot[0] - reach, spot[1] - reach, spot[0] + reach, spot[1] + reach

        spot = x, y
        if not (token.is_out or self._is_crowded) and self._room.overlap(box(spot)):
            walls = Room(self._width, self._height)
            for wall in filter(_is_wall, self._drawing.shapes):
                walls.take(_bounds(list(map(self._at, wall.outline))))
            turns = ((2 * _RADIUS * (n / 6) ** 0.5, n * 2.4) for n in range(1, 100))
            spiral = ((x + reach * cos(angle), y + reach * sin(angle)) for reach, angle in turns)
            spot = next(
                (each for each in spiral if not self._room.overlap(box(each)) + walls.overlap(box(each))),
                spot,
            )
        self._room.take(box(spot))
        self._spots.setdefault(token.at, spot)
        self._token_spots[token.name] = spot
        return spot

    def _token(self, token: Token, spot: Point) -> Content:
        (x, y), (true_x, true_y) = spot, self._at(token.at)
        reach = _RADIUS + 3
        body = (
            tag("polygon", "body", points=f"0,-{reach} {reach},0 0,{reach} -{reach},0")
            if token.side
            else tag("circle", "body", r=_RADIUS)
        )
        return (
            tag("path", "stroke leader", d=f"M{x:.1f} {y:.1f}L{true_x:.1f} {true_y:.1f}")
            if x != true_x
            else None,
            tag(
                "g",
                f"token side-{token.side}" + " out" * token.is_out + " small" * self._is_crowded,
                tag("title", "", token.name),
                tag("circle", "acting", r=_RADIUS + 7) if token.is_acting else None,
                body,
                tag("text", "inside", "✕" if token.is_out else initials(token.name)),
                transform=f"translate({x:.1f} {y:.1f})",
            ),
        )

    def _token_label(self, token: Token, spot: Point) -> Content:
        (x, y), classes = spot, f"caption side-{token.side}" + " out" * token.is_out
        gauge, reach = f"{token.left}/{token.full}", _RADIUS + (7 if token.is_acting else 3)
        if token.label_at == "below" and self._is_crowded and not token.is_acting:
            return None
        if token.label_at == "below":
            box, lines = (x - reach, y - reach, x + reach, y + reach), [token.name, gauge]
            whole = None if token.is_out else self._label(box, lines, classes, True, spot)
            return whole or self._label(box, lines[:1], classes, token.is_out, spot)
        sign = -1 if token.label_at == "left" else 1
        x += sign * (_RADIUS + 11)
        room, anchor = (x, "end") if sign < 0 else (self._width - x, "start")
        bar = min(room - 52, 110)
        start = x - bar if sign < 0 else x
        return tag(
            "g",
            classes,
            tag("text", anchor, self._clipped(token.name, room), x=x, y=y - 3),
            tag("rect", "gauge", x=start, y=y + 6, width=bar, height=6, rx=3),
            tag(
                "rect",
                "filled",
                x=start,
                y=y + 6,
                width=bar * min(1.0, token.left / (token.full or 1)),
                height=6,
                rx=3,
            ),
            tag("text", f"measure {anchor}", gauge, x=x + sign * (bar + 5), y=y + 14),
        )

    def _caption(self, caption: Caption) -> Content:
        box, lines = _bounds([self._at(point) for point in caption.around]), caption.text.split("\n")
        classes = f"caption {_side(caption.side)}"
        whole = self._label(box, lines, classes, if_room=True)
        return whole or self._label(box, lines[:1], classes, if_room=caption.side is None)

    def _measure(self, stroke: Stroke) -> Content:
        """Somewhere along its line, if there is room."""
        (x, y), (x2, y2) = self._at(stroke.start), self._at(stroke.end)
        for share in (1.0, 0.5) if stroke.kind == "flight" else (0.6, 0.75, 0.3, 0.85, 0.2):
            a, b = x + (x2 - x) * share, y + (y2 - y) * share
            if label := self._label((a, b, a, b), [stroke.text], "measure", if_room=True):
                return label
        return None

    def _label(
        self, beside: Box, lines: list[str], classes: str, if_room: bool = False, token: Point | None = None
    ) -> Markup | None:
        """Wherever round `beside` it hides the least. A line ties it to its `token`, if that is in doubt."""
        if beside[2] < 0 or beside[3] < 0 or beside[0] > self._width or beside[1] > self._height:
            return None
        lines = [self._clipped(line, self._width * 0.55) for line in lines]
        across, down = max(map(_length, lines)) / 2, len(lines) * _LINE / 2
        left, top, right, bottom = beside
        middle_x = min(max((left + right) / 2, across + 3), self._width - across - 3)
        xs, ys = (
            (middle_x, right + across + 4, left - across - 4),
            ((top + bottom) / 2, bottom + down + 2, top - down - 2),
        )
        order = ((0, 1), (0, 2), (1, 0), (2, 0), (1, 1), (2, 1), (1, 2), (2, 2))
        boxes = [(xs[i] - across, ys[j] - down, xs[i] + across, ys[j] + down) for i, j in order]
        others = [spot for spot in self._token_spots.values() if spot != token] if token else []

        def misleads(box: Box) -> bool:
            x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
            return token is not None and any(
                gap_to(part, each) < gap_to(part, token) + _RADIUS / 2
                for part in (box, (x, y, x, y))
                for each in others
            )

        box = min(boxes, key=lambda box: self._room.crowding(box) + _SLIGHT * misleads(box))
        if token and self._room.crowding(box) > _SLIGHT and not if_room:
            rounds = ((_RADIUS * (2 + n // 12), n * tau / 12) for n in range(96))
            spots = (
                (token[0] + (far + across) * cos(a), token[1] + (far + down) * sin(a)) for far, a in rounds
            )
            further = ((x - across, y - down, x + across, y + down) for x, y in spots)
            box = next((each for each in further if not self._room.crowding(each)), box)
        if if_room and self._room.crowding(box) > _SLIGHT:
            return None
        self._room.take(box)
        texts = (
            tag("text", "measure" if n else "", line, x=box[0] + across, y=box[1] + 13 + n * _LINE)
            for n, line in enumerate(lines)
        )
        if not token or (box in boxes and not misleads(box)):
            return tag("g", classes, texts)
        x, y = min(max(token[0], box[0]), box[2]), min(max(token[1], box[1]), box[3])
        share = _RADIUS / max(_RADIUS, dist(token, (x, y)))
        start = token[0] + (x - token[0]) * share, token[1] + (y - token[1]) * share
        return tag("g", classes, tag("path", "stroke tie", d=f"M{_outline([start])}L{x:.1f} {y:.1f}"), texts)
