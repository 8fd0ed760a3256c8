"""Reads the conditions of effects, such as "charging and enemy T >= 5". rules/conditions.py judges them."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from fracas.core.errors import InputError
from fracas.core.scenario.spelling import fold, shown, suggestion
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario import vocabulary
from fracas.systems.regiment.scenario.traits import TRAITS, own_word
from fracas.systems.regiment.scenario.vocabulary import by_spelling
from fracas.systems.regiment.special_rules import every_flag
from fracas.systems.regiment.weapons import WEAPONS

PROFILE = ("M", "WS", "S", "T", "W", "I", "A", "Ld", "base")  # the values that never change
PSYCHOLOGY = ("panic", "fear", "terror", "stupidity")  # the tests that are

_STATES = by_spelling(
    {
        "always": "toujours, siempre",
        "charging": "charge, on the charge, en charge, carga, al cargar",
        "charged": "subit une charge, recibe una carga",
        "first round": "premier round, primera ronda",
        "own turn": "son tour, su turno",
        "engaged": "engagé, trabado",
        "flanked": "pris de flanc, flanqueado",
        "won last round": "a gagné le dernier round, ganó la última ronda",
        "moved": "a bougé, se ha movido",
        "in a challenge": "en défi, en desafío",
        "supporting": "en soutien, en apoyo",
        "to the front": "vers l'avant, hacia el frente",
        "on foot": "à pied, a pie",
        "mounted": "monté, montado",
        "wounded": "blessé, herido",
        "rolled a double": "a fait un double, sacó un doble",
    },
    {flag: f"{label.fr}, {label.es}" for flag, label in every_flag().items()},
)
_STATES_OF_THE_TABLE = frozenset(
    {"charged", "own turn", "engaged", "flanked", "won last round", "moved", "in a challenge", "wounded"}
)
_SUBJECTS = by_spelling(
    {
        "enemy army has": "l'armée ennemie a, el ejército enemigo tiene",
        "enemy": "ennemi, enemigo",
        "unit has": "l'unité a, la unidad tiene",
        "army has": "l'armée a, el ejército tiene",
        "army lost": "l'armée a perdu, el ejército perdió",
        "blow": "coup, golpe",
        "test": "chequeo",
        "using": "utilise, usa",
    }
)
_BLOWS = {
    "magical": "magique, mágico",
    "flaming": "enflammé, flamígero",
    "poisoned": "empoisonné, envenenado",
    "killing": "fatal, letal",
    "impact": "d'impact, de impacto",
    "missile": "de tir, de proyectil",
}
_TESTS = {
    "break": "de moral, de desmoralización",
    "panic": "de panique, de pánico",
    "fear": "de peur, de miedo",
    "terror": "de terreur, de terror",
    "stupidity": "de stupidité, de estupidez",
    "restraint": "pour se retenir, para no perseguir",
    "psychology": "de psychologie, de psicología",
    "other": "autre, otro",
}
_WORDS_AFTER = {
    "blow": by_spelling(_BLOWS),
    "test": by_spelling(_TESTS),
    "using": by_spelling({name: vocabulary.GEAR[name] for name in WEAPONS}),
}
_STATS = by_spelling(
    {name: others for name, others in vocabulary.CHARACTERISTICS.items() if name != "BS"},
    {
        "W left": "PV restants, H restantes",
        "models": "figurines, miniaturas",
        "US": "PU",
        "ranks": "rangs, filas",
        "width": "largeur, anchura",
        "base": "socle, peana",
        "charge distance": "distance de charge, distancia de carga",
    },
)
_VALUE = re.compile(
    r"(?:(?P<factor>\d{1,2}) ?[x×*] ?)?(?P<stat>[^\d+]+?) ?(?P<plus>[+-] ?\d{1,2})?"
    r"(?: (?:up to|jusqu['’]à|hasta) (?P<most>\d{1,2}))?",
    re.IGNORECASE,
)


class Value(NamedTuple):
    """`factor` times somebody's `stat`, and `plus`, up to `most`."""

    plus: int
    stat: str = ""  # none for a plain number
    subject: str = ""  # "enemy" or "blow", or none for the bearer
    factor: int = 1
    most: int = 10_000


class Term(NamedTuple):
    subject: str  # "state", "comparison", one of _SUBJECTS, or none for the bearer's own traits
    words: frozenset[str] = frozenset()  # any of which will do
    values: tuple[Value, ...] = ()
    sign: str = ""
    negated: bool = False

    @property
    def needs_table(self) -> bool:
        """Whether it depends on more than the models concerned and their situation."""
        if self.subject == "comparison":
            return any(value.stat not in ("", *PROFILE) for value in self.values)
        if self.subject == "state":
            return not self.words.isdisjoint(_STATES_OF_THE_TABLE)
        return self.subject in ("using", "army has", "army lost", "enemy army has")


Condition = tuple[tuple[Term, ...], ...]  # it holds if all the terms of any row do
ALWAYS: Condition = ((),)


def terms_of(condition: Condition) -> Iterator[Term]:
    return (term for row in condition for term in row)


@lru_cache(maxsize=4096)
def condition_of(text: str) -> Condition:
    rows = [
        re.split(r"\s+(?:and|et|y)\s+", row, flags=re.I) for row in re.split(r"(?i)\s+(?:or|ou|o)\s+", text)
    ]
    always = Term("state", frozenset({"always"}))
    return tuple(tuple(term for term in map(_term, row) if term != always) for row in rows)


def _term(text: str) -> Term:
    first, _space, rest = (text := " ".join(text.split())).partition(" ")
    if fold(first) in ("not", "pas", "non", "no") and rest and fold(text) not in TRAITS:
        term = _term(rest)
        return term._replace(negated=not term.negated)
    if len(sides := re.split("(<=|>=|<|>|=)", text.replace("≤", "<=").replace("≥", ">="))) == 3:
        term = Term("comparison", values=(value_of(sides[0]), value_of(sides[2])), sign=sides[1])
        if term.needs_table and any(value.subject == "blow" for value in term.values):
            raise InputError(_("only keywords, traits and the profile can be asked about here"))
        return term
    if state := _STATES.get(fold(text)):
        return Term("state", frozenset({state}))
    subject, rest = ("", text) if fold(text) in TRAITS else _subject(text)
    return Term(subject, frozenset(_word(each.strip(), subject) for each in rest.split("/")))


def _subject(text: str) -> tuple[str, str]:
    """The longest that it starts with, and the rest."""
    words = text.split()
    for count in range(len(words) - 1, 0, -1):
        if subject := _SUBJECTS.get(fold(" ".join(words[:count]))):
            return subject, " ".join(words[count:])
    return "", text


def _word(word: str, subject: str) -> str:
    known = _WORDS_AFTER.get(subject, TRAITS)
    if found := known.get(fold(word)) or (known is TRAITS and own_word(word)):
        return found
    raise _unknown(word, known if subject else {**_STATES, **known})


def _unknown(word: str, known: Mapping[str, str]) -> InputError:
    hint = suggestion(word, dict.fromkeys(known.values()))
    return InputError(
        _("{word} means nothing here.", word=shown(word)) + (f" {hint}" if len(hint) < 300 else "")
    )


@lru_cache(maxsize=4096)
def value_of(text: str) -> Value:
    if re.fullmatch(r"[0-9]{1,4}\+?", text := " ".join(text.split())):
        return Value(int(text.rstrip("+")))
    found = _VALUE.fullmatch(text)
    subject, name = _subject(found["stat"]) if found else ("", text)
    stat = _STATS.get(fold(name))
    if not found or not stat or (subject not in ("", "enemy") and (subject, stat) != ("blow", "S")):
        raise _unknown(name if stat is None else text, _STATS)
    plus = int((found["plus"] or "0").replace(" ", ""))
    return Value(plus, stat, subject, int(found["factor"] or 1), int(found["most"] or 10_000))


def _checked(text: str) -> str:
    condition_of(text)
    return _STATES.get(fold(text), text)


def _of_traits(text: str) -> str:
    for term in terms_of(condition_of(text)):
        by_profile = term.values and all(not v.subject and v.stat in ("", *PROFILE) for v in term.values)
        if term.subject and not by_profile:
            raise InputError(_("only keywords, traits and the profile can be asked about here"))
    return text


def _figure(value: object) -> object:
    if not isinstance(value, str):
        return value
    found = value_of(value)
    if found.stat not in ("", *PROFILE):
        raise InputError(_("only keywords, traits and the profile can be asked about here"))
    return value if found.stat else found.plus


_Text = Annotated[str, Field(max_length=500)]
_Commonest = Literal["always", "charging", "first round"]  # for the schema to suggest
When = Annotated[
    _Text,
    AfterValidator(_checked),
    BeforeValidator(lambda text: text, json_schema_input_type=_Commonest | str),
]
Traits = Annotated[_Text, AfterValidator(_of_traits)]
Figure = Annotated[Annotated[int, Field(ge=-10, le=1000)] | _Text, BeforeValidator(_figure)]
