"""G7: Starship Traveller's phaser duels and ship duels. The sides fire in turn, and a hit counts at once."""

from abc import abstractmethod

from fracas.core.table import Table, merged
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.game import STALEMATE, Gamebook
from fracas.systems.gamebook.rules.wounds import Harm
from fracas.systems.gamebook.scenario import GamebookScenario
from fracas.systems.gamebook.state import BETWEEN_ROUNDS, Fighter, State, changed

_MELEE_ONLY = frozenset(
    "ties outnumbered spare_enemies luck damage damage_taken attack_strength attacks extra_attacks "  # noqa: SIM905
    "damage_each_round damage_each_round_on skill_drain shield_on kills_on kill_die_on kills_after_wins "
    "stop_after_wins stop_on_attack_strength opponents".split()
)


def _aim(shooter: Fighter) -> int:
    return shooter.skill + shooter.sheet.attack_bonus


@merged
def hits(table: Table, shooter: Fighter, target: Fighter) -> bool:
    """A shot hits when two dice are strictly below skill."""
    rolled = table.roll(2, "shot", shooter.name)
    hit = rolled < _aim(shooter)
    table.tell(
        "shot",
        who=shooter.name,
        target=target.name,
        rolled=rolled,
        skill=shooter.skill,
        bonus=shooter.sheet.attack_bonus,
        hit=hit,
    )
    return hit


@merged
def shields_lost(table: Table, ship: Fighter, shields: int) -> int:
    rolled = table.roll(2, "shields", ship.name)
    lost = 6 if rolled == 12 else 4 if rolled > shields else 2
    table.tell(
        "shields",
        who=ship.name,
        rolled=rolled,
        shields=shields,
        damage=lost,
        remaining=max(0, shields - lost),
    )
    return lost


class Shootout(Gamebook):
    def __init__(self, scenario: GamebookScenario) -> None:
        super().__init__(scenario)
        party, enemies = self.fighters[: self.party_size], self.fighters[self.party_size :]
        self._order = party + enemies if self.options.fires_first == "party" else enemies + party

    @abstractmethod
    def hit(self, harm: Harm, shooter: Fighter, target: Fighter) -> State: ...

    def step(self, table: Table, state: State) -> State:
        fighting = self.fighting(state)
        if state.turn == BETWEEN_ROUNDS:
            end = self.way_out(table, state) if self.may_leave else None
            if (
                not end
                and state.round >= self.horizon
                and all(_aim(f) <= 2 for f in self.fighters if fighting[f.place])
            ):
                end = STALEMATE
            return state._replace(end=end) if end else state._replace(turn=0)
        waiting = [turn for turn in range(state.turn, len(self._order)) if fighting[self._order[turn].place]]
        if waiting and not self._decided(state):
            shooter = self._order[waiting[0]]
            foes = [
                each.place for each in self.fighters if each.side != shooter.side and fighting[each.place]
            ]
            tactic = tactics.target(shooter, foes, state.stamina)
            target = self.fighters[
                table.choose(tactic, tactics.choice_of_fighter, "target", shooter, self.fighters, foes)
            ]
            harm = Harm(table, state)
            state = self.hit(harm, shooter, target) if hits(table, shooter, target) else harm.state()
            if len(waiting) > 1 and not self._decided(state):
                return state._replace(turn=waiting[1])
        state = state._replace(turn=BETWEEN_ROUNDS, round=min(state.round + 1, self.horizon))
        return state._replace(end=self.judge(state, self.fighting(state)))

    def _decided(self, state: State) -> bool:
        return self.judge(state, self.fighting(state)) is not None

    def carry_on(self, earlier: Gamebook, state: State) -> State:
        order = [fighter.name for fighter in self._order]
        if isinstance(earlier, Shootout) and state.turn < len(earlier._order):
            return self.start._replace(turn=order.index(earlier._order[state.turn].name), end=None)
        return self.start._replace(turn=len(order), end=None)


class PhaserDuel(Shootout):
    unused_keys = _MELEE_ONLY | {"ship_destroyed"}

    def fighting(self, state: State) -> tuple[bool, ...]:
        return tuple(left > 0 and place not in state.out for place, left in enumerate(state.stamina))

    def hit(self, harm: Harm, shooter: Fighter, target: Fighter) -> State:
        table, state = harm.table, harm.state()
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
        needs_shields = self.options.ship_destroyed == "at 0"
        return tuple(
            place not in state.out and bool(left or not needs_shields)
            for place, left in enumerate(state.stamina)
        )

    def fate(self, state: State, place: int, fighting: bool) -> str:
        return super().fate(state, place, fighting) if fighting else "destroyed"

    def hit(self, harm: Harm, shooter: Fighter, target: Fighter) -> State:
        if shields := harm.stamina[target.place]:
            lost = shields_lost(harm.table, target, shields)
            harm.stamina[target.place] = max(0, harm.stamina[target.place] - lost)
            if self.fighting(harm.state())[target.place]:
                return harm.state()
        harm.table.tell("destroyed", who=target.name)
        return harm.state()._replace(out=harm.start.out | {target.place})
