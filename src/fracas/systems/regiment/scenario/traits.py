"""What a model may be: its keywords, and the other traits that a condition can ask about. A1.1."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, Field

from fracas.core.errors import InputError
from fracas.core.scenario.model import Name
from fracas.core.scenario.spelling import fold, shown, suggestion
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario import vocabulary

# Each has the keyword that it implies, and its other spellings.
KEYWORDS = {
    "human": ("", "humain, humano"),
    "empire": ("human", "impérial, imperio"),
    "bretonnian": ("human", "bretonnien, bretoniano"),
    "kislevite": ("human", "kislevita"),
    "halfling": ("", "halfelin, mediano"),
    "ogre": ("", "ogro"),
    "dwarf": ("", "nain, enano"),
    "slayer": ("dwarf", "tueur, matador"),
    "elf": ("", "elfe, elfo"),
    "high elf": ("elf", "haut elfe, alto elfo"),
    "dark elf": ("elf", "elfe noir, elfo oscuro"),
    "wood elf": ("elf", "elfe sylvain, elfo silvano"),
    "witch elf": ("dark elf", "furie, elfa bruja"),
    "forest spirit": ("", "esprit de la forêt, espíritu del bosque"),
    "greenskin": ("", "peau-verte, piel verde"),
    "orc": ("greenskin", "orque, orco"),
    "black orc": ("orc", "orque noir, orco negro"),
    "savage orc": ("orc", "orque sauvage, orco salvaje"),
    "goblin": ("greenskin", "gobelin"),
    "night goblin": ("goblin", "gobelin de la nuit, goblin nocturno"),
    "hobgoblin": ("greenskin", "hobgobelin"),
    "snotling": ("greenskin", "morveux"),
    "gnoblar": ("greenskin", ""),
    "squig": ("", "garrapato"),
    "skaven": ("", ""),
    "clan eshin": ("skaven", ""),
    "clan moulder": ("skaven", ""),
    "clan pestilens": ("skaven", ""),
    "clan skryre": ("skaven", ""),
    "lizardman": ("", "homme-lézard, hombre lagarto"),
    "saurus": ("lizardman", "saurio"),
    "skink": ("lizardman", "eslizón"),
    "kroxigor": ("lizardman", ""),
    "slann": ("lizardman", ""),
    "chaos": ("", "caos"),
    "chaos mortal": ("chaos", "mortel du chaos, mortal del caos"),
    "beastman": ("chaos", "homme-bête, hombre bestia"),
    "minotaur": ("beastman", "minotaure, minotauro"),
    "daemon": ("chaos", "démon, demonio"),
    "chaos dwarf": ("chaos", "nain du chaos, enano del caos"),
    "bull centaur": ("chaos dwarf", "centaure-taureau, centauro toro"),
    "undivided": ("", "universel, absoluto"),
    "khorne": ("", ""),
    "nurgle": ("", ""),
    "slaanesh": ("", ""),
    "tzeentch": ("", ""),
    "undead": ("", "mort-vivant, no muerto"),
    "vampire counts": ("undead", "comtes vampires, condes vampiro"),
    "tomb kings": ("undead", "rois des tombes, reyes funerarios"),
    "vampire": ("undead", "vampiro"),
    "wight": ("undead", "revenant, tumulario"),
    "skeleton": ("undead", "squelette, esqueleto"),
    "zombie": ("undead", "zombi"),
    "construct": ("undead", "construction, constructo"),
    "hierophant": ("", "hiérophante, hierofante"),
    "dogs of war": ("", "mercenaire, mercenario"),
    "paymaster": ("", "trésorier-payeur, pagador"),
    "knight": ("", "chevalier, caballero"),
    "peasant": ("", "paysan, campesino"),
    "slave": ("", "esclave, esclavo"),
    "troll": ("", ""),
    "giant": ("", "géant, gigante"),
    "dragon": ("", ""),
    "large target": ("", "grande cible, objetivo grande"),
    "wizard": ("", "sorcier, hechicero"),
    "handler": ("", "dresseur, cuidador"),
}

# Those that follow from what a model is and does.
ROLES = {
    "character": "personnage, personaje",
    "champion": "campeón",
    "trooper": "soldat, soldado",
    "general": "",
    "battle standard": "grande bannière, estandarte de batalla",
    "mount": "monture, montura",
    "single model": "figurine isolée, miniatura individual",
    "man-sized": "de taille humaine, de tamaño humano",
    "big": "gros, grande",
    "magic weapon": "arme magique, arma mágica",
    "missile weapon": "arme de tir, arma de proyectiles",
    "war beast": "bête de guerre, bestia de guerra",
    "ogre-sized": "de la taille d'un ogre, de tamaño ogro",
    "nobody": "personne, nadie",
}
TYPES = {name: others for name, others in vocabulary.TYPES.items() if name not in ("ogre", "beast")}
TYPE_TRAITS = {"ogre": {"ogre-sized"}, "beast": {"war beast"}, "light chariot": {"light chariot", "chariot"}}

_KEYWORD_SPELLINGS = {name: others for name, (_implied, others) in KEYWORDS.items()}
TRAITS = vocabulary.by_spelling(vocabulary.RULES, vocabulary.GEAR, TYPES, ROLES, _KEYWORD_SPELLINGS)
_KEYWORDS = vocabulary.by_spelling(_KEYWORD_SPELLINGS)


def own_word(word: str) -> str | None:
    """A word that a user has made up starts with #, so that a slip in any other is caught."""
    return "#" + fold(word[1:]) if word.startswith("#") and fold(word[1:]) else None


def _keyword(word: str) -> str:
    if found := own_word(word) or _KEYWORDS.get(fold(word)):
        return found
    unknown = _("unknown keyword {word}; one of your own must start with #.", word=shown(word))
    raise InputError(f"{unknown} {suggestion(word, KEYWORDS)}")


Keywords = Annotated[list[Annotated[Name, AfterValidator(_keyword)]], Field(max_length=50)]


def implied_by(keywords: Iterable[str]) -> set[str]:
    """With the wider ones: a night goblin is a goblin, and so a greenskin."""
    found = set()
    for word in keywords:
        while word:
            found.add(word)
            word = KEYWORDS[word][0] if word in KEYWORDS else ""
    return found
