"""A firefight's events as lines of text."""

from fracas.core.events import Json, Line
from fracas.core.language import listed, short_number
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.text.terms import aimed, point, scatter_ways, tasks, term


def line_for(kind: str, data: Json) -> Line | None:
    topics = _crew, _action, _leaving, _attack, _damage, _effect
    return next((line for topic in topics if (line := topic(kind, data))), None)


def _action(kind: str, data: Json) -> Line | None:
    match kind:
        case "phase":
            # Brackets keep a count apart from a name such as "Pirate 2".
            form = "{} ({})" if any(who[-1].isdigit() for who in data["actions"]) else "{} {}"
            actions = ", ".join(form.format(*each) for each in data["actions"].items())
            text = _("Phase {number}. Actions: {actions}", **data | {"actions": actions})
            return Line(text, tone="section")
        case "leads":
            return Line(_("On equal initiative, {side} will go first in this turn.", **data), "F1")
        case "quick":
            return Line(_("{who} is quick, and goes first.", **data), "F1")
        case "hold":
            return Line(_("{who} holds.", **data), "F1")
        case "wait":
            return Line(_("{who} waits, and lets others go first.", **data), "F1")
        case "pass":
            return Line(_("{who} lets an action go.", **data), "F1")
        case "move":
            return Line(_("{who} moves to {to}.", who=data["who"], to=point(data["to"])), "F1")
        case "step":
            return Line(_("{who} steps to {to}.", who=data["who"], to=point(data["to"])), "F1")
        case "dodge_to_cover":
            text = _("The dodge carries {who} behind {cover}, to {to}.", **data | {"to": point(data["to"])})
            return Line(text, "F1")
        case "stand":
            return Line(_("{who} stands up.", **data), "F6")
        case "take_cover":
            return Line(_("{who} takes cover.", **data), "F2")
        case "use" if data["target"] == data["who"]:
            return Line(_("{who} uses {item}.", **data), "F5")
        case "use":
            return Line(_("{who} uses {item} on {target}.", **data), "F5")
    return None


def _leaving(kind: str, data: Json) -> Line | None:
    match kind:
        case "flee" if data["left"]:
            text = _.plural(
                "{who} flees to {to}, and needs {n} more move to get away.",
                "{who} flees to {to}, and needs {n} more moves to get away.",
                data["left"],
                **data | {"to": point(data["to"])},
            )
            return Line(text, "F9")
        case "flee":
            return Line(_("{who} flees to {to}.", who=data["who"], to=point(data["to"])), "F9")
        case "fled":
            return Line(_("{who} gets away.", **data), "F9", "grave")
        case "surrendered":
            return Line(_("{who} surrenders.", **data), "F9", "grave")
        case "taken_out":
            return Line(_("{who} drops out of the fight.", **data), "F9", "grave")
    return None


def _crew(kind: str, data: Json) -> Line | None:
    match kind:
        case "move" | "step" if "pilot" in data:
            return Line(_("{pilot} takes {who} to {to}.", **data | {"to": point(data["to"])}), "F10")
        case "task":
            values = {"who": data["who"], "task": tasks()[data["task"]], "die": term(data["die"])}
            return Line(_("{who} tries to {task}, on the {die} die.", **values), "F10")
        case "evading":
            text = _.plural(
                "The next attack on {who} will be harder.",
                "The next {n} attacks on {who} will be harder.",
                data["attacks"],
                **data,
            )
            return Line(text, "F10")
        case "lined_up":
            text = _.plural(
                "The next attack from {who} will be easier.",
                "The next {n} attacks from {who} will be easier.",
                data["attacks"],
                **data,
            )
            return Line(text, "F10")
        case "shares_fate" if data["fate"] == "dead":
            return Line(_("{who} dies aboard {ship}.", **data), "F10", "grave")
        case "shares_fate":
            return Line(_("{who} is out of the fight, with {ship}.", **data), "F10", "grave")
    return None


def _attack(kind: str, data: Json) -> Line | None:
    match kind:
        case "targets":
            faces = ", ".join(f"{face} {name}" for face, name in enumerate(data["targets"], 1))
            return Line(_("{who} picks a target at random: {faces}.", faces=faces, **data), "F7")
        case "target":
            return Line(_("The die shows {face}: {target}.", **data), "F7")
        case "attack":
            values = aimed(data)
            deed = {
                "shot": _("{who} fires {weapon} at {target}, {distance} away.", **values),
                "blow": _("{who} strikes at {target} with {weapon}.", **values),
                "throw": _("{who} throws {weapon} at {target}, {distance} away.", **values),
            }[data["manner"]]
            return Line(deed + " " + _("The die is {die}: {reasons}.", **values), "F3")
        case "dodge":
            return Line(_("{who} spends an action to dodge.", **data), "F1")
        case "roll":
            values = data | {"die": term(data["die"]), "result": term(data["result"])}
            if data["purpose"] == "dodge":
                return Line(_("{who} rolls {face} to dodge, on the {die} die: {result}.", **values), "F3")
            return Line(_("{who} rolls {face} on the {die} die: {result}.", **values), "F3")
        case "outcome":
            return Line(_outcome(data), "F4")
        case "scatter":
            ways = scatter_ways()
            values = data | {"distance": short_number(data["distance"]), "way": ways[data["face"] - 1]}
            text = _("{weapon} lands {distance} {unit} off; the die shows {face}: {way}.", **values)
            return Line(text, "F4")
        case "blast":
            values = data | {"at": point(data["at"]), "caught": listed(data["caught"]) or _("nothing")}
            return Line(_("{weapon} bursts at {at}, and catches {caught}.", **values), "F4")
    return None


def _outcome(data: Json) -> str:
    if not data["tied"] or data["outcome"] == "miss":
        return _hit_or_miss(data)
    if data["outcome"] == "dodged":
        tie = _(
            "The results are equal, and aim {aim} is not above defence {defence} + dodge {dodge}.", **data
        )
    else:
        tie = _("The results are equal, and aim {aim} is above defence {defence} + dodge {dodge}.", **data)
    return _hit_or_miss(data) if data["outcome"] == "defended" else f"{tie} {_hit_or_miss(data)}"


def _hit_or_miss(data: Json) -> str:
    match data["outcome"]:
        case "hit":
            return _.plural("{target} is hit.", "{target} is hit {n} times.", data["burst"], **data)
        case "graze" if data["defence"] is None:
            return _("{target} is grazed.", **data)
        case "graze":
            return _("Aim {aim} is above defence {defence}: {target} is grazed, once.", **data)
        case "defended":
            return _("Aim {aim} is not above defence {defence}: a miss.", **data)
        case "dodged":
            return _("{target} dodges.", **data)
    return _("A miss.")


def _damage(kind: str, data: Json) -> Line | None:
    match kind:
        case "damage":
            parts = [_("{n} on shields", n=data["absorbed"])] if data["absorbed"] else []
            parts += [_("{n} on protection", n=data["stopped"])] if data["stopped"] else []
            parts += [_("{n} through", n=data["left"])]
            return Line(_("Damage {damage} to {who}: {parts}.", parts=", ".join(parts), **data), "F5")
        case "spends_protection":
            text = _("{who} gives up {spent} protection to stop as much, and keeps {protection}.", **data)
            return Line(text, "F5")
        case "wound":
            values = data | {"measure": term(data["measure"]), "lost": data["was"] - data["remaining"]}
            return Line(_("{who} loses {lost} {measure}: {was} → {remaining}.", **values), "F5", "harm")
        case "dies":
            return Line(_("{who} dies.", **data), "F5", "grave")
        case "destroyed":
            return Line(_("{who} is destroyed.", **data), "F5", "grave")
        case "loses_actions" if data["cause"] == "stun":
            text = _(
                "{who} is stunned: actions {was} → {actions}.", was=data["actions"] + data["lost"], **data
            )
            return Line(text, "F5", "harm")
        case "loses_actions":
            text = _("{who} reels: actions {was} → {actions}.", was=data["actions"] + data["lost"], **data)
            return Line(text, "F6", "harm")
        case "falls":
            text = _("{who} is gravely wounded and falls, and can no longer dodge or throw.", **data)
            return Line(text, "F6", "grave")
        case "structure":
            text = _("{who} loses 1 structure: {was} → {structure}.", was=data["structure"] + 1, **data)
            if len(data["working"]) > 1:
                pieces = ", ".join(f"{face} {name}" for face, name in enumerate(data["working"], 1))
                text += " " + _("At risk: {pieces}.", pieces=pieces)
            return Line(text, "F6", "harm")
        case "knocked_out" if data["slot_lost"]:
            return Line(_("{who} loses {item}, and its slot with it.", **data), "F6", "grave")
        case "knocked_out":
            return Line(_("{item} of {who} is knocked out.", **data), "F6", "harm")
    return None


def _effect(kind: str, data: Json) -> Line | None:
    match kind:
        case "repair":
            text = _(
                "{who} regains {measure}: {was} → {remaining}.", **data | {"measure": term(data["measure"])}
            )
            return Line(text, "F5")
        case "working_again":
            return Line(_("{item} of {who} works again.", **data), "F6")
        case "recharge":
            return Line(_("Shields of {who} recharge: {was} → {shields}.", **data), "F5")
        case "condition":
            text = _.plural(
                "{name} affects {who} until this turn ends.",
                "{name} affects {who} for {n} turns, this one included.",
                data["turns"],
                **data,
            )
            return Line(text, "F5")
        case "condition_ends":
            return Line(_("{name} no longer affects {who}.", **data), "F5")
        case "lasting_damage":
            return Line(_("{name} does {damage} more damage to {who}.", **data), "F5")
    return None
