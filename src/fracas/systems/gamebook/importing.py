"""Reads stat blocks pasted from a book, out of the prose around them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fracas.core.plugins.army import check_size
from fracas.core.plugins.importer import Importer, Muster, Recruit
from fracas.core.scenario.spelling import shown
from fracas.systems.gamebook.phrasebook import _

# With the slips of a scanned page, where I, l and 1 are alike.
_LABELS = {
    "skill": "sk[il1]{3}|hab[il1]{2}[eiéè]t[eéè]|destreza|habilidad",
    "stamina": "stam[il1]na|endurance|res[il1]stenc[il1]a",
    "luck": "luck|chance|suerte",
}
_LABEL = rf"(?<![^\W\d])(?:{'|'.join(_LABELS.values())})(?![^\W\d])"
# This is a verb too, so it is a label only after another.
_ATTACKS = r"(?<![^\W\d])(?:attacks|attaques|ataques)(?![^\W\d])"
# Copying can lose the space before the next label or sentence, as in "STAMINA 6You flee".
_GLUED = rf"(?-i:[A-ZÀ-Þ][a-zß-ÿ'’]|[AÀY] )|(?i:{_LABEL}|{_ATTACKS})"
_FIGURE = rf"[0-9]{{1,5}}(?:(?![^\W_]|[°ºª]|\.[°ºª])|(?={_GLUED}))"
_GAP = r"[\s|,;/–—.-]{0,80}"
_SCORE = re.compile(rf"({_LABEL}|{_ATTACKS})[\s:=|]{{0,80}}({_FIGURE})", re.IGNORECASE)
_COUNTED_ATTACKS = re.compile(rf"[ \t,;(]{{1,9}}([0-9]{{1,2}}) {_ATTACKS}\)?(?= *(?:[\n.]|$))", re.IGNORECASE)
_HEADINGS = re.compile(rf"{_LABEL}(?:[\s|:/]{{1,80}}(?:{_LABEL}|{_ATTACKS})){{1,3}}", re.IGNORECASE)
_ROW = re.compile(
    rf"[\s|:-]{{0,400}}+((?:\w[\w'’°ºª-]*+(?:\.[°ºª]?)?[ \t]*+){{1,8}}?)"  # a name
    rf"[\s|:]{{0,80}}+(?<!\w)({_FIGURE}(?:[\s|/]{{1,80}}{_FIGURE}){{1,4}})"
)
_BROKEN_ROW = re.compile(r"[ \t|]*+\n[ \t|]*+(\w[^\n\d.,]{0,40}+)\d[^\n.,]{0,12}+(?=\n)")
_ORDINAL = re.compile(
    r"first|second[e]?|third|(?:four|fif|six|seven|eigh|nin|ten)th|premi(?:er|[eè]re)|\w+i[eè]me|"
    r"(?:primer|segund|tercer|cuart|quint|sext)[oa]?|[0-9]{1,2}(?:st|nd|rd|th|[eè]?re?|[eè]me|e|\.?[°ºª]|[oa])",
    re.IGNORECASE,
)
_JOINERS = {"of", "the", "de", "des", "du", "del", "la", "le", "les", "los", "à", "aux", "en"}
_ARTICLES = {"The", "Le", "La", "El", "Un", "A", "An"}
_ANOTHER_SYSTEM = 15  # the Lone Wolf books use the same French headings, with a SKILL from about here up


class _Block(NamedTuple):
    start: int
    end: int
    name: str
    scores: dict[str, int]
    doubt: str = ""


class GamebookImporter(Importer):
    def from_text(self, text: str) -> Muster:
        text = re.sub(r"[*_]", " ", text).replace("E\u0301", "É").replace("e\u0301", "é")
        muster, used = Muster(), 0
        blocks, prose = sorted([*_labelled(text), *_tabled(text)], key=lambda block: block.start), []
        check_size(len(blocks))
        for block in blocks:
            prose.append(text[used : block.start])
            used = max(used, block.end)
        rest = " ".join(_HEADINGS.sub(" ", " ".join([*prose, text[used:]])).replace("|", " ").split())
        warning = _("The text around the scores is not read, nor any rule in it: {text}", text=shown(rest))
        unread = [warning] if re.search(r"\w", rest) else []
        for block in blocks:
            name = block.name or _("Enemy")
            if not {"skill", "stamina"} <= block.scores.keys():
                muster.leave_out(shown(name), _("it needs both a SKILL and a STAMINA"))
                continue
            doubts = [block.doubt] if block.doubt else []
            if (skill := block.scores["skill"]) >= _ANOTHER_SYSTEM:
                doubts.append(_another_series(skill))
            muster.warnings += [f"{name}: {doubt}" for doubt in doubts]
            notes = {"notes": doubts + unread} if doubts or unread else {}
            muster.recruits.append(Recruit({"name": name, **block.scores, **notes}))
        muster.warnings += unread if muster.recruits else []
        return muster


def _another_series(skill: int) -> str:
    return _(
        "A SKILL of {skill} suggests another series, such as Lone Wolf, whose fights work differently.",
        skill=skill,
    )


def _key(label: str) -> str:
    keys = (key for key, pattern in _LABELS.items() if re.fullmatch(pattern, label, re.IGNORECASE))
    return next(keys, "attacks")


def _labelled(text: str) -> Iterator[_Block]:
    """MARSH OGRE SKILL 8 STAMINA 9."""
    groups: list[list[re.Match[str]]] = []
    for score in _SCORE.finditer(text):
        last = groups[-1] if groups else []
        if (
            last
            and re.fullmatch(_GAP, text[last[-1].end() : score.start()])
            and _key(score[1]) not in (_key(each[1]) for each in last)
        ):
            last.append(score)
        elif _key(score[1]) != "attacks":
            groups.append([score])
    after = 0
    for group in groups:
        start, name = _name_before(text, after, group[0].start())
        scores = {_key(each[1]): int(each[2]) for each in group}
        after = group[-1].end()
        if "attacks" not in scores and (counted := _COUNTED_ATTACKS.match(text, after)):
            scores["attacks"], after = int(counted[1]), counted.end()
        # One score alone is prose, as in "regain STAMINA 4", unless a name in capitals comes with it.
        if len(scores.keys() - {"attacks"}) > 1 or (
            _is_capitals(name.rpartition(" ")[2]) and not _HEADINGS.search(f"{name} {group[0][1]}")
        ):
            yield _Block(start, after, name, scores)


def _is_capitals(word: str) -> bool:
    word = re.sub(r"^[dl]['’]", "", word)
    return word.isupper() and sum(map(str.isalpha, word)) > 1


def _name_before(text: str, after: int, end: int) -> tuple[int, str]:
    """The capitals that end a stretch of text, with their ordinal; or else a short line."""
    after = max(after, end - 200)
    before = text[after:end].rstrip(" \t\n|:,;(–—-")
    clause = re.split(r"(?<!\b\w)(?<!\b\w\w)\.(?=\s)|(?<=[0-9]{2})\.(?=\s)|[\n!?:;|,]", before)[-1]
    words = list(re.finditer(r"\S+", clause))
    first = len(words) - bool(words and re.fullmatch(r"[0-9]{1,2}|[A-Z]|\(.*\)|#[0-9]+", words[-1][0]))
    numbered = first
    texts = [word[0] for word in words]
    while first:
        joins = 1 < first < numbered and texts[first - 1].lower() in _JOINERS
        if not (_is_capitals(texts[first - 1]) or (joins and _is_capitals(texts[first - 2]))):
            break
        first -= 1
    if first == numbered:
        first = 0 if len(words) <= 6 and not clause.endswith(".") else len(words)
    elif first:
        is_title = first == 1 and texts[0].istitle() and texts[0] not in _ARTICLES
        if is_title or _ORDINAL.fullmatch(texts[first - 1]):
            first -= 1
    if first == len(words):
        return end, ""
    return after + len(before) - len(clause) + words[first].start(), " ".join(texts[first:])


def _tabled(text: str) -> Iterator[_Block]:
    """SKILL STAMINA First IMP 5 4 Second IMP 6 3, on any number of lines."""
    for headings in _HEADINGS.finditer(text):
        keys = [_key(label) for label in re.findall(f"{_LABEL}|{_ATTACKS}", headings[0], re.IGNORECASE)]
        at, count = headings.end(), 0
        while len(set(keys)) == len(keys):
            # A line that lacks a score does not end a table that goes on below it.
            broken = _BROKEN_ROW.match(text, at)
            if broken and not _ROW.match(text, at) and _ROW.match(text, broken.end()):
                yield _Block(broken.start(1), broken.end(), broken[1].strip(), {})
                at = broken.end()
            if not (row := _ROW.match(text, at)) or re.search(_LABEL, row[1], re.IGNORECASE):
                break
            name, count = " ".join(row[1].split()), count + 1
            figures = list(re.compile("[0-9]+").finditer(text, *row.span(2)))
            # What follows on a later line is a paragraph's number, or the like.
            while len(figures) > len(keys) and "\n" in text[figures[-2].end() : figures[-1].start()]:
                figures.pop()
            own_line = "\n" in text[at : row.start(1)] and re.compile(r"[ \t|]*(\n|$)").match(
                text, figures[-1].end()
            )
            if not own_line and not _is_capitals(name.rpartition(" ")[2]) and not name.istitle():
                break
            doubt = ""
            if len(figures) > len(keys) and int(figures[0][0]) == count:
                name += f" {figures.pop(0)[0]}"
            elif len(figures) > len(keys):
                doubt = _(
                    "Of the figures {figures}, the first are taken as its scores.",
                    figures=" ".join(each[0] for each in figures),
                )
            scores = {key: int(figure[0]) for key, figure in zip(keys, figures, strict=False)}
            at = figures[: len(keys)][-1].end()
            yield _Block(row.start(1), at, name, scores, doubt)
