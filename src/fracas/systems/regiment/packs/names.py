"""The ways in which lists write one name."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from fracas.core.scenario.spelling import fold

_WORD = re.compile(r"[^\W_]+|[+#]")
_APOSTROPHE = re.compile("['’‘`´]")
_PREFIX = re.compile(r"(?i)^\s*(?:0 ?- ?\d +)?(?:the +)?")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
# A remark that says where an item is kept, who may buy it or which book it is from.
_SHELF = re.compile(
    r"(?:(?:magic|magical|enchanted|arcane|runic|common) )?"
    r"(?:item|weapon|armou?r|shield|talisman|banner|standard)s?|"
    r"(?:arma|armadura|objeto|estandarte)s? (?:magic|hechizad|arcan|runic)[oa]s?|talisman(?:es)?|"
    r"one use(?: only)?|un solo uso|default|common|free|\d+ ?(?:pts?|points|puntos)|"
    r"(?!(?:against|vs|when|if|on|in|while) )(?!.*(?:round|turn|charg|combat|shoot|missile)).* only|"
    r"soc|lus|[a-z]{2}\d? ab|(?:wd|cj|cr|an) ?#?\d+(?: uk)?"
)
_COUNTED = re.compile(r"([1-9]) ?[x×]? +(\D.*)|(.+?) *(?:\(? ?(?<![a-z])[x×] ?([1-9])\)?)", re.IGNORECASE)


def _words(text: str) -> list[str]:
    """Without punctuation, and each without its final s."""
    words = _WORD.findall(fold(_APOSTROPHE.sub("", text)))
    return [word.removesuffix("s") if len(word) > 2 and word[-2] != "s" else word for word in words]


@lru_cache(maxsize=8192)
def key_of(name: str) -> str:
    """What all the plain spellings of a name share."""
    return "".join(_words(_PREFIX.sub("", name)))


@lru_cache(maxsize=256)
def army_key(name: str) -> str:
    """The same for every data set's catalogue of one army."""
    return key_of(re.sub(r"(?i)\b(?:mdnr?|mnd|rh|v\d+)\b", "", without_brackets(name)))


def without_brackets(name: str) -> str:
    return _BRACKETS.sub(" ", name)


def without_shelves(name: str, bearers: Sequence[str] = ()) -> str:
    """Without the brackets that cannot change its meaning. `bearers` are the names of whoever has it."""

    def kept(found: re.Match[str]) -> str:
        is_idle = _SHELF.fullmatch(fold(found[1])) or mentions(bearers, [found[1]])
        return " " if is_idle else found[0]

    return _BRACKETS.sub(kept, name)


def any_number(key: str) -> str:
    """As a pack writes a name that holds whatever its number is."""
    return re.sub(r"\d+", "#", key)


def counted(name: str) -> tuple[str, int]:
    """Parts "Rune x2" or "2 Runes" into the name and the number."""
    found = _COUNTED.fullmatch(name.strip())
    return (found[2] or found[3], int(found[1] or found[4])) if found else (name, 1)


@lru_cache(maxsize=8192)
def _phrase(text: str) -> str:
    """Also without the e of a plural such as "matadores"."""
    return " ".join(["", *(re.sub("(?<=...)e$", "", word) for word in _words(text)), ""])


def mentions(names: Iterable[str], phrases: Iterable[str]) -> bool:
    """Whether any of the phrases stands in any of the names, as whole words."""
    texts = list(map(_phrase, names))
    return any(_phrase(phrase) in text for phrase in phrases if _phrase(phrase).strip() for text in texts)
