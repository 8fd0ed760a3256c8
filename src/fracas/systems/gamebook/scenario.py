"""What a gamebook scenario may say."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from fracas.core.errors import InputError, within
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
Faces = Annotated[list[Annotated[int, Field(ge=1, le=6)]], Field(min_length=1, max_length=6)]


class Options(Model):
    spellings: ClassVar[dict[str, str]] = {
        "ties": "égalités, empates",
        "reroll": "re-roll, relancer, repetir",
        "pass": "passer, pasar",
        "melee": "corps à corps, cuerpo a cuerpo",
        "phasers": "phaseurs, fáseres",
        "ships": "vaisseaux, naves",
        "mode": "modo",
    }

    mode: Literal["melee", "phasers", "ships"] = "melee"
    ties: Literal["reroll", "pass"] = "reroll"
    outnumbered: Literal["same roll", "fresh roll", "highest wins", "one at a time"] = "same roll"
    spare_enemies: Literal["fewest opponents", "all roll"] = "fewest opponents"
    may_surrender: bool = False
    may_escape_after: Amount | None = None
    stop_after_rounds: Count | None = None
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
    }

    target: Literal["first", "weakest", "strongest"] = "first"
    luck: Literal["never", "to survive", "always"] = "never"
    keep_luck: Score = 0
    surrender_at: Count | None = None
    escape_at: Count | None = None


class Fighter(Model):
    spellings: ClassVar[dict[str, str]] = {
        "skill": "habileté, habilité, destreza, habilidad, weapons, weapons strength, force de frappe",
        "stamina": "endurance, resistencia, shields, boucliers, escudos",
        "luck": "chance, suerte",
        "damage": "dommages, dégâts, daño",
        "leader": "chef, commandant, líder, capitán",
        "tactics": "tactic, tactique, tactiques, táctica, tácticas",
        "wounds": "blessures, heridas",
        "stun": "paralyser, aturdir",
        "kill": "tuer, matar",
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
    phaser: Literal["kill", "stun"] = "kill"

    # G7
    damage: Amount = 2
    damage_taken: Amount | None = None
    attack_bonus: Annotated[int, Field(ge=-100, le=100)] = 0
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

    # In mid-fight
    wounds: Amount = 0
    luck_spent: Score = 0
    skill_lost: Score = 0
    opponents: list[Name] = Field(default_factory=list)
    wins: Amount = 0
    wins_in_a_row: Amount = 0
    out: bool = False

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        for lost, full in (("wounds", "stamina"), ("luck_spent", "luck"), ("skill_lost", "skill")):
            if getattr(self, lost) > (getattr(self, full) or 0):
                raise InputError(_("{lost} cannot be more than {full}", lost=lost, full=full))
        if self.tactics.luck != "never" and self.luck is None:
            raise InputError(_("{key} needs {other}", key="tactics.luck", other="luck"))
        if self.damage_each_round_on and not self.damage_each_round:
            raise InputError(_("{key} needs {other}", key="damage_each_round_on", other="damage_each_round"))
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
