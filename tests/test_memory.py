"""A fight that is dropped takes everything of its own with it."""

import gc

import pytest

import fracas


def objects_of_the_systems():
    """Named tuples are plain values, such as shapes, and bounded caches may share them between games."""
    gc.collect()
    ours = [each for each in gc.get_objects() if str(type(each).__module__).startswith("fracas.systems.")]
    return sorted(type(each).__qualname__ for each in ours if not isinstance(each, tuple))


@pytest.mark.parametrize(
    ("example", "ruling"),
    [("battle-line", "Levy.models-=1"), ("ambush", "Tyren.life-=1"), ("landing-party", "title=Ruled")],
)
def test_a_dropped_fight_is_freed(example, ruling):
    def play(seed):
        fight = fracas.Fight(fracas.load(example), seed)
        fight.set(ruling)
        fight.run()
        assert fight.state["finished"]

    play(1)
    before = objects_of_the_systems()
    play(2)
    assert objects_of_the_systems() == before
