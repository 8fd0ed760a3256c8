"""Sets off the effects that wait for a moment, and brings about what they do."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.table import Choice, Option, Table, yes_or_no
from fracas.systems.regiment.hooks import Blow, Given
from fracas.systems.regiment.measures import CERTAIN, IMPOSSIBLE, Dice
from fracas.systems.regiment.rules import attack_dice, blow_by_blow, casualties, effect_tests, lasting_effects
from fracas.systems.regiment.rules.attack_dice import Harm, roll_amount
from fracas.systems.regiment.rules.attacks import Needs, attacks, blow_of_effect, usual_blow
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.blows import Angle
from fracas.systems.regiment.rules.circumstances import is_fact
from fracas.systems.regiment.rules.combat import Combat, combats_on
from fracas.systems.regiment.rules.conditions import Model, Viewpoint, given_effect, holds, names_enemy
from fracas.systems.regiment.rules.effect_rule import Held
from fracas.systems.regiment.rules.effects import triggered
from fracas.systems.regiment.rules.recipients import Parties, Recipient, is_admitted, recipients, times
from fracas.systems.regiment.scenario.conditions import terms_of
from fracas.systems.regiment.scenario.effect_words import ENEMY_BLOWS, OWN_BLOWS
from fracas.systems.regiment.troops import BoundEffect, Part, Striker


class Cause(NamedTuple):
    """What has set an effect off."""

    enemy: Model | None = None
    blow: Needs | None = None
    enemy_is_slain: bool = False
    double: bool = False
    moment: str = ""


class Triggers:
    """Works on a battle. In step 1 a subclass also keeps the books of the round."""

    def __init__(self, table: Table, battle: Battle) -> None:
        self.table, self.battle, self.armies = table, battle, battle.armies
        self._is_cancelled, self._dying = False, set[int]()

    def combat_of(self, body: int) -> Combat | None:
        battle = self.battle
        links = tuple(link for link in battle.links if all(map(battle.strength, link.pair)))
        combats = combats_on(battle.field, battle.as_board()._replace(links=links))
        return next((combat for combat in combats if body in combat.bodies), None)

    def hurt(self, part: Part, harm: Harm, by: Part, needs: Needs | None) -> None:
        battle = self.battle
        loss = casualties.suffer(self.table, self.armies, battle.wounds, part, harm)
        battle.wounds = loss.wounds
        if loss.slain and part.is_chariot:
            battle.wounds = casualties.wreck(self.table, self.armies, battle.wounds, part, battle.weapons)

    def heal(self, part: Part, wounds: int) -> None:
        self.battle.wounds = casualties.with_wounds(
            self.battle.wounds, part, self.battle.wounds[part.index] + wounds
        )

    def model(self, part: Part, striker: Striker | None = None) -> Model:
        return Model(part, self.battle.situation(part.body), striker)

    def _waiting(self, part: Part, striker: Striker | None, moment: str) -> list[Held]:
        """The effects of a model that wait for a moment. They are his own, or else were given to his body."""
        given = self.battle.statuses[part.body].given
        if moment not in part.moments and not (given and moment in _moments_of(given)):
            return []
        return triggered(self.armies, self.model(part, striker), moment)

    def at(
        self,
        moment: str,
        bodies: Iterable[int],
        wanted: Callable[[BoundEffect], bool] = bool,
        enemy: Model | None = None,
    ) -> None:
        """Sets off the effects of the living in some bodies. Those of a unit's troopers happen once."""
        for body in bodies if moment in self.armies.moments else ():
            fired = set()
            for part in self.battle.bodies[body].parts:
                for held in self._waiting(part, None, moment) if self.battle.wounds[part.index] else ():
                    if held.bound not in fired and wanted(held.bound):
                        fired.add(held.bound)
                        self._trigger(held, Cause(enemy or self._opponent(part), moment=moment))

    def _opponent(self, part: Part) -> Model | None:
        others = [each for duel in self.battle.board.duels if part.index in duel for each in duel]
        return next((self.model(self.armies.parts[each]) for each in others if each != part.index), None)

    def fire(self, moment: str, bearer: Model, cause: Cause, *, only_cancels: bool = False) -> bool:
        """Sets off one model's effects. Gives whether any of them cancels what is happening."""
        found = self._waiting(bearer.part, bearer.striker, moment)
        return self.set_off(
            [held for held in found if not only_cancels or _cancels(held.bound)], moment, cause
        )

    def set_off(self, effects: Iterable[Held], moment: str, cause: Cause) -> bool:
        outer, self._is_cancelled = self._is_cancelled, False
        for held in effects:
            if not self._is_cancelled:
                self._trigger(held, cause._replace(moment=moment))
        is_cancelled, self._is_cancelled = self._is_cancelled, outer
        return is_cancelled

    def _trigger(self, held: Held, cause: Cause) -> None:
        if self._may_happen(held, cause):
            self._happen(held, cause, None)

    def _may_happen(self, held: Held, cause: Cause) -> bool:
        """Its condition is judged as things stand now."""
        battle, part = self.battle, held.bearer.part
        if not lasting_effects.has_uses(battle, held.uses):
            return False
        bearer, enemies = self.model(part, held.bearer.striker), [cause.enemy]
        if cause.enemy is None and _minds_the_enemy(held.bound):
            living = [each for body in battle.enemies(part.body) for each in battle.survivors(body).living]
            enemies = [Model(self.armies.parts[each]) for each in living] or enemies
        if held.bound.against is not None:
            enemies = [each for each in enemies if each and each.part.index in held.bound.against]
        blow = cause.blow and Blow(
            None, part, bearer.situation, S=cause.blow.S, contacts=None, target_T=part.T
        )
        if blow and cause.blow:
            blow.keywords = set(cause.blow.keywords)
        views = [
            Viewpoint(self.armies, bearer, each, blow, "", lambda f: is_fact(battle, f), cause.double)
            for each in enemies
        ]
        return any(holds(held.bound.condition, each) for each in views)

    def _happen(self, held: Held, cause: Cause, inherited: Recipient | None) -> None:
        table, battle, bound, bearer = self.table, self.battle, held.bound, held.bearer.part
        if bound.effect.optional and not table.choose(
            True, yes_or_no, "use effect", bearer.side, bearer.label, effect=bound.name
        ):
            return
        needs_contact = "contact" in f"{bound.whom} {bound.effect.times}"
        combat = self.combat_of(bearer.body) if needs_contact else None
        parties = Parties(bearer, cause.enemy and cause.enemy.part, combat, cause.enemy_is_slain)
        is_spent = False
        for number in range(times(table, battle, bound, parties)):
            if inherited and not bound.effect.whom:
                found = [inherited] if is_admitted(battle, bound, inherited) else []
            else:
                found = recipients(table, battle, bound, parties, number)
            if found and not is_spent and (uses := held.uses):
                lasting_effects.spend(battle, uses)
                is_spent = True
            for recipient in found:
                self._reach(held, cause, recipient)

    def _follow(self, held: Held, effects: Iterable[BoundEffect], cause: Cause, recipient: Recipient) -> None:
        for bound in effects:
            if self._may_happen(following := held._replace(bound=bound), cause):
                self._happen(following, cause, recipient)

    def _reach(self, held: Held, cause: Cause, recipient: Recipient) -> None:
        """Any roll or test, and then the outcomes in the order of the manual."""
        table, bound, effect, part = self.table, held.bound, held.bound.effect, recipient.part
        told = {"who": held.bearer.part.label, "effect": bound.name, "target": recipient.label(self.battle)}
        goes_on = not effect.chance or effect_tests.comes_up(table, held, effect.chance)
        failed_by = 0
        if goes_on and effect.test:
            table.tell("effect_test", **told, test=effect.test)
            goes_on = bool(failed_by := effect_tests.failed_by(table, self.battle, held, part))
        if not goes_on:
            self._follow(held, bound.nested("otherwise"), cause, recipient)
            return
        if effect.cancel:
            self._is_cancelled = True
            table.tell("effect_cancels", **told, moment=cause.moment)
        cause = self._harm(held, cause, recipient, failed_by)
        self._heal(held, recipient)
        self._give(held, recipient)
        if effect.table:
            face = table.roll(1, "effect", bound.name or held.bearer.part.label)
            rows = [row for row in bound.nested("table") if face in row.effect.faces]
            table.tell("effect_table", **told, total=face, result=rows[0].effect.name or "" if rows else None)
            self._follow(held, rows, cause, recipient)
        if effect.choose:
            self._follow(held, self._chosen(held, cause), cause, recipient)
        self._follow(held, bound.nested("then"), cause, recipient)

    def _amount(self, held: Held, amount: int | str) -> tuple[int, bool]:
        """With whether it is a double, if anything that follows asks."""
        dice, who = Dice.of(amount), held.bound.name or held.bearer.part.label
        if dice[:2] != (2, 6) or "rolled a double" not in self.armies.asked:
            return roll_amount(self.table, dice, 1, "effect", who), False
        faces = self.table.faces(2, "effect", who)
        self.table.tell("amount", purpose="effect", who=who, formula=str(dice), total=sum(faces) + dice.plus)
        return sum(faces) + dice.plus, faces[0] == faces[1]

    def _harm(self, held: Held, cause: Cause, recipient: Recipient, failed_by: int) -> Cause:
        """What is sent at one model cannot kill another, unless it is the curse of the slain."""
        battle, effect, bearer, part = self.battle, held.bound.effect, held.bearer, recipient.part
        most = part.W if recipient.single and part.models > 1 and cause.moment != "death" else None
        for kind in ("hits", "wounds", "slay", "strikes"):
            amount = getattr(effect, kind)
            if not amount or not (battle.wounds[part.index] or self._are_duelling(bearer.part, part)):
                continue
            fighters = battle.fighter(bearer.part), battle.fighter(part)
            striker = bearer.striker or bearer.part.strikers[-1 if held.bound.of_steed else 0]
            if amount == "all":
                usual = [
                    each.each
                    for each in attacks(
                        self.armies, striker, *fighters, Angle(True, True, False, fighters[1:])
                    )
                    if each.is_own
                ]
                count = sum(roll_amount(self.table, each, 1, "attacks", striker.label) for each in usual)
            elif amount == "failed by" or amount is True:
                count = 1 if amount is True else failed_by
            else:
                count, double = self._amount(held, amount)
                cause = cause._replace(double=double)
            told = {"who": bearer.part.label, "effect": held.bound.name, "target": part.label}
            self.table.tell("effect_harms", **told, harm=kind, number=count)
            if kind == "slay":
                self.hurt_and_mourn(part, Harm(0, 1), Model(bearer.part), None)
            elif kind == "strikes":
                needs = usual_blow(self.armies, held, striker, *fighters)
                self.strike(Model(bearer.part, striker=striker), part, needs, count, is_chained=True)
            else:
                needs = blow_of_effect(self.armies, held, *fighters)
                needs = _automatic_wound(needs, effect.saves) if kind == "wounds" else needs
                self.strike(Model(bearer.part), part, needs, count, is_chained=True, most=most)
        return cause

    def _are_duelling(self, one: Part, other: Part) -> bool:
        return any({one.index, other.index} == set(duel) for duel in self.battle.board.duels)

    def _heal(self, held: Held, recipient: Recipient) -> None:
        """Up to the Wounds that it began with. Only his own death brings a model back."""
        amount, part, wounds = held.bound.effect.heal, recipient.part, self.battle.wounds
        lost = part.models * part.W - wounds[part.index]
        if not (amount and lost and (wounds[part.index] or part.index in self._dying)):
            return
        healed = lost if amount == "all" else min(lost, self._amount(held, amount)[0])
        self.heal(part, healed)
        remaining = self.armies.remaining(part.combatant, self.battle.wounds)
        told = {"who": part.entry.name, "part": part.label, "effect": held.bound.name}
        self.table.tell("effect_heals", **told, wounds=healed, remaining=remaining)

    def _give(self, held: Held, recipient: Recipient) -> None:
        battle, bound, bearer, (part, whom, is_single) = self.battle, held.bound, held.bearer.part, recipient
        holders = [""] if whom in ("unit", "mounts") else [part.label]
        champion = battle.bodies[part.body].champion
        if (
            champion
            and part is bearer
            and not is_single
            and part is battle.bodies[part.body].troopers
            and holders[0]
        ):
            holders.append(champion.label)  # he shares his unit's effects
        if bound.effect.ends:
            lasting_effects.end(battle, part.body, holders, bound.effect.ends)
        by, single = bearer.label if bearer.side != part.side else "", is_single and part.models > 1
        before = battle.statuses[part.body].given
        for effect, lasts in lasting_effects.effects_given(bound, whom, bool(by)):
            for holder in holders if battle.wounds[part.index] else ():
                lasting_effects.give(
                    battle, part.body, Given(holder, effect, lasts, by, single), bound.effect.most
                )
        if battle.statuses[part.body].given != before:
            told = {"who": bearer.label, "effect": bound.name, "target": recipient.label(battle)}
            self.table.tell("effect_given", **told, lasts=bound.lasts)

    def _chosen(self, held: Held, cause: Cause) -> list[BoundEffect]:
        """The tactic is the option that the unit prefers, or else the first that is allowed."""
        battle, bound, bearer = self.battle, held.bound, held.bearer.part
        options = [
            each for each in bound.nested("choose") if self._may_happen(held._replace(bound=each), cause)
        ]
        if not bound.effect.repeats:
            under = battle.statuses[bearer.body].given
            options = [
                each for each in options if lasting_effects.last_pick(bearer, each, "round") not in under
            ]
        if not options:
            return []
        preferred = [
            each for name in self.armies.preferences(bearer) for each in options if each.name == name
        ]
        picked = (preferred or options)[0]
        if len(options) > 1:
            picked = self.table.choose(picked, _choice, bound.name, bearer, options)
        self.table.tell("effect_chosen", who=bearer.label, effect=bound.name, option=picked.name)
        if not bound.effect.repeats:
            lasting_effects.give(
                battle, bearer.body, lasting_effects.last_pick(bearer, picked, "two rounds"), 1
            )
        return [picked]

    def listening(self, attacker: Model, target: Part, is_chained: bool = False) -> set[str]:
        """The moments of a blow at which either has an effect that is not used up."""
        own = () if is_chained or not attacker.striker else OWN_BLOWS
        parties = [(own, attacker.part, attacker.striker), (ENEMY_BLOWS, target, None)]
        return {
            moment
            for moments, part, striker in parties
            for moment in self.armies.moments.intersection(moments)
            for held in self._waiting(part, striker, moment)
            if lasting_effects.has_uses(self.battle, held.uses) and (not is_chained or _cancels(held.bound))
        }

    def strike(
        self,
        attacker: Model,
        target: Part,
        needs: Needs,
        count: int,
        *,
        is_chained: bool,
        most: int | None = None,
    ) -> None:
        """Rolls some blows and takes their wounds. Those that an effect makes set off nothing more, but for
        deaths and for what cancels them, so that rebounds never chain."""
        moments, victim = self.listening(attacker, target, is_chained) - {"attacked"}, Model(target)

        def fire(moment: str, blow: Needs = needs, is_slain: bool = False) -> bool:
            if moment in OWN_BLOWS:
                return self.fire(moment, attacker, Cause(victim, blow, is_slain))
            return self.fire(moment, victim, Cause(attacker, blow), only_cancels=is_chained)

        harm = blow_by_blow.unsaved(
            self.table, self.battle, needs, count, blow_by_blow.Listeners(moments, fire)
        )
        is_singly = not needs.hull and not moments.isdisjoint(("unsaved wound", "unsaved wound taken"))
        for each in blow_by_blow.one_by_one(harm) if is_singly else [harm]:
            blow = needs._replace(keywords=needs.keywords | {"killing"}) if each.deadly else needs
            if is_singly and "unsaved wound taken" in moments and fire("unsaved wound taken", blow):
                continue
            wounds = each.wounds if needs.hull else attack_dice.multiplied(self.table, needs, each.wounds)
            each = Harm(wounds if most is None else min(wounds, most), each.deadly)
            slain = self.hurt_and_mourn(target, each, attacker, blow, is_chained)
            if is_singly and "unsaved wound" in moments:
                fire("unsaved wound", blow, bool(slain) and target.models > 1)

    def hurt_and_mourn(
        self, part: Part, harm: Harm, by: Model, needs: Needs | None, is_chained: bool = True
    ) -> int:
        """Takes wounds, and sets off what waits for each death. Gives the models slain."""
        if not (harm.wounds or harm.deadly):
            return 0
        parts = self.battle.bodies[part.body].parts
        before = [each.models_left(self.battle.wounds) for each in parts]
        self.hurt(part, harm, by.part, needs)
        slain = [
            each
            for each, had in zip(parts, before, strict=True)
            for _n in range(had - each.models_left(self.battle.wounds))
        ]
        for victim in slain if self.armies.moments & {"kill", "death"} else ():
            if by.striker and not is_chained:
                self.fire("kill", by, Cause(Model(victim), needs, True))
            self.mourn(victim, Cause(by if by.part.side != victim.side else None, needs))
        return len(slain)

    def mourn(self, victim: Part, cause: Cause) -> None:
        if victim.index not in self._dying:
            self._dying.add(victim.index)
            self.fire("death", Model(victim), cause)
            self._dying.remove(victim.index)


@lru_cache(maxsize=1024)
def _moments_of(given: tuple[Given, ...]) -> frozenset[str | None]:
    return frozenset(given_effect(each.effect).effect.on for each in given)


@cached
def _minds_the_enemy(bound: BoundEffect) -> bool:
    """Whether its condition may hold towards one enemy, and not towards another."""
    terms = terms_of(bound.condition)
    return bound.against is not None or any(term.subject == "enemy" or names_enemy(term) for term in terms)


def _cancels(bound: BoundEffect) -> bool:
    return any(effect.cancel for effect in bound.effect.with_nested())


def _automatic_wound(needs: Needs, saves: str) -> Needs:
    """It has no Strength to worsen a save."""
    armour = needs.armour if saves == "all" else IMPOSSIBLE
    plain = needs._replace(WS=0, S=0, to_wound=CERTAIN, smashes=False, hull=False, sixes_slay=False)
    if saves == "none":
        return plain._replace(armour=IMPOSSIBLE, save=IMPOSSIBLE, ward=IMPOSSIBLE, harmless=False)
    return plain._replace(
        armour=armour, save=max(2, armour), to_wound=IMPOSSIBLE if needs.harmless else CERTAIN
    )


def _choice(effect: str, bearer: Part, options: list[BoundEffect]) -> Choice[BoundEffect]:
    return Choice(
        "option", bearer.side, bearer.label, [Option(each.name, each) for each in options], {"effect": effect}
    )
