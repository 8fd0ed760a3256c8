"""Reads regiments from army lists, spreadsheets and pasted profiles."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from fracas.core.events import Json
from fracas.core.plugins.display import Display
from fracas.core.plugins.importer import BuiltList, Importer, Muster, Recruit, Row
from fracas.core.plugins.packs import UserPack
from fracas.systems.regiment.importing import glossary, lists, pasted, rows
from fracas.systems.regiment.importing.enemies import aim_effects
from fracas.systems.regiment.importing.listing import lines_of
from fracas.systems.regiment.importing.overrides import reconciled
from fracas.systems.regiment.packs.pack import Pack, verdict
from fracas.systems.regiment.scenario.pack_model import read_pack

# Where a unit stood in some other fight says nothing of this one.
_PLACING = ("at", "facing", "near", "placed", "lapping", "joins", "file", "rank", "parent")


class RegimentImporter(Importer):
    headings = rows.HEADINGS
    host_key = "joins"
    hosted_keys = ("file", "rank")
    friend_keys = ("parent",)

    def from_rows(self, found: Sequence[Row]) -> Muster:
        return rows.muster_of(found, self.table_of)

    def from_text(self, text: str) -> Muster:
        unread = Muster()
        muster = self.from_rows(pasted.read_lines(text, cache(self.column), unread))
        return Muster(muster.recruits, unread.warnings + muster.warnings)

    def plays(self, game_id: str, game_name: str) -> bool:
        """Names change and ids stay, so a name counts only when the id is unknown."""
        if game_id in (*glossary.SIXTH_EDITION, *glossary.OTHER_EDITIONS):
            return game_id in glossary.SIXTH_EDITION
        return glossary.FANTASY(game_name) and glossary.SIXTH(game_name)

    def game_called(self, game_id: str) -> str:
        return glossary.OTHER_EDITIONS.get(game_id, "")

    def from_list(self, built: BuiltList) -> Muster:
        return lists.muster_of(built)

    def read_pack(self, typed: Mapping[str, Any]) -> UserPack:
        return read_pack(typed)

    def count_names(self, pack: UserPack) -> Json:
        verdicts = [verdict(entry) for entry in pack.indexed(Pack).entries()]
        counts = {each: verdicts.count(each) for each in ("applied", "irrelevant", "left_out")}
        return {"pack": pack.data["pack"], "armies": pack.data.get("armies", []), **counts}

    def describe(self, table: Json, display: Display) -> list[str]:
        return lines_of(table)

    def amend(self, recruit: Recruit, overrides: Json) -> Json:
        table, spare, implied = recruit.table, recruit.spare, {}
        command = overrides.get("command")
        if isinstance(command, list) and "champion" not in command and "champion" not in overrides:
            table.pop("champion", None)
        elif "champion" in spare and ("champion" in overrides or isinstance(command, list)):
            table["champion"] = spare["champion"]
        models = str(overrides.get("models", ""))
        is_a_number = models.isdecimal() and len(models) < 6
        if is_a_number and "points_each" in spare:
            implied["points"] = max(
                0, table["points"] + (int(models) - table["models"]) * spare["points_each"]
            )
        if is_a_number and "mixed" in table and "mixed" not in overrides:
            _keep_proportion(table, int(models))
        return super().amend(recruit, implied | reconciled(table, overrides, spare.get("unsaid", [])))

    def aim_effects(self, table: Json, enemies: Mapping[str, str]) -> list[str]:
        return aim_effects(table, enemies)

    def charge(self, charger: Json, target: Json, face: str | None) -> Json:
        for table in (charger, target):
            for key in _PLACING:
                table.pop(key, None)
        if (champion := target.get("champion")) and champion.get("name") == charger.get("champion", {}).get(
            "name"
        ):
            champion.pop("name", None)
        contact = {"unit": charger["name"], "against": target["name"], "charged": True}
        return {"contact": [contact | ({"face": face} if face else {})]}


def _keep_proportion(unit: Json, models: int) -> None:
    """A mixed unit of another size has the same share of its second kind."""
    second = max(1, round(unit["mixed"]["models"] * models / unit.get("models", 1)))
    if second < models or unit.get("type") in ("ogre", "monster"):
        unit["mixed"]["models"] = second
    else:
        del unit["mixed"]
