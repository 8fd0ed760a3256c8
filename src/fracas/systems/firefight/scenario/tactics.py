"""F7. The keys that say what a fighter does when nobody chooses for it."""

from typing import ClassVar, Literal

from fracas.core.scenario.model import Model
from fracas.systems.firefight.scenario.options import Share


class Tactics(Model):
    spellings: ClassVar[dict[str, str]] = {
        "target": "cible, objetivo",
        "spread": "spread at random, at random, random, au hasard, al azar",
        "best shot": "the best shot, le meilleur tir, meilleur tir, el mejor tiro, mejor tiro",
        "most dangerous": "le plus dangereux, plus dangereux, el más peligroso, más peligroso",
        "weakest": "le plus faible, plus faible, el más débil, más débil",
        "nearest": "le plus proche, plus proche, el más cercano, más cercano",
        "take_cover": "se mettre à couvert, cubrirse",
        "hold": "garder, guardar",
        "dodge": "esquive, esquiva",
        "spend_protection": "dépenser la protection, gastar protección",
        "use": "utiliser, usar",
        "never": "jamais, nunca",
        "always": "toujours, siempre",
        "to survive": "pour survivre, para sobrevivir",
        "sparingly": "avec mesure, con mesura",
        "reserve": "reserva",
        "when useful": "si utile, si es útil",
        "morale": "moral",
        "fight on": "tenir, resistir",
        "flee": "fuir, huir",
        "surrender": "se rendre, rendirse",
        "drop out": "abandonner, abandonar",
        "break_at_life": "seuil de vie, umbral de vida",
        "break_at_side": "seuil du camp, umbral del bando",
    }

    target: Literal["spread", "best shot", "most dangerous", "weakest", "nearest"] = "spread"
    take_cover: Literal["never", "when useful"] = "when useful"
    hold: Literal["never", "when useful"] = "when useful"
    dodge: Literal["never", "sparingly", "to survive", "reserve", "always"] = "sparingly"
    spend_protection: Literal["never", "to survive", "always"] = "to survive"
    use: Literal["never", "sparingly", "when useful"] = "sparingly"
    morale: Literal["fight on", "flee", "surrender", "drop out"] = "fight on"
    break_at_life: Share = "1/2"
    break_at_side: Share = "1/2"


def tactics_of(defaults: str, *tables: Tactics) -> Tactics:
    """Each table overrides those before it: a side's, then a ship's, then a fighter's own."""
    stated = _SIMPLE if defaults == "simple" else {}
    for tactics in tables:
        stated = stated | {key: getattr(tactics, key) for key in tactics.model_fields_set}
    return Tactics().model_copy(update=stated)


_SIMPLE = {
    "target": "nearest",
    "take_cover": "never",
    "hold": "never",
    "dodge": "to survive",
    "use": "when useful",
}
