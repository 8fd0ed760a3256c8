import pytest

from fracas import InputError
from fracas.reading.axes import read_axis


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("15..18", [15, 16, 17, 18]),
        (" 15 .. 30 by 5 ", [15, 20, 25, 30]),
        ("15…24 PAR 5", [15, 20]),
        ("15..30:10", [15, 25]),
        ("2..−1", [2, 1, 0, -1]),
        ("0..0.3 step 0.1", [0.0, 0.1, 0.2, 0.3]),
        ("1..3, 10; 2,", [1, 2, 3, 10]),
        ("[5, 6]", [5, 6]),
        ("spear, great weapon", ["spear", "great weapon"]),
        ("arme d'hast, \"a, b\", lance d'arçon", ["arme d'hast", "a, b", "lance d'arçon"]),
        ('[], ["shield"], ["shield", "light armour"]', [[], ["shield"], ["shield", "light armour"]]),
        ("{ WS = 3 }, { WS = 4 }", [{"WS": 3}, {"WS": 4}]),
        ("true,false,4+,nan", [True, False, "4+", "nan"]),
    ],
)
def test_values(text, values):
    found = read_axis(f"A.key={text}").values
    assert [(value, type(value)) for value in found] == [(value, type(value)) for value in values]


def test_several_keys_can_move_together_and_a_name_can_be_quoted():
    axis = read_axis('"Mr. = X".skill = Homme d\'armes.skill = 7..8')
    assert axis == ((("Mr. = X", "skill"), ("Homme d'armes", "skill")), (7, 8))


@pytest.mark.parametrize(
    "text",
    ["A.skill", "A.skill=", "=3", "A.b=1..", "A.b=1..x", "A.b=5-9", "A.b=1..5 by 0", "A.b=1..99999999"],
)
def test_what_is_not_understood_is_refused(text):
    with pytest.raises(InputError):
        read_axis(text)
