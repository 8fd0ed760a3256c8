"""G7: Starship Traveller's phaser duels and ship duels. The sides fire in turn, and a hit counts at once."""

from abc import abstractmethod

from fracas.core.table import Table, merged
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.game import STALEMATE, Gamebook
from fracas.systems.gamebook.rules import effects, wounds
from fracas.systems.gamebook.rules.special import SPECIALS
from fracas.systems.gamebook.scenario import GamebookScenario
from fracas.systems.gamebook.state import BETWEEN_ROUNDS, Blow, Fighter, MutableState, State, changed

_MELEE_ONLY = frozenset({"ties", "outnumbered", "spare_enemies", "luck", "opponents"})
_MELEE_ONLY |= {key for key, special in SPECIALS.items() if not special.in_shootouts}
_OF_WOUNDS = {
    "luck",
    "damage",
    "damage_taken",
    "shield_on",
    "skill_drain",
    "kill_die_on",
    "kills_after_wins",
    "stop_after_wins",
}


def _aim(shooter: Fighter) -> int:
    return shooter.skill + shooter.bonus


@merged
def hits(table: Table, shooter: Fighter, target: Fighter) -> bool:
    """A shot hits when two dice are strictly below skill. G7."""
    rolled = table.roll(2, "shot", shooter.name)
    hit = rolled < _aim(shooter)
    aim = {"skill": shooter.skill, "bonus": shooter.bonus}
    table.tell("shot", who=shooter.name, target=target.name, rolled=rolled, **aim, hit=hit)
    return hit


def shields_absorb(fight: MutableState, ship: Fighter) -> bool:
    """Two dice at or below the shields cost 2 of them, above cost 4, and a double six costs 6. G7."""
    rolled = fight.table.roll(2, "shields", ship.name)
    shields = fight.stamina[ship.place]  # a ruling may have changed them while the roll was awaited
    lost = 6 if rolled == 12 else 4 if rolled > shields else 2
    left = fight.stamina[ship.place] = max(0, shields - lost)
    fight.table.tell("shields", who=ship.name, rolled=rolled, shields=shields, damage=lost, remaining=left)
    return shields > 0


class Shootout(Gamebook):
    def __init__(self, scenario: GamebookScenario) -> None:
        super().__init__(scenario)
        party_first = self.options.fires_first == "party"
        self._order = self.party + self.enemies if party_first else self.enemies + self.party

    @abstractmethod
    def hit(self, fight: MutableState, shooter: Fighter, target: Fighter) -> State: ...

    def step(self, table: Table, state: State) -> State:
        """Each fighter fires once a round, in listed order, and a hit counts at once. G7."""
        fighting, fighters = self.present(state), self.as_they_stand(state)
        if state.turn == BETWEEN_ROUNDS:
            end = self.way_out(table, state) if self.may_leave else None
            nobody_can_hit = all(_aim(each) <= 2 for each in fighters if fighting[each.place])
            if (
                not end
                and nobody_can_hit
                and state.round >= self.horizon
                and not self.has_lasting_effects(state)
            ):
                end = STALEMATE
            if not end:
                self.announce_arrivals(table, state)
            return state._replace(end=end) if end else state._replace(turn=0)
        waiting = [turn for turn in range(state.turn, len(self._order)) if fighting[self._order[turn].place]]
        if waiting and not self.judge(state):
            state = self._fire(table, state, fighters[self._order[waiting[0]].place], fighting)
            if len(waiting) > 1 and not self.judge(state):
                return state._replace(turn=waiting[1])
        return self.close_round(state)

    def _fire(self, table: Table, state: State, shooter: Fighter, fighting: tuple[bool, ...]) -> State:
        foes = [each.place for each in self.fighters if each.side != shooter.side and fighting[each.place]]
        if not foes:  # they have yet to arrive
            return state
        tactic = tactics.target(shooter, foes, state.stamina)
        chosen = table.choose(tactic, tactics.choice_of_fighter, "target", shooter, self.fighters, foes)
        return self.shoot(MutableState(table, state), shooter, self.as_they_stand(state)[chosen])

    def shoot(self, fight: MutableState, shooter: Fighter, target: Fighter) -> State:
        return self.hit(fight, shooter, target) if hits(fight.table, shooter, target) else fight.state()

    def has_lasting_effects(self, state: State) -> bool:
        return False

    def carry_on(self, earlier: Gamebook, state: State) -> State:
        order = [fighter.name for fighter in self._order]
        if isinstance(earlier, Shootout) and state.turn < len(earlier._order):
            return self.start._replace(turn=order.index(earlier._order[state.turn].name), end=None)
        return self.start._replace(turn=len(order), end=None)


class PhaserDuel(Shootout):
    def __init__(self, scenario: GamebookScenario) -> None:
        super().__init__(scenario)
        wounding = any(each.sheet.phaser == "wound" or each.sheet.effect for each in self.fighters)
        self.unused_keys = (
            (_MELEE_ONLY | {"ship_destroyed"}) - {"effect"} - (_OF_WOUNDS if wounding else set())
        )

    def has_lasting_effects(self, state: State) -> bool:
        living = (each for each, fights in zip(self.fighters, self.fighting(state), strict=True) if fights)
        return any(
            effect.when == "each round" and effect.harms for each in living for effect in each.sheet.effect
        )

    def shoot(self, fight: MutableState, shooter: Fighter, target: Fighter) -> State:
        """His effects for the start and for each round come just before his shot. G8."""
        count = fight.start.round + 1 - shooter.sheet.arrives_after
        if fight.start.round == shooter.sheet.arrives_after:
            wounds.bring_about(fight, effects.due(shooter, "start"), shooter, [target])
        wounds.bring_about(fight, effects.due(shooter, "each round", count), shooter, [target])
        both_live = fight.stamina[shooter.place] and fight.stamina[target.place]
        state = super().shoot(fight, shooter, target) if both_live else fight.state()
        for each in (target, shooter):
            if not state.stamina[each.place]:
                fight.table.tell("dies", who=each.name)
        return state

    def fighting(self, state: State) -> tuple[bool, ...]:
        return tuple(left > 0 and place not in state.out for place, left in enumerate(state.stamina))

    def hit(self, fight: MutableState, shooter: Fighter, target: Fighter) -> State:
        """One hit takes the target out, dead or stunned; with some weapons it is a wound instead. G7."""
        table, state = fight.table, fight.state()
        if not self.fighting(state)[target.place]:  # by a ruling, while the shot was awaited
            return state
        if shooter.sheet.phaser == "stun":
            table.tell("stunned", who=target.name)
            return state._replace(out=state.out | {target.place})
        if shooter.sheet.phaser == "wound":
            wounds.land(fight, Blow("wound", shooter.place, target.place), self.as_they_stand(state))
            return fight.state()
        return state._replace(stamina=changed(state.stamina, target.place, 0))


class ShipDuel(Shootout):
    measure = "shields"
    unused_keys = _MELEE_ONLY | {"phaser"}

    def fighting(self, state: State) -> tuple[bool, ...]:
        at_zero = self.options.ship_destroyed == "at 0"
        return tuple(n not in state.out and (left > 0 or not at_zero) for n, left in enumerate(state.stamina))

    def fate(self, state: State, place: int, fighting: bool) -> str:
        return super().fate(state, place, fighting) if fighting else "destroyed"

    def hit(self, fight: MutableState, shooter: Fighter, target: Fighter) -> State:
        """A hit costs shields, and destroys a ship that has none. G7."""
        is_shielded = fight.stamina[target.place] and shields_absorb(fight, target)
        if is_shielded and self.fighting(fight.state())[target.place]:
            return fight.state()
        fight.table.tell("destroyed", who=target.name)
        return fight.state()._replace(out=fight.start.out | {target.place})
