"""How army lists name things. Every pattern here is matched against folded text."""

import difflib
import re
from functools import lru_cache

from fracas.core.language import language
from fracas.core.scenario.spelling import fold, shown
from fracas.systems.regiment import weapons
from fracas.systems.regiment.display import labels
from fracas.systems.regiment.scenario import vocabulary
from fracas.systems.regiment.special_rules import SPECIAL_RULES

# The data sets, by their ids, under the names that packs know them by.
SIXTH_EDITION = {
    "6d8e-38d9-3c69-febf": "classic",
    "0d13-7737-ea86-4662": "definitive",
    "5e75-a17b-a3f4-ab3b": "mdn",
    "fd97-5cfe-d46c-03c6": "mdnr",
}
OTHER_EDITIONS = {
    "417a-57eb-6f3e-81c9": "Warhammer Fantasy 4th ed",
    "779f-c127-a94a-bf00": "Warhammer Fantasy 7th ed",
    "be4eb679-97dc-4876-b582-19ff87fae0fd": "Warhammer Fantasy 8th ed",
    "sys-31d1-bf57-53ea-ad55": "Warhammer The Old World",
}


class Pattern:
    """Any of some words, each whole, and perhaps in the plural."""

    def __init__(self, words: str) -> None:
        self._search = re.compile(rf"\b(?:{words})(?:e?s)?\b").search

    def __call__(self, *texts: str) -> bool:
        return any(self._search(fold(text)) for text in texts)


FANTASY = Pattern("warhammer fantasy|wh?fb")
SIXTH = Pattern("6|6 ?(?:th|a|e|eme|ed)|sixth|sexta|sixieme|mdnr?")

DETACHMENT = Pattern("detachment|destacamento|detachement")
COMMAND = Pattern("command|grupo de mando|etat major")
BATTLE_STANDARD = Pattern("battle standard|bsb|(?:porta)?estandarte de batalla|grande banniere")
GENERAL = Pattern(r"^(?:army )?general(?: del ejercito)?$")
STANDARD = Pattern(
    "standard bearer|^standard$|^banner$|portaestandarte|^estandarte$|porte etendard|^etendard$"
)
BANNERS = Pattern("banner|standard|estandarte|banniere")
MUSICIAN = Pattern("musician|musico|musicien|bellower|bramador")
CHAMPION = Pattern("champion|campeon|oficial|sergeant|sergent|sargento")
LEADER = Pattern("^(?:leader|lider|chef)$")
FULL_COMMAND = Pattern("full command|^full$|^fc$|etat major complet|^complet$|mando completo|^completo$")
CHARACTER = Pattern("^(?:special |named )?(?:lord|hero|character|comandante|personaje|personnage|seigneur)")
SPECIAL_CHARACTER = Pattern("(?:special|named) character|personajes? especial|pj especial")
CREW = Pattern("crew|crewman|crewmen|dotacion|tripulacion|tripulante|equipage|servant")
CHARIOT = Pattern("chariot|coach|carro|carruaje|char")
LIGHT_CHARIOT = Pattern("light chariot|carros? ligero|chars? leger")
PUSHED = Pattern("screaming bell|campana (?:gritona|chillona|aullante)|cloche hurlante")
SWARM = Pattern("swarm|enjambre|nuee")
PACK = Pattern("pack|team|herd|manada|meute")
EACH_PACK = Pattern("(?:each|per|por|par|cada) (?:pack|team|manada|meute)")
HANDLER = Pattern(
    "handler|(?:pack|beast) ?master|apprentice|keeper|herder|"
    "aprendiz|aprendice|batidor|cuidador|pastor|senor(?:es)? de las bestia|dresseur|maitre de meute"
)
RIDERS = Pattern(r"rider|horsem[ae]n|knight|cavalry|jinete[sz]?|caballero|caballeria|cavalier|cavalerie")
MOUNTED = Pattern("rider|horsem[ae]n|cavalry|jinete[sz]?|caballeria|cavalier|cavalerie")
LIGHT_BARDING = Pattern("ithilmar")
HORSEMEN = Pattern("horsem[ae]n")
EXTRA_BEAST = Pattern("extra (?:wolf|horse|steed)")
SEVERAL = Pattern(r"(?:\w+s|crew|crewmen|dotacion|tripulacion|equipage)$")
MOUNTS = Pattern("mount|steed|montura|monture")
MOUNT = Pattern(
    "(?:war)?horse|steed|mount|nightmare|boar|wolf|wolve|cold one|pegasus|spider|unicorn|"
    "caballo|corcel|montura|pesadilla|jabali|lobo|gelido|pegaso|arana|unicornio|"
    "cheval|destrier|coursier|monture|cauchemar|sanglier|loup|pegase|araignee|licorne"
)
THICK_SKINNED = Pattern("cold one|gelido|sang froid")
ANIMAL = Pattern("animal")

MAGIC = Pattern("magic|magical|magique|magic[oa]|runic|runic[oa]|enchanted|arcane|talisman")
WEAPON = Pattern("weapon|arma|arme")
ARMOUR = Pattern("armou?r|armadura|armure")
SHIELD = Pattern("shield|escudo|bouclier")
MISSILE = Pattern(r"\w*bow|\w*gun|arco|ballesta|arcabuz|arc|arbalete|missile|ranged|proyectil|arrow")
SHOOTING = Pattern(
    "shoot|shooting|shot|missile|ranged|dart|javelin|blowpipe|arrow|bow|thrown|throwing|"
    "disparo|distancia|proyectil|dardo|jabalina|cerbatana|flecha|tir|javelot|fleche|sarbacane"
)
CLOSE_COMBAT = Pattern(
    "combat|melee|hand to hand|hand weapon|blade|all (?:its |their |his )?attack|"
    "combate|cuerpo a cuerpo|incluso|corps a corps"
)
# A remark that makes a rule hold only at times, and a name that is about some other unit's rule.
CONDITION = Pattern(
    r"if|when|while|unless|until|only|once|against|vs|versus|with|within|on|first|charge|charging|optional|"
    r"si|cuando|mientras|solo|contra|con|carga|primera?|quand|contre|avec|seulement|[0-9]+"
)
OPPOSED = Pattern("immune|immunity|ignore|hate|slayer|bane|no|not|inmune|ignora|odia|immunise")
PROTECTION = Pattern(
    r"armou?r|mail|\w*plate|helm|helmet|elmet|shield|cloak|coat|pelt|hide|skin|crown|gromril|"
    "armadura|[ck]ora[sz]a|yelmo|escudo|capa|piel|pellejo|armure|heaume|bouclier"
)
# What plain gear does anyway, as the rules that lists hang on it say.
GEAR_RULE = Pattern(
    "two hand|two handed|strikes? last|fights? in rank|armou?r piercing|scaly skin|ward save|armou?r save|"
    "dos mano|ultimo lugar|poder de penetracion|piel escamosa"
)
SCALY_SKIN = Pattern("^(?:scaly skin|piel escamosa|peau ecailleuse)$")
BARDED = Pattern("barded|barding|barda|caparacon|caparaconne")
UNBARDED = Pattern("(?:no|without|sin|sans) (?:barding|barda|caparacon)")
# Selections that only hold others, or say what the fight never asks.
WRAPPER = Pattern(
    r"^(?:magic|magic items?|magic selection|objetos magicos|grupo de mando|command(?: group)?|mounts?|"
    r"weapons and armour|equipment)$"
)
ARMY_RULES = Pattern("army rule|reglas del ejercito")

# Their lists often leave out the rule that nearly all of their units have.
UNDEAD_ARMY = Pattern("vampire counts|tomb kings|condes vampiro|reyes funerarios|no muertos")
ALIVE = Pattern(
    "alive|necromancer|nigromante|ghoul|necrofago|vivo|strigano|guardia del osario|bandadas? de murcielago"
)
HIRED = Pattern("mercenaries|mercenario|dogs of war|regiments? of renown|regimientos? de renombre")
# Likewise daemons: they are known by a rule that only they have, or by their names.
DAEMONS_RULE = Pattern("^(?:da?emon|demonio|da?emonic attack)$")
DAEMON = Pattern(
    r"bloodletter|plague ?bearer|da?emonette|nurgling|flesh hound|bloodthirster|great unclean one|"
    r"keeper of secrets|lord of change|(?:exalted|greater) da?emon|da?emon prince|"
    r"da?emonic (?:herald|chariot)|"
    r"desangrador|portador(?:es)? de plaga|diablilla|nurglete|principe demonio|sanguinaire|portepeste"
)
CHAOS_DAEMON = Pattern("^(?:0 1 )?(?:chaos |pink |blue )?(?:furies|fury|horror|flamer|screamer)")
CHAOS_ARMY = Pattern("chaos|caos|da?emon|demonio|dark elves")
OGRE = Pattern("ogre|ogro")
BROAD = Pattern(
    "orc|orco|orque|saurus|saurio|chaos warrior|warriors? of chaos|guerreros? del caos|gor|bestigor"
)

_MORE_GEAR = {
    **{name: record.in_lists for name, record in weapons.WEAPONS.items() if record.in_lists},
    "light armour": "armaduras ligeras, armures légères",
    "heavy armour": "armaduras pesadas, armures lourdes",
    "full plate armour": "chaos armour, chaos armor, armadura del caos, armure du chaos, "
    "armadura de gromril, "
    "armure en gromril, armure de gromril, armure de plates complète, armadura de placas completa",
    "barding": "barded, caparaçonné",
    "scythes": "scythed wheels, scythed weels, cuchillas en las ruedas, ruedas con cuchillas",
}
_MORE_RULES = {name: record.in_lists for name, record in SPECIAL_RULES.items() if record.in_lists}
_MORE_STATS = {
    "M": "Mv, Mvt, Mov",
    "save": "Sv, Svg, AS, ArmourSave, " + vocabulary.KEYS["save"],
    "ward": "Sv+, WardSave, " + vocabulary.KEYS["ward"],
    "unit_strength": "US, PU, Potencia, unit strength",
    "base": "peana, socle, base size",
    "type": "tipo, troop type",
}
_MORE_TYPES = {
    "cavalry": "caballería voladora, caballería monstruosa",
    "ogre": "bestia monstruosa",
    "swarm": "enjambres",
    "chariot": "carro pesado, char lourd",
}


def _index(*tables: dict[str, str]) -> dict[str, str]:
    return {
        fold(other): word
        for table in tables
        for word, others in table.items()
        for other in (word, *others.split(","))
    }


GEAR = _index(vocabulary.GEAR, _MORE_GEAR)
RULES = _index(vocabulary.RULES, _MORE_RULES)
STATS = _index(vocabulary.CHARACTERISTICS, _MORE_STATS)
TYPES = _index(vocabulary.TYPES, _MORE_TYPES)
WEAPONS = tuple(weapons.WEAPONS)
CHARACTERISTICS = tuple(vocabulary.CHARACTERISTICS)
SPANISH_HEADINGS = frozenset({"ha", "hp", "habilidad de armas", "movimiento"})
FRENCH_HEADINGS = frozenset({"cc", "ct", "capacite de combat", "mouvement"})


def quoted(word: str) -> str:
    """One of a scenario's words, such as a weapon, in the language in force."""
    return shown(word if language() == "en" else labels.keywords().get(word, word))


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """Folded, and without remarks in brackets or stray punctuation."""
    return " ".join(re.sub(r"[(\[][^()\[\]]*[)\]]|[!.:*‘“”\"]", " ", fold(name)).split())


def remarks(name: str) -> list[str]:
    """What a name says in round or square brackets."""
    return [each.strip() for each in re.findall(r"[(\[]([^()\[\]]*)[)\]]", name)]


def look_up(name: str, index: dict[str, str]) -> str | None:
    word = bare(name)
    return index.get(word) or index.get(word.removesuffix("s")) or index.get(word.removesuffix("es"))


@lru_cache(maxsize=4096)
def misspelt_rule(name: str) -> str | None:
    """Only long names: among short ones, a letter's difference is another word."""
    word = bare(name)
    near = difflib.get_close_matches(word, RULES, n=1, cutoff=0.93) if 10 <= len(word) <= 40 else []
    return RULES[near[0]] if near else None


def pieces_of(name: str) -> list[str]:
    return re.split(r" (?:and|with|y|con|et|avec) |[&+,]", bare(name))


def gear_in(name: str) -> tuple[list[str], bool]:
    """The gear that a name such as "Spears and Shield" gives, and whether that is all it says."""
    found = [look_up(piece, GEAR) for piece in pieces_of(name)]
    return [each for each in found if each], all(found)


@lru_cache(maxsize=4096)
def likeness(one: str, other: str) -> float:
    """From 0 to 1."""
    return difflib.SequenceMatcher(None, bare(one)[:60], bare(other)[:60]).ratio()
