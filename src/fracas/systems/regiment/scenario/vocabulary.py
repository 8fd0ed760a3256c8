"""The words that a regiment scenario may use, with their other spellings in three languages."""

from typing import Literal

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
WeaponName = Literal[
    "hand weapon",
    "two hand weapons",
    "great weapon",
    "flail",
    "morning star",
    "halberd",
    "spear",
    "lance",
    "pike",
    "pistol",
    "pair of pistols",
]
Kit = Literal[
    "light armour", "heavy armour", "full plate armour", "shield", "magic shield", "barding", "scythes"
]
CommandModel = Literal["champion", "standard", "musician"]
RuleName = Literal[
    "always strikes first",
    "strikes last",
    "shambling",
    "armour piercing",
    "ignores armour",
    "poisoned attacks",
    "immune to poison",
    "killing blow",
    "immune to killing blow",
    "flaming attacks",
    "flammable",
    "regeneration",
    "thick-skinned",
    "hatred",
    "frenzy",
    "fear",
    "terror",
    "immune to fear",
    "immune to panic",
    "immune to psychology",
    "stubborn",
    "unbreakable",
    "cold-blooded",
    "undead",
    "daemonic",
    "skirmishers",
    "fast cavalry",
    "flying",
]
Reroll = Literal["hits", "wounds", "saves", "wards", "break tests", "panic tests"]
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

# A French "lance" is a spear, but the English word wins: the French for it is "lance d'infanterie".
GEAR = {
    "hand weapon": "hand weapons, handweapon, arme de base, arma de mano",
    "two hand weapons": "additional hand weapon, extra hand weapon, deux armes de base, "
    "arme de base additionnelle, dos armas de mano, arma de mano adicional",
    "great weapon": "great weapons, arme lourde, arma a dos manos",
    "flail": "flails, fléau, mayal",
    "morning star": "morning stars, morgenstern, mangual",
    "halberd": "halberds, hallebarde, alabarda",
    "spear": "spears, lance d'infanterie, lanza",
    "lance": "lances, lance de cavalerie, lanza de caballería",
    "pike": "pikes, pique, pica",
    "pistol": "pistolet, pistola",
    "pair of pistols": "brace of pistols, two pistols, paire de pistolets, par de pistolas, dos pistolas",
    "light armour": "light armor, armure légère, armadura ligera",
    "heavy armour": "heavy armor, armure lourde, armadura pesada",
    "full plate armour": "full plate, full plate armor, plate armour, gromril, gromril armour, "
    "gromril armor, armure de plates, armadura de placas",
    "shield": "shields, bouclier, escudo",
    "magic shield": "bouclier magique, escudo mágico",
    "barding": "caparaçon, barda",
    "scythes": "faux, cuchillas",
}

RULES = {
    "always strikes first": "strikes first, frappe toujours en premier, siempre ataca primero",
    "strikes last": "always strikes last, frappe en dernier, ataca en último lugar",
    "shambling": "zombie, zombies, titubant, tambaleante",
    "armour piercing": "armor piercing, perforant, poder de penetración",
    "ignores armour": "ignores armor, no armour save, ignore les armures, ignora la armadura",
    "poisoned attacks": "poison, poisoned, attaques empoisonnées, ataques envenenados",
    "immune to poison": "immunisé au poison, inmune al veneno",
    "killing blow": "coup fatal, golpe letal",
    "immune to killing blow": "immunisé au coup fatal, inmune al golpe letal",
    "flaming attacks": "flaming, attaques enflammées, ataques flamígeros",
    "flammable": "inflammable, inflamable",
    "regeneration": "regenerate, régénération, regeneración",
    "thick-skinned": "peau épaisse, piel gruesa",
    "hatred": "haine, odio",
    "frenzy": "frénésie, furia asesina",
    "fear": "causes fear, cause fear, peur, miedo",
    "terror": "causes terror, cause terror, terreur",
    "immune to fear": "immunisé à la peur, inmune al miedo",
    "immune to panic": "immunisé à la panique, inmune al pánico",
    "immune to psychology": "immunisé à la psychologie, inmune a psicología",
    "stubborn": "tenace, tozudez, tozudo",
    "unbreakable": "indémoralisable, inmune a desmoralización",
    "cold-blooded": "cold blood, sang-froid, sangre fría",
    "undead": "mort-vivant, no muerto, inestable",
    "daemonic": "demonic, daemonic instability, instabilité démoniaque, inestabilidad demoníaca",
    "skirmishers": "skirmish, skirmisher, tirailleurs, hostigadores",
    "fast cavalry": "cavalerie légère, caballería rápida",
    "flying": "fly, vol, volar",
}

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
    "count": "number, número, cantidad",
    "against": "contre, contra",
    "file": "colonne, columna",
    "at": "position, posición",
    "facing": "orientation, encaramiento",
}
