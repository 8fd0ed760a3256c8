"""The charge: all that stands between its declaration and contact. It comes before the seven steps. A3.1."""

from collections.abc import Sequence

from fracas.core.table import Table
from fracas.systems.regiment.hooks import TERROR
from fracas.systems.regiment.rules import (
    charge_moves,
    clear_ground,
    fear,
    lasting_effects,
    reactions,
    riderless,
)
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.combat import LEAST_STRENGTH
from fracas.systems.regiment.rules.conditions import Model
from fracas.systems.regiment.rules.leadership import plain_test
from fracas.systems.regiment.rules.reactions import COUNTER, FLEE, SHOOT, Reaction
from fracas.systems.regiment.rules.shooting import Volleys
from fracas.systems.regiment.rules.triggers import Triggers
from fracas.systems.regiment.state import FACES, FRONT, Board, Link
from fracas.systems.regiment.steps.charge_flight import flee_from_charge, turn_tail
from fracas.systems.regiment.steps.start_of_round import own_turn_begins, remove_the_dead
from fracas.systems.regiment.steps.step6_pursuit import Moves


class Charges:
    """The charges that are declared in one round. Each stays on the board until its outcome is known."""

    def __init__(self, table: Table, battle: Battle, moves: type[Moves]) -> None:
        self.table, self.battle, self.moves = table, battle, moves
        self.reactions: dict[int, Reaction] = {}  # of each target, and of each of its detachments
        self.models = [battle.models(body.index) for body in battle.bodies]  # before any shot

    def play(self) -> Board:
        """The order of A3.1."""
        self.declare()
        for charger in self.chargers():
            self.test_chargers_wits(charger)
        for charge in self.under_way():
            self.test_chargers_nerve(charge)
        self.set_off_effects()
        for target in self.targets():
            self.react(target)
        self.shoot()
        for charger in self.chargers():
            self.count_losses(charger)
        for charge in self.under_way():
            self.make_contact(charge)
        for body, reaction in self.reactions.items():
            if reaction.kind == COUNTER and reaction.against:
                self.counter_charge(body, reaction.against.unit)
        clear_ground.close_ranks(self.table, self.battle)
        return self.battle.as_board()

    def under_way(self) -> list[Link]:
        return [each.link for each in self.battle.board.arrivals if each.is_due]

    def chargers(self) -> list[int]:
        return list(dict.fromkeys(charge.unit for charge in self.under_way()))

    def targets(self) -> list[int]:
        return list(dict.fromkeys(charge.against for charge in self.under_way()))

    def of(self, charger: int) -> list[Link]:
        return [charge for charge in self.under_way() if charge.unit == charger]

    def at(self, target: int) -> list[Link]:
        return [charge for charge in self.under_way() if charge.against == target]

    def end(self, charges: Sequence[Link], outcome: str) -> None:
        board = self.battle.board
        ended = [each for each in board.arrivals if each.is_due and each.link in charges]
        for each in ended:
            self.table.tally("charge", each.key, outcome)
        made = [each.key for each in ended if outcome == "made"]
        left = tuple(each for each in board.arrivals if each not in ended)
        self.battle.board = board._replace(arrivals=left, made=(*board.made, *made))

    def tell(self, kind: str, charge: Link, **more: object) -> None:
        names = {"who": self.battle.name(charge.unit), "enemy": self.battle.name(charge.against)}
        self.table.tell(kind, **names, face=FACES[charge.face], **more)

    def call_off_the_impossible(self) -> None:
        """A charge needs both units standing, and a charger that is free."""
        battle = self.battle
        for charge in self.under_way():
            if not all(map(battle.stands, charge.pair)) or battle.enemies(charge.unit):
                self.tell("never_arrives", charge)
                self.end([charge], "called_off")

    def declare(self) -> None:
        table, battle = self.table, self.battle
        table.tell("charges")
        Triggers(table, battle).at("start of battle", filter(battle.stands, range(len(battle.bodies))))
        remove_the_dead(battle)
        riderless.reactions(table, battle)
        self.call_off_the_impossible()
        for charge in self.under_way():
            if battle.poses[charge.unit].area != battle.poses[charge.against].area:
                charge_moves.line_up(battle, charge)
            move, unit = charge_moves.charge_move(battle, charge.unit), battle.field.options.show_lengths
            self.tell("charge_declared", charge, distance=charge.distance, move=move, unit=unit)

    def test_chargers_wits(self, charger: int) -> None:
        """Some troops test as their turn begins, and declare no charge if they fail. A3.2."""
        if self.battle.armies.tests_each_turn:
            own_turn_begins(self.table, self.battle, charger, has_charged=False)
        self.stop_if_barred(charger)

    def stop_if_barred(self, charger: int) -> None:
        battle = self.battle
        for charge in self.of(charger):
            behaviours = battle.part_behaviours(charger, charge.against).values()
            if not all(each.may_charge for each in behaviours):
                self.tell("charge_barred", charge)
                self.end([charge], "stayed")

    def test_chargers_nerve(self, charge: Link) -> None:
        """A charger that fails a fear test stays put, and one that fails for terror flees. R15.1, A3.3."""
        if charge in self.under_way() and (outcome := self.shies_from(charge)):
            self.end(self.of(charge.unit), outcome)

    def shies_from(self, charge: Link) -> str:
        """Gives the outcome of the charge, if it does."""
        failed = fear.failed_test(self.table, self.battle, charge.unit, charge.against)
        if failed == TERROR:
            turn_tail(self.table, self.battle, charge.unit, charge.against, self.moves)
            return "charger_fled"
        if failed:
            self.tell("charge_refused", charge)
        return "stayed" if failed else ""

    def set_off_effects(self) -> None:
        battle, triggers = self.battle, Triggers(self.table, self.battle)
        for charge in self.under_way():
            for moment, (own, enemy) in {
                "charge declared": charge.pair,
                "charge received": charge.pair[::-1],
            }.items():
                if battle.strength(enemy):
                    first = battle.armies.parts[battle.survivors(enemy).living[0]]
                    triggers.at(moment, [own], enemy=Model(first))
        self.remove_the_fallen()
        for charger in self.chargers():
            self.stop_if_barred(charger)

    def react(self, target: int) -> None:
        """The target reacts, and then tests for panic and for fear. If it stays, its detachments react."""
        table, battle = self.table, self.battle
        self.call_off_the_impossible()
        if not (charges := self.at(target)):
            return
        self.reactions[target] = reaction = reactions.of_target(table, battle, target, charges)
        if reaction.kind == FLEE or self.takes_fright(target, charges):
            del self.reactions[target]
            flee_from_charge(table, battle, target, charges)
            self.end(charges, "target_fled")
            return
        for body in reactions.detachments_of(battle, target):
            self.reactions[body] = reactions.of_detachment(table, battle, body, charges)

    def takes_fright(self, target: int, charges: Sequence[Link]) -> bool:
        """Panic comes first, and then one test for each charger that it fears. R15.2, R15.5."""
        table, battle = self.table, self.battle
        flankers = [charge for charge in charges if self.is_alarming(charge)]
        behaviour = battle.behaviour(target, charges[0].unit)
        if behaviour.must_test_for_panic:
            lasting_effects.forget_panic(battle, target)  # so that step 4 does not ask again
        if behaviour.panics and (flankers or behaviour.must_test_for_panic):
            if flankers:
                self.tell("flanked", flankers[0])
            if not _passes_panic_test(table, battle, target, flankers):
                table.tally("panicked", target)
                return True
        return any(fear.flees_from_charge(table, battle, target, charge.unit) for charge in charges)

    def is_alarming(self, charge: Link) -> bool:
        """Unit strength 5 charges the flank or rear of a unit that was engaged before this turn. A3.9."""
        battle = self.battle
        was_engaged = any(not link.charged for link in battle.links_of(charge.against))
        is_support = any(
            battle.field.parents.get(charge.unit) == each.unit for each in self.at(charge.against)
        )
        is_strong = battle.strength(charge.unit) >= LEAST_STRENGTH
        return charge.face != FRONT and was_engaged and is_strong and not is_support

    def shoot(self) -> None:
        """From the distance at which the charge began. A3.4."""
        battle, volleys = self.battle, Volleys(self.table, self.battle)
        self.call_off_the_impossible()
        for body, (kind, charge) in self.reactions.items():
            if kind == SHOOT and charge and charge in self.under_way() and battle.stands(body):
                volleys.shoot(body, charge.unit, charge.distance or 0, is_charged=body == charge.against)
        volleys.regenerate()
        self.remove_the_fallen()

    def remove_the_fallen(self) -> None:
        """Whoever has destroyed its enemy before contact counts as having fought."""
        battle = self.battle
        for charge in self.under_way():
            if not all(map(battle.strength, charge.pair)):
                battle.count_as_fought(*charge.pair)
                self.end([charge], "called_off" if battle.strength(charge.unit) else "charger_destroyed")
        remove_the_dead(battle)

    def count_losses(self, charger: int) -> None:
        """A charger that has lost a quarter of its models tests for panic, and flees if it fails. A3.7."""
        table, battle, charges = self.table, self.battle, self.of(charger)
        had, target = self.models[charger], charges[0].against
        lost = had - battle.models(charger)
        if 4 * lost >= had:
            is_immune = not battle.behaviour(charger, target).panics
            table.tell("heavy_losses", who=battle.name(charger), lost=lost, models=had, immune=is_immune)
            if not is_immune and not plain_test(table, battle, charger, "panic test"):
                table.tally("panicked", charger)
                turn_tail(table, battle, charger, target, self.moves)
        riderless.reactions(table, battle)
        if battle.stands(charger):
            self.stop_if_barred(charger)
        else:
            battle.count_as_fought(charger, target)
            self.end(charges, "charger_fled")

    def make_contact(self, charge: Link) -> None:
        """It fights from its hill, and at the given distances from its friends, as if it were `charged`."""
        battle, before = self.battle, self.battle.statuses[charge.unit]
        is_possible = all(map(battle.stands, charge.pair)) and not battle.link(*charge.pair)
        if is_possible and self.lands(charge):
            battle.change(charge.unit, moved=before.moved, high_ground=before.high_ground)
            self.end([charge], "made")
        else:
            self.tell("never_arrives", charge)
            self.end([charge], "called_off")

    def lands(self, charge: Link) -> bool:
        """A charge needs clear ground on the face that it strikes. R18.7."""
        battle = self.battle
        if landing := clear_ground.for_charge(battle, charge):
            clear_ground.land(battle, landing)
            if landing.turns:
                self.table.tell("forms_up", who=battle.name(charge.against), enemy=battle.name(charge.unit))
            self.tell("charge_made", landing.link)
        return landing is not None

    def counter_charge(self, body: int, enemy: int) -> None:
        """It follows the enemy's charge, tests for fear as usual, and strikes first. A3.8."""
        table, battle = self.table, self.battle
        if not (battle.stands(body) and battle.link(enemy, battle.field.parents[body])) or battle.enemies(
            body
        ):
            return
        ways = reactions.counter_charges(battle, body, enemy)
        charge = next((each for each in ways if clear_ground.for_charge(battle, each)), None)
        if charge is None:
            table.tell("no_counter_charge", who=battle.name(body), enemy=battle.name(enemy))
            return
        self.tell("counter_charge", charge)
        if self.shies_from(charge):
            return
        if fear.flees_from_charge(table, battle, enemy, body):
            flee_from_charge(table, battle, enemy, [charge])
        elif self.lands(charge):
            battle.links = sorted(battle.links, key=lambda link: link.unit != body)  # R4.6
            table.tally("counter-charge", body, enemy)


def _passes_panic_test(table: Table, battle: Battle, target: int, flankers: Sequence[Link]) -> bool:
    """The charge cancels its ranks already, for troops who add those to their Leadership. A1.12."""
    links = battle.links
    battle.links = (*links, *flankers)
    passed = plain_test(table, battle, target, "panic test")
    battle.links = links
    return passed
