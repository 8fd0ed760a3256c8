"""G7: Starship Traveller's phaser duels and ship duels. The sides fire in turn, and a hit counts at once."""

from abc import abstractmethod

from fracas.core.table import Table, merged
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.game import STALEMATE, Gamebook
from fracas.systems.gamebook.rules.special import SPECIALS
from fracas.systems.gamebook.scenario import GamebookScenario
from fracas.systems.gamebook.state import BETWEEN_ROUNDS, Fighter, MutableState, State, changed

_MELEE_ONLY = frozenset({"ties", "outnumbered", "spare_enemies", "luck", "opponents"})
_MELEE_ONLY |= {key for key, special in SPECIALS.items() if not special.in_shootouts}


def _aim(shooter: Fighter) -> int:
    return shooter.skill + shooter.sheet.attack_bonus


@merged
def hits(table: Table, shooter: Fighter, target: Fighter) -> bool:
    """A shot hits when two dice are strictly below skill. G7."""
    rolled = table.roll(2, "shot", shooter.name)
    hit = rolled < _aim(shooter)
    aim = {"skill": shooter.skill, "bonus": shooter.sheet.attack_bonus}
    table.tell("shot", who=shooter.name, target=target.name, rolled=rolled, **aim, hit=hit)
    return hit


@merged
def shields_lost(table: Table, ship: Fighter, shields: int) -> int:
    """Two dice at or below the shields cost 2 of them, above cost 4, and a double six costs 6. G7."""
    rolled = table.roll(2, "shields", ship.name)
    lost = 6 if rolled == 12 else 4 if rolled > shields else 2
    left = max(0, shields - lost)
    table.tell("shields", who=ship.name, rolled=rolled, shields=shields, damage=lost, remaining=left)
    return lost


class Shootout(Gamebook):
    def __init__(self, scenario: GamebookScenario) -> None:
        super().__init__(scenario)
        party_first = self.options.fires_first == "party"
        self._order = self.party + self.enemies if party_first else self.enemies + self.party

    @abstractmethod
    def hit(self, fight: MutableState, shooter: Fighter, target: Fighter) -> State: ...

    def step(self, table: Table, state: State) -> State:
        """Each fighter fires once a round, in listed order, and a hit counts at once. G7."""
        fighting = self.fighting(state)
        if state.turn == BETWEEN_ROUNDS:
            end = self.way_out(table, state) if self.may_leave else None
            nobody_can_hit = all(_aim(each) <= 2 for each in self.fighters if fighting[each.place])
            if not end and nobody_can_hit and state.round >= self.horizon:
                end = STALEMATE
            return state._replace(end=end) if end else state._replace(turn=0)
        waiting = [turn for turn in range(state.turn, len(self._order)) if fighting[self._order[turn].place]]
        if waiting and not self.judge(state):
            state = self._fire(table, state, self._order[waiting[0]], fighting)
            if len(waiting) > 1 and not self.judge(state):
                return state._replace(turn=waiting[1])
        return self.close_round(state)

    def _fire(self, table: Table, state: State, shooter: Fighter, fighting: tuple[bool, ...]) -> State:
        foes = [each.place for each in self.fighters if each.side != shooter.side and fighting[each.place]]
        tactic = tactics.target(shooter, foes, state.stamina)
        chosen = table.choose(tactic, tactics.choice_of_fighter, "target", shooter, self.fighters, foes)
        fight, target = MutableState(table, state), self.fighters[chosen]
        return self.hit(fight, shooter, target) if hits(table, shooter, target) else fight.state()

    def carry_on(self, earlier: Gamebook, state: State) -> State:
        order = [fighter.name for fighter in self._order]
        if isinstance(earlier, Shootout) and state.turn < len(earlier._order):
            return self.start._replace(turn=order.index(earlier._order[state.turn].name), end=None)
        return self.start._replace(turn=len(order), end=None)


class PhaserDuel(Shootout):
    unused_keys = _MELEE_ONLY | {"ship_destroyed"}

    def fighting(self, state: State) -> tuple[bool, ...]:
        return tuple(left > 0 and place not in state.out for place, left in enumerate(state.stamina))

    def hit(self, fight: MutableState, shooter: Fighter, target: Fighter) -> State:
        """One hit takes the target out: dead, or stunned. G7."""
        table, state = fight.table, fight.state()
        if not self.fighting(state)[target.place]:  # by a ruling, while the shot was awaited
            return state
        if shooter.sheet.phaser == "stun":
            table.tell("stunned", who=target.name)
            return state._replace(out=state.out | {target.place})
        table.tell("dies", who=target.name)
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
        if shields := fight.stamina[target.place]:
            lost = shields_lost(fight.table, target, shields)
            fight.stamina[target.place] = max(0, fight.stamina[target.place] - lost)
            if self.fighting(fight.state())[target.place]:
                return fight.state()
        fight.table.tell("destroyed", who=target.name)
        return fight.state()._replace(out=fight.start.out | {target.place})
