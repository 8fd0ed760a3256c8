"""What a gamebook scenario may say."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, Tag, model_validator

from fracas.core.errors import InputError, within
from fracas.core.scenario.dice import NUMBER_OR_DICE, DiceText, read_dice
from fracas.core.scenario.model import (
    MOST_COMBATANTS,
    Model,
    Name,
    Notes,
    Points,
    ScenarioModel,
    check_sides,
    check_unique,
)
from fracas.core.scenario.spelling import shown
from fracas.systems.gamebook.phrasebook import _

Score = Annotated[int, Field(ge=0, le=100)]
Amount = Annotated[int, Field(ge=0, le=10_000)]
Count = Annotated[int, Field(ge=1, le=10_000)]
Rounds = Annotated[int, Field(ge=0, le=100)]
Damage = Annotated[Annotated[Amount, Tag("number")] | DiceText, NUMBER_OR_DICE]
Gain = Annotated[Annotated[int, Field(ge=-10_000, le=10_000), Tag("number")] | DiceText, NUMBER_OR_DICE]
Faces = Annotated[list[Annotated[int, Field(ge=1, le=6)]], Field(min_length=1, max_length=6)]

MEAL = 4  # stamina
_SCORES = {
    "skill": "habileté, habilité, destreza, habilidad",
    "stamina": "endurance, resistencia",
    "luck": "chance, suerte",
}


class Options(Model):
    spellings: ClassVar[dict[str, str]] = {
        "ties": "égalités, empates",
        "reroll": "re-roll, relancer, repetir",
        "pass": "passer, pasar",
        "melee": "corps à corps, cuerpo a cuerpo",
        "phasers": "phaseurs, fáseres",
        "ships": "vaisseaux, naves",
        "mode": "modo",
        "on_stop": "en cas d'arrêt, si se detiene",
        "undecided": "indécis, indeciso",
        "win": "wins, victoire, victoria",
        "lose": "loses, défaite, derrota",
    }

    mode: Literal["melee", "phasers", "ships"] = "melee"
    ties: Literal["reroll", "pass"] = "reroll"
    outnumbered: Literal["same roll", "fresh roll", "highest wins", "one at a time"] = "same roll"
    spare_enemies: Literal["fewest opponents", "all roll"] = "fewest opponents"
    may_surrender: bool = False
    may_escape_after: Amount | None = None
    stop_after_rounds: Count | None = None
    on_stop: Literal["undecided", "win", "lose"] = "undecided"  # for the party
    fires_first: Literal["party", "enemy"] = "party"
    ship_destroyed: Literal["hit at 0", "at 0"] = "hit at 0"


class Tactics(Model):
    spellings: ClassVar[dict[str, str]] = {
        "target": "cible, objetivo",
        "luck": "chance, suerte",
        "first": "premier, primero",
        "weakest": "le plus faible, el más débil",
        "strongest": "le plus fort, el más fuerte",
        "never": "jamais, nunca",
        "always": "toujours, siempre",
        "to survive": "pour survivre, para sobrevivir",
        "luck_on_blows": "chance en frappant, suerte al golpear",
        "luck_on_wounds": "chance si blessé, suerte si herido",
        "luck_at_stamina": "chance à l'endurance, suerte con resistencia",
        "eat_when_missing": "manger s'il manque, comer si faltan",
        "drink_when_missing": "boire s'il manque, beber si faltan",
    }

    target: Literal["first", "weakest", "strongest"] = "first"
    luck: Literal["never", "to survive", "always"] = "never"
    keep_luck: Score = 0
    luck_on_blows: Score | None = None  # the least Luck at which he tests it on a wound that he deals
    luck_on_wounds: Score | None = None
    luck_at_stamina: Count | None = None  # and then only with this much stamina or less
    surrender_at: Count | None = None
    escape_at: Count | None = None
    eat_when_missing: Amount = MEAL  # 0 for never
    drink_when_missing: Amount | None = None


class Effect(Model):
    spellings: ClassVar[dict[str, str]] = {
        **_SCORES,
        "when": "quand, cuándo",
        "start": "opening, début, inicio",
        "each round": "every round, chaque assaut, cada asalto",
        "wounds": "blesse, hiere",
        "is wounded": "wounded, est blessé, es herido",
        "every": "tous les, toutes les, cada",
        "on": "sur, con",
        "test": "épreuve, prueba",
        "whom": "sur qui, a quién",
        "opponent": "adversaire, rival",
        "self": "itself, himself, soi, uno mismo",
        "blow": "coup, golpe",
        "kills": "tue, mata",
    }
    unique_name = False

    name: Name | None = None
    when: Literal["start", "each round", "wounds", "is wounded"]
    every: Annotated[int, Field(ge=1, le=20)] = 1
    on: Faces | None = None
    test: Literal["luck", "skill"] | None = None  # passing it avoids the effect
    whom: Literal["opponent", "self"] = "opponent"
    blow: bool = False
    stamina: Gain = 0
    skill: Gain = 0
    luck: Gain = 0
    kills: bool = False

    @property
    def gains(self) -> list[int]:
        """All that it may add to a score, or take from one."""
        amounts = self.stamina, self.skill, self.luck
        return [n for each in amounts for n in (read_dice(each).values if isinstance(each, str) else [each])]

    @property
    def harms(self) -> bool:
        return self.blow or self.kills or min(self.gains) < 0

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if not (self.blow or self.kills or any(self.gains)):
            raise InputError(_("say what it does: blow, stamina, skill, luck or kills"))
        if self.when == "start" and self.every > 1:
            raise InputError(_("{key} cannot go with {other}", key="every", other='when = "start"'))
        if self.blow and self.whom == "self":
            raise InputError(_("{key} cannot go with {other}", key="blow", other='whom = "self"'))
        return self


class Fighter(Model):
    spellings: ClassVar[dict[str, str]] = {
        "skill": f"{_SCORES['skill']}, adresse, weapons, weapons strength, force de frappe",
        "stamina": "endurance, resistencia, shields, boucliers, escudos",
        "luck": "chance, suerte",
        "damage": "dommages, dégâts, daño",
        "leader": "chef, commandant, líder, capitán",
        "tactics": "tactic, tactique, tactiques, táctica, tácticas",
        "wounds": "blessures, heridas",
        "stun": "paralyser, aturdir",
        "kill": "tuer, matar",
        "wound": "blesser, herir",
        "provisions": "meals, repas, provisiones, comidas",
        "potion": "poción",
        "strength": "vigueur, fuerza",
        "fortune": "bonne fortune, fortuna",
        "doses": "dosis",
        "damage_by": "dommages selon, daño según",
        "margin": "difference, écart, diferencia",
        "higher die": "highest die, plus haut dé, dado mayor",
        "lower die": "lowest die, plus bas dé, dado menor",
        "both dice": "attack dice, les deux dés, ambos dados",
        "early_bonus": "bonus initial, bonificación inicial",
        "early_rounds": "assauts initiaux, asaltos iniciales",
        "arrives_after": "arrive après, llega tras",
        "effect": "effects, effet, effets, efecto, efectos",
        "losses": "échanges perdus, intercambios perdidos",
    }
    open_tables = ("tactics",)

    name: Name
    skill: Score
    stamina: Count
    luck: Score | None = None
    leader: bool = False
    non_combatant: bool = False
    points: Points | None = None
    notes: Notes = Field(default_factory=list)
    tactics: Tactics = Field(default_factory=Tactics)
    phaser: Literal["kill", "stun", "wound"] = "kill"

    # V2
    provisions: Score = 0
    potion: Literal["strength", "skill", "fortune"] | None = None
    doses: Score = 1

    # G7
    damage: Damage = 2
    damage_by: Literal["margin", "higher die", "lower die", "both dice"] | None = None
    damage_taken: Amount | None = None
    attack_bonus: Annotated[int, Field(ge=-100, le=100)] = 0
    early_bonus: Annotated[int, Field(ge=-100, le=100)] = 0
    early_rounds: Annotated[int, Field(ge=1, le=100)] = 1
    arrives_after: Rounds = 0
    attack_strength: Score | None = None
    attacks: Annotated[int, Field(ge=1, le=100)] = 1
    extra_attacks: Annotated[int, Field(ge=0, le=10)] = 0
    damage_each_round: Amount = 0
    damage_each_round_on: Faces | None = None
    skill_drain: Score = 0
    shield_on: Faces | None = None
    kills_on: Literal["doubles", "double 6"] | None = None
    kill_die_on: Faces | None = None
    kills_after_wins: Count | None = None
    stop_at_stamina: Count | None = None
    stop_after_wins: Count | None = None
    stop_on_attack_strength: Count | None = None
    effect: list[Effect] = Field(default_factory=list, max_length=10)

    # In mid-fight
    wounds: Amount = 0
    luck_spent: Score = 0
    skill_lost: Score = 0
    opponents: list[Name] = Field(default_factory=list)
    wins: Amount = 0
    wins_in_a_row: Amount = 0
    losses: Amount = 0
    out: bool = False

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        for lost, full in (("wounds", "stamina"), ("luck_spent", "luck"), ("skill_lost", "skill")):
            if getattr(self, lost) > (getattr(self, full) or 0):
                raise InputError(_("{lost} cannot be more than {full}", lost=lost, full=full))
        tactics, has_luck = self.tactics, self.luck is not None
        for key, is_given, other, is_met in (
            ("tactics.luck", tactics.luck != "never", "luck", has_luck),
            ("tactics.luck_on_blows", tactics.luck_on_blows is not None, "luck", has_luck),
            ("tactics.luck_on_wounds", tactics.luck_on_wounds is not None, "luck", has_luck),
            (
                "tactics.luck_at_stamina",
                tactics.luck_at_stamina,
                "luck_on_wounds",
                tactics.luck_on_wounds is not None,
            ),
            ('potion = "fortune"', self.potion == "fortune", "luck", has_luck),
            ("doses", self.doses > 1, "potion", self.potion),
            ("damage_each_round_on", self.damage_each_round_on, "damage_each_round", self.damage_each_round),
            ("early_rounds", self.early_rounds > 1, "early_bonus", "early_bonus" in self.model_fields_set),
        ):
            if is_given and not is_met:
                raise InputError(_("{key} needs {other}", key=key, other=other))
        if isinstance(self.damage, str) and max(read_dice(self.damage).values) < 1:
            raise InputError(_("damage is what a wound costs, so write its dice without a minus sign"))
        if self.damage_by not in (None, "margin") and self.attack_strength is not None:
            raise InputError(
                _(
                    "{key} cannot go with {other}",
                    key=f'damage_by = "{self.damage_by}"',
                    other="attack_strength",
                )
            )
        if self.kills_on and self.attack_strength is not None:
            raise InputError(_("a fixed attack_strength rolls no dice, so kills_on cannot apply"))
        return self


class Side(Model):
    spellings: ClassVar[dict[str, str]] = {"fighter": "fighters, combattant, luchador, combatiente"}

    name: Name
    fighter: Annotated[list[Fighter], Field(min_length=1, max_length=MOST_COMBATANTS)]


class GamebookScenario(ScenarioModel):
    system: Literal["gamebook"]
    options: Options = Field(default_factory=Options)
    side: Annotated[list[Side], AfterValidator(check_sides)]

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        check_unique(side.name for side in self.side)
        check_unique(fighter.name for side in self.side for fighter in side.fighter)
        options = self.options
        for number, side in enumerate(self.side):
            for fighter in side.fighter:
                with within(f"fighter {shown(fighter.name)}"):
                    _check_leaving(number, "surrender_at", fighter, "may_surrender", options.may_surrender)
                    _check_leaving(
                        number, "escape_at", fighter, "may_escape_after", options.may_escape_after is not None
                    )
                    if fighter.damage_by == "margin" and options.outnumbered == "highest wins":
                        keys = {"key": 'damage_by = "margin"', "other": 'outnumbered = "highest wins"'}
                        raise InputError(_("{key} cannot go with {other}", **keys))
                    if fighter.out and options.mode == "melee":
                        raise InputError(_("out applies to phasers and ships; in a melee, give wounds"))
        return self


def _check_leaving(side: int, tactic: str, fighter: Fighter, option: str, allowed: bool) -> None:
    if getattr(fighter.tactics, tactic) is None:
        return
    if side:
        raise InputError(_("only the first side can leave a fight, so {key} cannot apply", key=tactic))
    if not allowed:
        raise InputError(_("{key} needs {other}", key=tactic, other=f"options.{option}"))
