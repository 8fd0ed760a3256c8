"""Lays one combat out on the table, with no body on top of another or of anything else. R3.3."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from fracas.systems.regiment.geometry import terrain
from fracas.systems.regiment.geometry.alignment import (
    Meeting,
    Sizes,
    align,
    models_in_contact,
    turning_points,
)
from fracas.systems.regiment.geometry.footprint import Footprint, beside
from fracas.systems.regiment.geometry.terrain import Shape
from fracas.systems.regiment.state import Link, Pose

_MOST_TRIES = 3000  # places, in the search for one layout

Cost = tuple[int, float]  # the models that are kept out of contact, and the sum of the slides squared


class Plan(NamedTuple):
    """A combat to lay out. The anchor stays where it is, and the rest must keep clear of the crowd."""

    links: tuple[Link, ...]
    sizes: Sizes
    anchor: int
    pose: Pose
    crowd: tuple[Shape, ...] = ()


class Layout(NamedTuple):
    links: tuple[Link, ...]  # as planned, but with a fixed offset for those that had to slide aside
    places: Mapping[int, Footprint]


def _outwards(plan: Plan) -> list[tuple[int, Meeting]] | None:
    """Each body but the anchor, with the meeting that places it. None if a face has too little room."""
    meetings = align(plan.links, plan.sizes)
    if not set(plan.links) <= {each.link for each in meetings}:
        return None
    reached, order = [plan.anchor], []
    for known in reached:
        for meeting in meetings:
            if meeting.link.holds(known) and (body := meeting.link.other(known)) not in reached:
                reached.append(body)
                order.append((body, meeting))
    return order


def _aligned(plan: Plan, order: list[tuple[int, Meeting]]) -> Iterator[tuple[int, Footprint]]:
    sizes = {body: size for body, _side, size in plan.sizes}
    places = {plan.anchor: Footprint(plan.pose, sizes[plan.anchor])}
    yield plan.anchor, places[plan.anchor]
    for body, meeting in order:
        known = places[meeting.link.other(body)]
        places[body] = Footprint(beside(known, meeting, body, sizes[body]), sizes[body])
        yield body, places[body]


@lru_cache(maxsize=4096)
def as_aligned(plan: Plan) -> Layout | None:
    """With each body where its line puts it, if all of those places are clear."""
    if (order := _outwards(plan)) is None:
        return None
    places: dict[int, Footprint] = {}
    for body, place in _aligned(plan, order):
        if places and terrain.overlaps(place, [*places.values(), *plan.crowd]):
            return None
        places[body] = place
    return Layout(plan.links, places)


def crowded_out(plan: Plan) -> list[Link]:
    """For a combat that has no layout: the contacts that bring its outermost body on top of another."""
    places: dict[int, Footprint] = {}
    lost = [plan.links[-1]]
    for body, place in _aligned(plan, _outwards(plan) or []):
        if terrain.overlaps(place, places.values()):
            lost = [link for link in plan.links if link.holds(body) and link.other(body) in places] or lost
        places[body] = place
    return lost


@lru_cache(maxsize=4096)
def lay_out(plan: Plan) -> Layout | None:
    """Of the layouts that are clear, the one with the most models in contact, and then the least sliding."""
    if layout := as_aligned(plan):
        return layout
    order = _outwards(plan)
    return None if order is None else _Search(plan, order).run()


def freed(links: Iterable[Link]) -> list[Link]:
    """With those that had to make way free to seek the best place again."""
    return [link._replace(offset=None, makes_way=False) if link.makes_way else link for link in links]


def _held_at(link: Link, offset: float) -> Link:
    return link._replace(offset=round(offset, 2) + 0.0, makes_way=link.makes_way or link.offset is None)


class _Search:
    """Tries each body's places in turn, the best first, and gives up a branch that cannot beat the best."""

    def __init__(self, plan: Plan, order: list[tuple[int, Meeting]]) -> None:
        self.plan, self.order, self.tries = plan, order, 0
        self.sizes = {body: size for body, _side, size in plan.sizes}
        self.best: tuple[Cost, Layout] | None = None

    def run(self) -> Layout | None:
        anchor = self.plan.anchor
        self._extend({anchor: Footprint(self.plan.pose, self.sizes[anchor])}, {}, (0, 0.0))
        return self.best[1] if self.best else None

    def _extend(self, places: dict[int, Footprint], offsets: dict[Link, float], so_far: Cost) -> None:
        if len(offsets) == len(self.order):
            if layout := self._fixed(offsets):
                self.best = so_far, layout
            return
        body, meeting = self.order[len(offsets)]
        link, size = meeting.link, self.sizes[body]
        known, crowd = places[link.other(body)], [*places.values(), *self.plan.crowd]
        for (models, slide), offset in self._choices(body, meeting, known, crowd):
            cost = so_far[0] + models, so_far[1] + slide
            if self.tries >= _MOST_TRIES or (self.best and cost >= self.best[0]):
                return
            self.tries += 1
            place = Footprint(beside(known, Meeting(link, offset), body, size), size)
            if not terrain.overlaps(place, crowd):
                self._extend(places | {body: place}, offsets | {link: offset}, cost)

    def _choices(
        self, body: int, meeting: Meeting, known: Footprint, crowd: list[Shape]
    ) -> list[tuple[Cost, float]]:
        """Where a model comes into contact or leaves it, and where the body just clears a corner."""
        link, usual = meeting
        pair = self.sizes[link.unit], self.sizes[link.against], link.face
        offsets, face = turning_points(*pair), link.face_of(link.other(body))
        low, high = min(offsets), max(offsets)
        corners = [known.measured_from(face, each)[0] for shape in crowd for each in terrain.corners(shape)]
        ends = self.sizes[body].span(link.face_of(body))
        # In half millimetres, so that an offset is the same once it has been saved.
        offsets |= {usual, *(round(2 * (corner + end)) / 2 for corner in corners for end in ends)}
        models = {each: models_in_contact(*pair, each) for each in offsets if low <= each <= high}
        if link.offset is not None:  # it slides no further than it must
            models = dict.fromkeys(models, 0)
        most = max(models.values())
        return sorted(((most - count, (each - usual) ** 2), each) for each, count in models.items())

    def _fixed(self, offsets: dict[Link, float]) -> Layout | None:
        """Fixes those that have slid aside, or if need be all, so that the next round is fought as placed."""
        slid = {link: offsets[link] for _body, (link, usual) in self.order if offsets[link] != usual}
        for fixed in (slid, offsets):
            links = [_held_at(k, fixed[k]) if k in fixed else k for k in self.plan.links]
            if layout := as_aligned(self.plan._replace(links=tuple(links))):
                return layout
        return None
