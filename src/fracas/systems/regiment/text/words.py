"""Regiment prompts, columns and charts as text."""

from fracas.core.events import Event, Json, Line
from fracas.core.plugins.display import Display
from fracas.core.plugins.words import Words
from fracas.core.prompt import Prompt
from fracas.systems.regiment import special_rules
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.text import (
    charge_report,
    narration_of_blows,
    narration_of_charges,
    narration_of_effects,
    narration_of_flight,
)
from fracas.systems.regiment.text.charts import charts
from fracas.systems.regiment.text.terms import called, terms, tests


def _steps() -> list[str]:
    return [
        _("Fight"),
        _("Combat result"),
        _("Break tests"),
        _("Panic tests"),
        _("Flight"),
        _("Pursuit and overrun"),
        _("Redress ranks"),
    ]


def _rolls(who: str) -> dict[str, str]:
    return {
        "hits": _("{who}: to hit", who=who),
        "wounds": _("{who}: to wound", who=who),
        "saves": _("{who}: armour saves", who=who),
        "wards": _("{who}: ward saves", who=who),
        "regeneration": _("{who}: regeneration", who=who),
        "attacks": _("{who}: number of attacks", who=who),
        "impact hits": _("{who}: number of impact hits", who=who),
        "multiple wounds": _("{who}: wounds that this blow causes", who=who),
        "rough ground": _("{who}: hits from difficult ground", who=who),
        "roll-off": _("{who}: roll-off to strike first", who=who),
        "effect": _("{who}: roll for its effect", who=who),
        "odd model": _("{who}: whether the odd model fights", who=who),
        "hull damage": _("{who}: damage to the hull", who=who),
        "shots": _("{who}: number of shots", who=who),
        "artillery dice": _("{who}: artillery dice, as a D6 that counts double and misfires on 6", who=who),
        "misfire": _("{who}: hits from a misfire", who=who),
        "long shots": _("{who}: shots that need a 6 first", who=who),
        "hits on the rider": _("{who}: hits that fall on the rider", who=who),
        "monster reaction": _("{who}: what the monster does", who=who),
        "flight": _("{who}: flight", who=who),
        "pursuit": _("{who}: pursuit", who=who),
        "overrun": _("{who}: overrun", who=who),
        **{purpose: _("{who}: {test}", who=who, test=name) for purpose, name in tests().items()},
    }


class RegimentWords(Words):
    def __init__(self, display: Display) -> None:
        self.display = display

    def narrate(self, event: Event) -> Line | None:
        kind, data = event
        if kind == "step":
            return Line(f"{data['number']}. {_steps()[data['number'] - 1]}", tone="section")
        narrators = (
            narration_of_charges.narrate,
            narration_of_blows.narrate,
            narration_of_flight.narrate,
            special_rules.narrate,
            narration_of_effects.narrate,
        )
        line = next(filter(None, (narrate(kind, data) for narrate in narrators)), None)
        return line and narration_of_effects.with_credits(line, data)

    def addition(self, key: str, item: Json) -> str:
        if key != "contact":
            return ""
        names = {"who": item["unit"], "enemy": item["against"], "face": terms()[item.get("face", "front")]}
        if item.get("declared") and not item.get("round"):
            return _("a charge by {who} on {enemy} ({face}) is declared", **names)
        if item.get("round"):
            return _(
                "a charge by {who} on {enemy} ({face}) comes in round {round}", round=item["round"], **names
            )
        if item.get("charged"):
            return _("a charge by {who} strikes {enemy} ({face})", **names)
        return _("there is contact between {who} and {enemy} ({face})", **names)

    def ask(self, prompt: Prompt) -> str:
        who, purpose = called(prompt.who), prompt.purpose
        if prompt.kind == "roll":
            text = _rolls(who).get(purpose.removesuffix(" again"), f"{who}: {purpose}")
            return _("{test}, re-rolled", test=text) if purpose.endswith(" again") else text
        if purpose == "attack" and prompt.data["single"]:
            return _("Whom does {who} attack?", who=who)
        if purpose == "attack":
            return _.plural(
                "{who}: {n} model touches several enemies. Whom does it attack?",
                "{who}: {n} models touch several enemies. Whom do they attack?",
                prompt.data["models"],
                who=who,
            )
        source = narration_of_effects.source(prompt.who, prompt.data.get("effect", ""))
        return {
            "use effect": _("{source}: use it now?", source=source),
            "option": _("{source}: which option?", source=source),
            "victim": _("{source}: on which enemy?", source=source),
            "fall back": _("{who}: fall back?", who=who),
            "reaction": _("{who}: what is the reaction to the charge?", who=who),
            "support": _("{who}: the parent unit is charged. What does the detachment do?", who=who),
            "several shots": _("{who}: shoot several times each, at −1 to hit?", who=who),
            "weapon": _("{who}: which weapon for this combat?", who=who),
            "challenge": _("{who}: does anyone issue a challenge?", who=who),
            "accept": _("Who accepts the challenge of {who}?", who=who),
            "retire": _("The challenge of {who} is refused. Who is sent to the back?", who=who),
            "pursue": _("{who}: pursue, or try to hold back?", who=who),
            "flee from": _("{who}: the enemies are equally strong. Flee from which?", who=who),
            "overrun": _("{who}: overrun?", who=who),
            "frontage": _("{who}: how many wide?", who=who),
            "charge": _("{who}: charge {enemy}, or be charged?", who=who, enemy=prompt.data.get("enemy")),
            "redress": _("{who}: change formation?", who=who),
        }.get(purpose, f"{who}: {purpose}")

    def option(self, prompt: Prompt, option: str) -> str:
        data = prompt.data.get("options", {}).get(option, {})
        if "quarry" in data:
            return _("pursue {quarry}", **data)
        if "reaction" in data:
            return f"{self.term(data['reaction'])} ({data['enemy']})"
        if "width" in data:
            return _("widen the front to {width}", **data)
        if prompt.purpose == "frontage":
            return _("{width} wide", width=option)
        if prompt.purpose == "charge":
            return {"charge": _("charge them"), "be charged": _("be charged")}.get(
                option, _("neither charges")
            )
        names = prompt.purpose in ("attack", "retire", "flee from", "victim", "option")
        return called(option) if names else self.term(option)

    def other_answers(self, prompt: Prompt) -> str:
        if prompt.purpose != "attack" or prompt.kind != "choice":
            return ""
        return _(
            'To split the attacks, give a number and a target, such as "1 {target}".',
            target=prompt.options[-1],
        )

    def examples(self) -> list[tuple[str, str]]:
        return [
            ("set NAME.models=14", _("casualties from shooting or magic")),
            ("set NAME.fate=standing", _("a unit has rallied")),
            ('set contact += {unit="A", against="B", face="left", charged=true}', _("a new charge")),
        ]

    def term(self, word: str) -> str:
        return terms().get(word, called(word))

    def round(self, number: int) -> str:
        return _("Round {number}", number=number)

    def rounds(self) -> str:
        return _("Rounds")

    def columns(self, combatant: Json) -> dict[str, str]:
        place, wounds = combatant.get("place"), combatant.get("wounds", {})
        formation = (
            f"{len(place['ranks'][0])}×{len(place['ranks'])}" if place and combatant["full"] > 1 else ""
        )
        if place and place["lapping"]:
            formation += " + " + _("{n} lapping", n=len(place["lapping"]))
        hurt = [
            f"{called(label).rpartition(' (')[2].rstrip(')')} {left}/{full}"
            if len(wounds) > 1 or full == 1
            else f"{left}/{full}"
            for label, (left, full) in wounds.items()
        ]
        joins = _("with {unit}", unit=combatant["joins"]) if "joins" in combatant else ""
        return {
            _("Formation"): formation or joins,
            _("Wounds"): ", ".join(hurt) if combatant["remaining"] else "",
            _("Fighting"): ", ".join(combatant.get("touching", ())),
        }

    def chart_shares(self, report: Json) -> dict[str, float]:
        return charge_report.shares(report)

    def charts(self, report: Json) -> dict[str, dict[str, float]]:
        return charts(report)
