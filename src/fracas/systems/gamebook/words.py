"""Gamebook events and prompts as text."""

from fracas.core.events import Event, Json, Line, summed
from fracas.core.language import listed
from fracas.core.plugins.words import Words
from fracas.core.prompt import Prompt
from fracas.systems.gamebook.display import GamebookDisplay
from fracas.systems.gamebook.phrasebook import _


def _signed(bonus: int) -> str:
    return f" {'+' if bonus > 0 else '−'} {abs(bonus)}" if bonus else ""


class GamebookWords(Words):
    display = GamebookDisplay()

    def narrate(self, event: Event) -> Line | None:
        kind, data = event
        topics = _pairing, _exchange, _wounds, _shootout, _special, _rest
        return next((line for topic in topics if (line := topic(kind, data))), None)

    def ask(self, prompt: Prompt) -> str:
        who = prompt.who
        match prompt.purpose:
            case "attack":
                return _("Attack Strength of {who}", who=who)
            case "luck":
                return _("{who} tests Luck", who=who)
            case "skill":
                return _("{who} tests Skill", who=who)
            case "damage":
                return _("Damage dealt by {who}", who=who)
            case "rest":
                return _(
                    "{who}: eat or drink before {encounter}?", who=who, encounter=prompt.data["encounter"]
                )
            case "spare_enemy":
                return _("Die of {who}, for the spare enemy", who=who)
            case "shot":
                return _("Shot of {who}", who=who)
            case "shields":
                return _("Damage to {who}", who=who)
            case "target":
                return _("Whom does {who} attack?", who=who)
            case "opponent":
                return _("Whom does {who} take on?", who=who)
            case "defender":
                return _("Who takes on {who}?", who=who)
            case "join":
                return _("{who} is free. Against whom do they join in?", who=who)
            case "leave":
                return _("{who}: fight on?", who=who)
            case "luck_on_blow":
                return _(
                    "{who} deals {damage} to {victim} (STAMINA {stamina}). "
                    "Test LUCK {luck} for 2 more, or 1 less if unlucky?",
                    who=who,
                    **prompt.data,
                )
            case "luck_on_wound":
                return _(
                    "{who} (STAMINA {stamina}) takes {damage}. "
                    "Test LUCK {luck} for 1 less, or 1 more if unlucky?",
                    who=who,
                    **prompt.data,
                )
        return f"{self.term(prompt.purpose)}, {who}"

    def option(self, prompt: Prompt, option: str) -> str:
        if prompt.purpose != "rest":
            return self.term(option)
        if not (data := prompt.data["options"].get(option)):
            return _("go on")
        if data["way"] == "eat":
            return _("eat: {who}, STAMINA {was} → {now}", **data)
        return _("drink: {who}, {score} {was} → {now}", **data, score=self.term(data["key"]))

    def outcome(self, state: Json) -> str:
        if state["winner"] and state["reason"] == "escaped":
            return _("The party escapes, and leaves the field to {side}.", side=state["winner"])
        if state["winner"] and state["reason"] == "surrendered":
            return _("The party surrenders to {side}.", side=state["winner"])
        return ""

    def term(self, word: str) -> str:
        return _terms().get(word, word)

    def round(self, number: int) -> str:
        return _("Round {number}", number=number)

    def rounds(self) -> str:
        return _("Rounds")

    def columns(self, combatant: Json) -> dict[str, str]:
        luck = combatant.get("luck")
        skill = _("WEAPONS") if combatant["measure"] == "shields" else _("SKILL")
        return {
            skill: str(combatant.get("skill", "")),
            _("LUCK"): "" if luck is None else str(luck),
            _("Provisions"): str(combatant.get("provisions", "")),
            _("Potion"): self._potion(combatant),
            _("Arrives after round"): str(combatant.get("arrives_after", "")),
            _("Faces"): ", ".join(combatant.get("opponents", ())),
        }

    def _potion(self, combatant: Json) -> str:
        potion, doses, words = combatant.get("potion"), combatant.get("doses"), self.display.keywords()
        return f"{words.get(f'potion={potion}') or words[potion]} ×{doses}" if potion and doses else ""


def _terms() -> dict[str, str]:
    return {
        "stamina": _("STAMINA"),
        "skill": _("SKILL"),
        "luck": _("LUCK"),
        "provisions": _("Provisions"),
        "doses": _("Doses"),
        "effect": _("Effect die"),
        "shields": _("SHIELDS"),
        "standing": _("standing"),
        "dead": _("dead"),
        "stunned": _("stunned"),
        "destroyed": _("destroyed"),
        "surrendered": _("surrendered"),
        "escaped": _("escaped"),
        "all_down": _("no opponent is left"),
        "leader_dead": _("the other side's leader is dead"),
        "both_lost": _("both sides lost in the same round"),
        "stopped": _("the book stops the fight here"),
        "fight": _("fight on"),
        "surrender": _("surrender"),
        "escape": _("escape"),
        "shield_on": _("Shield die"),
        "kill_die_on": _("Killing die"),
        "damage_each_round_on": _("Extra damage die"),
        "kills_on": _("a double"),
        "kills_after_wins": _("wins in a row"),
    }


def _pairing(kind: str, data: Json) -> Line | None:
    match kind:
        case "pairs":
            return Line(_("{who} faces {opponent}.", **data), "G2")
        case "relieves":
            return Line(_("{who} relieves {comrade} of {opponent}.", **data), "G2")
        case "joins":
            return Line(_("{who} joins in against {opponent}.", **data), "G2")
        case "spare_enemy":
            return Line(_("{who} has no opponent: the highest die takes it on.", **data), "G2")
        case "takes_on":
            return Line(_("{who} takes on {opponent} as well.", **data), "G2")
        case "engagement" if data["others"]:
            text = _(
                "{who} against {target}, also facing {others}", **data | {"others": listed(data["others"])}
            )
            return Line(text, "G3", "section")
        case "engagement":
            return Line(_("{who} against {target}", **data), tone="section")
        case "surrender":
            return Line(_("{who}: surrender.", **data), "G4", "grave")
        case "escape":
            return Line(_("{who}: escape.", **data), "G4", "grave")
    return None


def _exchange(kind: str, data: Json) -> Line | None:
    match kind:
        case "attack":
            values = data | {"dice": summed(data, data["rolled"]), "bonus": _signed(data["bonus"])}
            text = _("{who}: {dice} + SKILL {skill}{bonus} = Attack Strength {strength}", **values)
            return Line(text, "G1")
        case "fixed_attack":
            return Line(_("{who}: fixed Attack Strength {strength}", **data), "G7")
        case "strikes":
            return Line(_("{strength} beats {against}: {who} wounds {opponent}.", **data), "G1")
        case "highest":
            return Line(_("{strength} is the highest: {who} wounds {opponent}.", **data), "G3")
        case "tie" if data["again"]:
            return Line(_("A tie at {strength}: roll again.", **data), "G1")
        case "tie":
            return Line(_("A tie at {strength}: nobody is wounded.", **data), "G1")
        case "parry":
            return Line(_("{against} does not beat {strength}: {who} parries {opponent}.", **data), "G3")
    return None


def _wounds(kind: str, data: Json) -> Line | None:
    match kind:
        case "wound":
            return Line(_("{who} loses {damage} STAMINA: {was} → {remaining}.", **data), "G1", "harm")
        case "dies":
            return Line(_("{who} dies.", **data), "G5", "grave")
        case "luck":
            values = data | {"dice": summed(data, data["rolled"]), "left": max(0, data["luck"] - 1)}
            if data["lucky"]:
                text = _("{who} rolls {dice} against LUCK {luck}: lucky. LUCK drops to {left}.", **values)
                return Line(text, "G6")
            text = _("{who} rolls {dice} against LUCK {luck}: unlucky. LUCK drops to {left}.", **values)
            return Line(text, "G6")
        case "special_die":
            values = data | {"rule": _terms()[data["rule"]], "faces": "/".join(map(str, data["faces"]))}
            if data["works"]:
                return Line(_("{rule} of {who}: {face}, and it works on {faces}.", **values), "G7")
            return Line(_("{rule} of {who}: {face}, but it needs {faces}.", **values), "G7")
        case "damage_each_round":
            return Line(_("{who} harms {opponent}, whoever won the exchange.", **data), "G7")
        case "skill_drain":
            return Line(_("{who} loses {lost} SKILL.", **data), "G7", "harm")
        case "killing_blow" if data["rule"] == "effect":
            return Line(_("That kills {who}.", **data), "G8", "harm")
        case "killing_blow":
            text = _(
                "{striker} kills {who} outright ({rule}).", **data | {"rule": _terms()[data["rule"]].lower()}
            )
            return Line(text, "G7", "harm")
    return None


def _shootout(kind: str, data: Json) -> Line | None:
    match kind:
        case "shot":
            aim = f"{data['skill']}{_signed(data['bonus'])}"
            values = data | {"dice": summed(data, data["rolled"]), "aim": aim}
            if data["hit"]:
                return Line(_("{who} fires at {target}: {dice} is below {aim}, a hit.", **values), "G7")
            return Line(_("{who} fires at {target}: {dice} is not below {aim}, a miss.", **values), "G7")
        case "shields":
            values = data | {"dice": summed(data, data["rolled"])}
            text = _("{dice} against SHIELDS {shields}: {who} loses {damage}, and has {remaining}.", **values)
            return Line(text, "G7", "harm")
        case "stunned":
            return Line(_("{who} is stunned.", **data), "G7", "grave")
        case "destroyed":
            return Line(_("{who} is destroyed.", **data), "G7", "grave")
    return None


def _special(kind: str, data: Json) -> Line | None:
    match kind:
        case "arrives":
            return Line(_("{who} arrives.", **data), "G7")
        case "damage_by":
            by = GamebookDisplay().keywords()[data["by"]]
            return Line(_("The wound costs {by}: {damage}.", by=by, damage=data["damage"]), "G7")
        case "damage_roll":
            return Line(_("{who} rolls {roll} for damage: {damage}.", **data), "G7")
        case "effect":
            name = data["name"] or (_("Opening move") if data["when"] == "start" else _("Effect"))
            if data["who"] == data["on"]:
                return Line(_("{name} ({who}).", name=name, who=data["who"]), "G8")
            return Line(
                _("{name} ({who}), on {victim}.", name=name, who=data["who"], victim=data["on"]), "G8"
            )
        case "skill_test":
            values = data | {"dice": summed(data, data["rolled"])}
            if data["passes"]:
                return Line(_("{who} rolls {dice} against SKILL {skill}: passed.", **values), "V3")
            return Line(_("{who} rolls {dice} against SKILL {skill}: failed.", **values), "V3")
    return None


def _rest(kind: str, data: Json) -> Line | None:
    match kind:
        case "eat":
            return Line(_("{who} eats a meal: STAMINA {was} → {now}. Provisions left: {left}.", **data), "V2")
        case "drink":
            score = _terms()[data["key"]]
            return Line(_("{who} drinks the potion: {score} {was} → {now}.", **data, score=score), "V2")
    return None
