"""The words that a regiment scenario may use, with their other spellings in three languages."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from fracas.core.scenario.spelling import fold
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.weapons import WEAPONS

TroopType = Literal[
    "infantry",
    "cavalry",
    "beast",
    "ogre",
    "swarm",
    "monster",
    "chariot",
    "light chariot",
    "war machine",
    "flyer",
]
Kit = Literal[
    "light armour", "heavy armour", "full plate armour", "shield", "magic shield", "barding", "scythes"
]
CommandModel = Literal["champion", "standard", "musician"]
if TYPE_CHECKING:
    RuleName = str
    WeaponName = str
    GearName = str
else:
    RuleName = Literal[tuple(SPECIAL_RULES)]
    WeaponName = Literal[tuple(WEAPONS)]
    GearName = Literal[Kit, WeaponName]
Roll = Literal["hits", "wounds", "saves", "wards"]
Tests = Literal[
    "break tests",
    "panic tests",
    "fear tests",
    "terror tests",
    "stupidity tests",
    "restraint tests",
    "psychology tests",
    "all tests",
]
Passed = Literal[Tests, "characteristic tests"]
Reroll = Literal[Roll, Tests, "flight", "pursuit"]
FaceName = Literal["front", "right", "rear", "left"]
Fate = Literal["standing", "fled", "run_down", "wiped_out", "off_table"]

CHARACTERISTICS = {
    "M": "move, movement, mouvement, movimiento",
    "WS": "weapon skill, CC, capacité de combat, HA, habilidad de armas",
    "BS": "ballistic skill, CT, capacité de tir, HP, habilidad de proyectiles",
    "S": "strength, F, force, fuerza",
    "T": "toughness, E, endurance, R, resistencia",
    "W": "wounds, PV, points de vie, H, heridas",
    "I": "initiative, iniciativa",
    "A": "attacks, attaques, ataques",
    "Ld": "leadership, Cd, commandement, L, liderazgo",
}

TYPES = {
    "infantry": "infanterie, infantería",
    "cavalry": "cavalerie, caballería",
    "beast": "beasts, bête, bêtes, bestia, bestias",
    "ogre": "ogres, ogre-sized, monstrous infantry, infanterie monstrueuse, ogro, infantería monstruosa",
    "swarm": "swarms, nuée, enjambre",
    "monster": "monstre, monstruo",
    "chariot": "heavy chariot, char, carro",
    "light chariot": "char léger, carro ligero",
    "war machine": "machine de guerre, máquina de guerra",
    "flyer": "flyers, volants, voladores",
}

ARMOURS = {"light armour": 1, "heavy armour": 2, "full plate armour": 3}  # R7.2

GEAR = {
    **{name: record.other_names for name, record in WEAPONS.items()},
    "light armour": "light armor, armure légère, armadura ligera",
    "heavy armour": "heavy armor, armure lourde, armadura pesada",
    "full plate armour": "full plate, full plate armor, plate armour, gromril, gromril armour, "
    "gromril armor, armure de plates, armadura de placas",
    "shield": "shields, bouclier, escudo",
    "magic shield": "bouclier magique, escudo mágico",
    "barding": "caparaçon, barda",
    "scythes": "faux, cuchillas",
}

RULES = {name: record.other_names for name, record in SPECIAL_RULES.items()}

FACES = {
    "front": "avant, frente",
    "right": "right flank, droite, flanc droit, derecha, flanco derecho",
    "rear": "arrière, retaguardia",
    "left": "left flank, gauche, flanc gauche, izquierda, flanco izquierdo",
}

# Keys that several tables have.
KEYS = {
    "profile": "profil, perfil",
    "weapon": "arme, arma",
    "rules": "rule, special rules, règles, règles spéciales, reglas, reglas especiales",
    "effects": "effect, effets, efectos",
    "ward": "ward save, sauvegarde invulnérable, salvación especial, TSE",
    "save": "armour save, armor save, sauvegarde, sauvegarde d'armure, salvación, TSA",
    "multiple_wounds": "blessures multiples, heridas múltiples",
    "items": "item, magic items, objets, objetos",
    "keywords": "keyword, mots-clés, palabras clave",
    "missile": "missile weapon, arme de tir, arma de proyectiles",
    "range": "portée, alcance",
    "impact_hits": "touches d'impact, impactos por carga",
    "count": "number, número, cantidad",
    "against": "contre, contra",
    "file": "colonne, columna",
    "at": "position, posición",
    "facing": "orientation, encaramiento",
}


def by_spelling(*tables: Mapping[str, str]) -> dict[str, str]:
    """Each word, by every spelling of it as `fold` gives that."""
    words = [(word, others) for table in tables for word, others in table.items()]
    found = {fold(other): word for word, others in words for other in others.split(",") if other}
    return found | {fold(word): word for word, _others in words}
