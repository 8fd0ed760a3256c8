"""Random scenarios for the manual's example of a new system."""

from hypothesis import strategies as st


def _side(name):
    knight = {"name": st.just(f"{name} knight"), "aim": st.integers(2, 6), "seat": st.integers(1, 3)}
    return st.fixed_dictionaries(knight | {"reckless": st.booleans()}).map(
        lambda k: {"name": name, "knight": [k]}
    )


tiny = small = any_size = st.tuples(_side("Red"), _side("Blue")).map(
    lambda sides: {"system": "joust", "side": list(sides)}
)
