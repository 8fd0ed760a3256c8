"""Reads regiments from army lists, spreadsheets and pasted profiles."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from fracas.core.events import Json
from fracas.core.plugins.importer import BuiltList, Importer, Muster, Recruit, Row, summary
from fracas.core.plugins.packs import UserPack
from fracas.systems.regiment.importing import glossary, lists, pasted, rows
from fracas.systems.regiment.importing.enemies import aim_effects
from fracas.systems.regiment.packs.pack import Pack, verdict
from fracas.systems.regiment.scenario.pack_model import read_pack

# Where a unit stood in some other fight says nothing of this one.
_PLACING = ("at", "facing", "near", "placed", "lapping", "joins", "file")


class RegimentImporter(Importer):
    headings = rows.HEADINGS
    host_key = "joins"
    hosted_keys = ("file", "rank")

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

    def describe(self, table: Json) -> list[str]:
        members = {key: table[key] for key in ("champion", "crew", "mount") if key in table}
        rest = {key: value for key, value in table.items() if key not in (*members, "profile")}
        lines = [*super().describe(rest), _profile_line(table)]
        for key, member in members.items():
            more = summary({name: value for name, value in member.items() if name not in ("name", "profile")})
            lines.append(
                f"{_profile_line(member)}  {key} {member.get('name', '')}".rstrip()
                + (f", {more}" if more else "")
            )
        return lines

    def amend(self, recruit: Recruit, overrides: Json) -> Json:
        table, spare, implied = recruit.table, recruit.spare, {}
        command = overrides.get("command")
        if isinstance(command, list) and "champion" not in command and "champion" not in overrides:
            table.pop("champion", None)
        elif "champion" in spare and ("champion" in overrides or isinstance(command, list)):
            table["champion"] = spare["champion"]
        models = str(overrides.get("models", ""))
        if models.isdecimal() and len(models) < 6 and "points_each" in spare:
            implied["points"] = max(
                0, table["points"] + (int(models) - table["models"]) * spare["points_each"]
            )
        return super().amend(recruit, implied | overrides)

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


def _profile_line(member: Json) -> str:
    profile = member.get("profile", {})
    return " ".join(f"{key} {summary(profile.get(key, '-')):<2}" for key in glossary.CHARACTERISTICS)
