"""The ground that the bodies take up at one moment, and which of them are close to a place."""

from math import dist

from fracas.core.caching import cached
from fracas.systems.regiment.geometry.footprint import Footprint, circle
from fracas.systems.regiment.measures import HAIR


class Scene:
    """A body that has got away or been destroyed has no place in it."""

    def __init__(self, places: tuple[Footprint | None, ...]) -> None:
        self._circles = [(body, each.pose.area, *circle(each)) for body, each in enumerate(places) if each]

    @cached
    def around(self, place: Footprint, inches: float, but: tuple[int, ...]) -> list[int]:
        """The bodies that may be so close to a place, however they turn."""
        (centre, radius), area = circle(place), place.pose.area
        return [
            body
            for body, its_area, its_centre, its_radius in self._circles
            if its_area == area
            and body not in but
            and dist(centre, its_centre) <= radius + its_radius + inches + HAIR
        ]
