"""A firefight's prompts and standings as text."""

from fracas.core.events import Event, Json, Line
from fracas.core.language import listed, short_number
from fracas.core.plugins.words import Words
from fracas.core.prompt import Prompt
from fracas.systems.firefight.display import FirefightDisplay
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.text import terms
from fracas.systems.firefight.text.map import draw_map
from fracas.systems.firefight.text.narration import line_for


class FirefightWords(Words):
    display = FirefightDisplay()

    def narrate(self, event: Event) -> Line | None:
        return line_for(*event)

    def ask(self, prompt: Prompt) -> str:
        values: Json = prompt.data | {"who": prompt.who}
        match prompt.purpose:
            case "action":
                return _("What does {who} do?", **values)
            case "quick":
                return _("{who} is quick, once a turn. Go first in phase {phase}?", **values)
            case "dodge" if prompt.kind == "choice":
                return _.plural(
                    "Does {who} dodge? It costs the last action.",
                    "Does {who} dodge? It costs one of {n} actions.",
                    values["actions"],
                    **values,
                )
            case "spend_protection":
                return _(
                    "{who} ({measure} {remaining}) is about to lose {damage}. "
                    "Give up protection for good, to stop 1 for each point?",
                    **values | {"measure": terms.term(values["measure"])},
                )
            case "attack":
                return _("Attack of {who}", **values)
            case "dodge":
                return _("Dodge of {who}", **values)
            case "initiative":
                return _("Die of {who}, for equal initiative", **values)
            case "target":
                return _("Target that {who} picks at random", **values)
            case "line_up" | "evade" | "mend" | "boost_shields":
                task = terms.tasks()[prompt.purpose.replace("_", " ")]
                return _("Die of {who}, to {task}", task=task, **values)
            case "scatter":
                return _("Direction in which {who} misses the mark", **values)
        return _("Equipment that {who} loses", **values)

    def option(self, prompt: Prompt, option: str) -> str:
        data = prompt.data.get("options", {}).get(option)
        if data is None:
            return option
        if prompt.purpose == "spend_protection":
            return _("spend {spent}", **data) if data["spent"] else _("keep it")
        if "to" in data:
            return _("dodge, and {step}", step=_walk(data)) if prompt.purpose == "dodge" else _walk(data)
        if data["action"] == "attack":
            return _attack(data)
        if data["action"] == "use":
            on_itself = data["target"] == prompt.who
            return _("use {item}", **data) if on_itself else _("use {item} on {target}", **data)
        if task := terms.tasks().get(data["action"]):
            return _("{task} ({die} die)", task=task, die=terms.term(data["die"]))
        plain = {
            "attack at random": _("attack an enemy at random"),
            "flee": _("flee"),
            "surrender": _("surrender"),
            "drop out": _("drop out"),
            "stand": _("stand up"),
            "take cover": _("take cover"),
            "pass": _("pass"),
            "hold": _("hold"),
            "wait": _("wait"),
        }
        return plain[data["action"]]

    def other_answers(self, prompt: Prompt) -> str:
        if prompt.purpose == "action":
            speed = f"{short_number(prompt.data['speed'])} {prompt.data['unit']}"
            return _("Or type an action, such as move X,Y (up to {speed}). ? lists them.", speed=speed)
        may_step = prompt.purpose == "dodge" and prompt.data["step"]
        return _("Or type X,Y to dodge with a step.") if may_step else ""

    def worth_a_pause(self, prompt: Prompt) -> bool:
        return prompt.purpose == "attack"

    def term(self, word: str) -> str:
        return terms.term(word)

    def round(self, number: int) -> str:
        return _("Turn {number}", number=number)

    def rounds(self) -> str:
        return _("Turns")

    def sketch(self, state: Json, width: int) -> list[str]:
        return draw_map(state, width)

    def examples(self) -> list[tuple[str, str]]:
        return [
            (_("attack NAME with WEAPON"), _("any part of a name will do")),
            (_("throw WEAPON at NAME"), _("or at X,Y")),
            (_("move X,Y"), _("or towards, away from or behind a name")),
            (_("step X,Y"), _("likewise; it is free, and an action must follow")),
            (_("use ITEM on NAME"), _("equipment or a special action")),
            (_("stand, take cover, pass"), _("each costs an action")),
            (_("hold, wait"), _("keep the action for a later phase; let others go first in this one")),
            (_("attack at random"), _("a die picks among the enemies in range and sight")),
            (_("flee, surrender, drop out"), _("leave the fight; getting away takes more than one move")),
            (_("line up, evade"), _("a pilot makes the ship's attacks easier, or attacks on it harder")),
            (_("mend, boost shields"), _("an engineer's tasks")),
            (_("set NAME.fate=surrendered"), _("or fled, taken out, or standing to come back")),
            (_("rule die hard"), _("name the die: easy, normal or hard")),
            (_("rule result mixed"), _("state the result: failure, mixed or success")),
            (_("rule damage 5"), _("change the damage of each shot")),
            (_("set NAME.exploit_phase=3"), _("declare an exploit phase for this turn")),
            (_('set SIDE.fighter+={{name="N", like="NAME", at=[X,Y]}}'), _("add a fighter")),
        ]

    def charts(self, report: Json) -> dict[str, dict[str, float]]:
        slots = {
            _("{item} of {who}", item=item, who=who): chance
            for who, items in report["slots_lost"].items()
            for item, chance in items.items()
        }
        deaths = {side: each["chance"] for side, each in report.get("anyone_dies", {}).items()}
        charts = {
            _("Anyone on the side dies"): deaths,
            _("Falls gravely wounded"): report["gravely_wounded"],
            _("Lost with its slot"): slots,
            _("Obstacle destroyed"): report["obstacles_destroyed"],
        }
        return {heading: chances for heading, chances in charts.items() if chances}

    def situation(self, state: Json) -> str:
        if state["phase"] is None:
            return self.round(state["round"])
        if state["acting"] is None:
            return _("Turn {round}, phase {phase}", **state)
        return _("Turn {round}, phase {phase}: {acting} acts", **state)

    def columns(self, combatant: Json) -> dict[str, str]:
        def gauge(key: str) -> str:
            return f"{combatant[key]}/{full}" if (full := combatant.get(f"full_{key}")) else ""

        is_up = combatant["fate"] == "standing" and "at" in combatant
        actions = combatant.get("actions")
        if combatant.get("full_actions") == 0 and not actions:
            actions = ""  # a passenger, or a ship whose crew acts for it
        elif "full_actions" in combatant and not combatant["order"]:
            actions = f"{actions} → {combatant['full_actions']}"  # between turns
        return {
            _("Actions"): str(actions) if is_up else "",
            _("Shields"): gauge("shields"),
            _("Prot."): str(combatant["protection"]) if combatant.get("full_protection") else "",
            _("Structure"): gauge("structure"),
            _("At"): terms.point(combatant["at"]) if is_up and not combatant.get("aboard") else "",
            _("Notes"): ", ".join(_notes(combatant)) if is_up else "",
        }


def _attack(data: Json) -> str:
    values = terms.aimed(data)
    if data["manner"] == "throw":
        label = _("throw {weapon} at {target} ({distance}, {die} die)", **values)
    else:
        label = _("attack {target} with {weapon} ({distance}, {die} die)", **values)
    others = [name for name in data.get("catches", ()) if name != data["target"]]
    return _("{attack}, catching {names}", attack=label, names=listed(others)) if others else label


def _walk(data: Json) -> str:
    verb = _("move") if data["action"] == "move" else _("step")
    values = data | {"verb": verb, "to": terms.point(data["to"])}
    return {
        "towards": _("{verb} towards {target} (to {to})", **values),
        "away from": _("{verb} away from {target} (to {to})", **values),
        "behind": _("{verb} behind {target} (to {to})", **values),
    }[data["way"]]


def _notes(combatant: Json) -> list[str]:
    marks = {
        "fallen": _("fallen"),
        "gravely_wounded": _("gravely wounded"),
        "cover": _("in cover"),
        "moving": _("on the move"),
        "unaware": _("unaware"),
        "fleeing": _("fleeing"),
        "evading": _("evading ×{n}", n=combatant.get("evading")),
        "lined_up": _("lined up ×{n}", n=combatant.get("lined_up")),
        "reserve_power": _("power {n}", n=combatant.get("reserve_power")),
        "exploit_phase": _("exploit in phase {phase}", phase=combatant["exploit_phase"]),
    }
    notes = [text for key, text in marks.items() if combatant.get(key)]
    if ship := combatant.get("aboard"):
        stations = listed([terms.term(each) for each in combatant["stations"]]) or _("passenger")
        notes.insert(0, _("{stations} on {ship}", stations=stations, ship=ship))
    notes += [each["name"] for each in combatant["conditions"]]
    for item in (*(() if ship else combatant["weapons"]), *combatant["equipment"], *combatant["specials"]):
        if item["knocked_out"]:
            notes.append(_("{name} lost", **item) if item["slot_lost"] else _("{name} out", **item))
        elif item["uses_left"] is not None:
            notes.append(f"{item['name']} ×{item['uses_left']}")
    return notes
