"""A reader's adventure: it starts with no encounters, and each is added as the book comes to it."""

from collections.abc import Mapping

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import numbered
from fracas.core.scenario.changes import Change
from fracas.core.scenario.spelling import fold
from fracas.core.system import System
from fracas.reading.armies import read_army
from fracas.reading.scenarios import from_mapping
from fracas.referee.referee import Referee
from fracas.service.drafts.fields import Form, form_of

_LONGEST_NAME = 90  # which leaves room for a number


def member_form(rules: System) -> Form:
    form = form_of(rules, rules.model)
    for key in ("side", rules.members):
        model = form.fields[key].model
        assert model
        form = form_of(rules, model)
    return form


def is_adventure(record: Json) -> bool:
    return "encounter" in record["scenario"]


def is_open_ended(record: Json) -> bool:
    """Whether its encounters are added in play."""
    return is_adventure(record) and not record["scenario"]["encounter"]


def as_played(record: Json) -> Json:
    """The scenario that it started from, with the encounters that were added in play."""
    scenario: Json = record["scenario"]
    changes = (each for entry in record["journal"] if entry["kind"] == "change" for each in entry["value"])
    added = [each["value"] for each in changes if each["path"] == ["encounter"] and each.get("adds")]
    tables = [table for value in added for table in (value if isinstance(value, list) else [value])]
    return (
        from_mapping(scenario | {"encounter": scenario["encounter"] + tables}).to_dict()
        if tables
        else scenario
    )


def begin(rules: System, party: Json, title: str = "") -> Referee:
    """`party` is a side, as a scenario lists it."""
    opposition = next(each for each in (_("Enemies"), _("The book")) if fold(each) != fold(party["name"]))
    title = title.strip() or _("The adventure of {name}", name=party["name"][: _LONGEST_NAME // 2])
    data = {"system": rules.name, "title": title, "opposition": opposition, "side": [party], "encounter": []}
    return Referee(from_mapping(data))


def begin_with_hero(rules: System, typed: Mapping[str, str]) -> Referee:
    """A score that is left blank is rolled."""
    usual = rules.display.game_master().new_hero()
    given = {key: typed.get(key, "").strip() for key in usual}
    hero = {key: usual[key] for key in ("name", *_rolled_keys(rules))}
    hero |= {key: value for key, value in given.items() if value}
    try:
        return begin(rules, {"name": hero["name"], rules.members: [hero]}, typed.get("title", ""))
    except InputError as error:
        raise _labelled(rules, error) from None


def _rolled_keys(rules: System) -> tuple[str, ...]:
    return rules.adventures.rolled_keys if rules.adventures else ()


def add_encounter(referee: Referee, encounter: Json) -> None:
    """Without a name it takes its first enemy's, and a name that is taken gets a number."""
    listed = referee.record()["latest"].get("encounter")
    if listed is None:
        raise InputError(_("only an adventure has encounters"))
    enemies = encounter.get(referee.rules.members) or [{}]
    name = encounter.get("name") or enemies[0].get("name") or _("Encounter {number}", number=len(listed) + 1)
    name = numbered([name[:_LONGEST_NAME]], (each["name"] for each in listed))[0]
    referee.change([Change(("encounter",), [encounter | {"name": name}], adds=True)])


def add_enemy(referee: Referee, typed: Mapping[str, str]) -> None:
    """From its name and the scores that it must have."""
    rules, enemy = referee.rules, {"name": typed.get("name", "").strip() or _("Enemy")}
    for field in member_form(rules).fields.values():
        if field.required and field.key != "name":
            if not (value := typed.get(field.key, "").strip()):
                raise InputError(_("Fill in “{label}”.", label=field.label))
            enemy[field.key] = value
    _add_enemies(referee, [enemy])


def add_pasted(referee: Referee, text: str) -> None:
    army = read_army(text)
    if army.rules is not referee.rules:
        raise InputError(
            _("that list is for {one}, not {other}", one=army.rules.name, other=referee.rules.name)
        )
    _add_enemies(referee, [each.table for each in army.recruits])


def _add_enemies(referee: Referee, enemies: list[Json]) -> None:
    rules = referee.rules
    names = numbered([each["name"] for each in enemies], referee.state["combatants"])
    enemies = [each | {"name": name} for each, name in zip(enemies, names, strict=True)]
    try:
        add_encounter(referee, {rules.members: enemies})
    except InputError as error:
        raise _labelled(rules, error) from None


def add_test(referee: Referee, score: str) -> None:
    """The book says what follows from it, so the reader changes the scores himself."""
    label = referee.rules.display.keywords().get(score, score)
    add_encounter(referee, {"name": _("Test of {score}", score=label), "test": score, "rest": False})


def raise_initial(referee: Referee, who: str, score: str) -> None:
    """By 1, and the current score with it."""
    rules, party = referee.rules, referee.record()["latest"]["side"][0]
    sheet: Json = next((each for each in party[rules.members] if each["name"] == who), {})
    if score not in rules.gauges or type(sheet.get(score)) is not int:
        raise InputError(_("Nothing has been changed."))
    lost = rules.gauges[score]
    still_lost = [Change((who, lost), sheet[lost])] if sheet.get(lost) else []
    try:
        referee.change([Change((who, score), sheet[score] + 1), *still_lost])
    except InputError as error:
        raise _labelled(rules, error) from None


def _labelled(rules: System, error: InputError) -> InputError:
    """With the label of the box in the place of the way to its key."""
    fields = member_form(rules).fields

    def line(text: str) -> str:
        steps = text.split(": ")
        for at, step in enumerate(steps[:-1]):
            if step in fields:
                return _("{a}: {b}", a=fields[step].label, b=": ".join(steps[at + 1 :]))
        return text

    return InputError("\n".join(map(line, str(error).split("\n"))))
