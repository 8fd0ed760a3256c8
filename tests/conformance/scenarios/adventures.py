"""Adventures for each system that has them. The fights are drawn from that system's own scenarios."""

from hypothesis import strategies as st

from conformance.scenarios import firefight, gamebook, regiment

SCORES = st.fixed_dictionaries(
    {},
    optional={
        "stamina": st.sampled_from([-3, -1, 2, "-1D2", "full"]),
        "skill": st.sampled_from([-2, 1]),
        "luck": st.sampled_from([-1, 1]),
        "provisions": st.sampled_from([-1, 1]),
    },
)
REPAIRS = st.sampled_from(
    [{"life": 2}, {"life": "-1D3"}, {"protection": "full", "uses": 1}, {"knocked_out": -1}]
)


def _encounter(number, fight, **more):
    setting = {key: value for key, value in fight.items() if key not in ("system", "side")}
    return {"name": f"Room {number}", "fighter": fight["side"][1]["fighter"], **setting, **more}


@st.composite
def gamebook_runs(draw, fights, most=3, rolled=("1D2+6", "1D2+2"), recalls=True):
    party = draw(fights)["side"][0]
    for hero in party["fighter"]:
        hero |= {
            "provisions": draw(st.integers(0, 2)),
            "stamina": hero["stamina"] + draw(st.sampled_from([0, 4])),
        }
        hero.setdefault("luck", draw(st.integers(3, 9)))
        if draw(st.booleans()):
            hero |= {"potion": draw(st.sampled_from(["strength", "skill", "fortune"]))}
    for key, dice in zip(("skill", "stamina"), rolled, strict=False):
        if draw(st.booleans()):
            party["fighter"][0][key] = dice
    encounters = []
    for number in range(draw(st.integers(1, most))):
        encounter = {"name": f"Room {number}"}
        if kind := draw(st.sampled_from(["fight", "fight", "both", ""])):
            encounter = _encounter(number, draw(fights), on_escape=draw(st.sampled_from(["go on", "lose"])))
            encounter["options"]["mode"] = encounter["options"]["mode"].replace("ships", "melee")
        if kind != "fight":
            encounter |= {"test": draw(st.sampled_from(["luck", "skill"])), "pass": draw(SCORES)}
            encounter |= {"fail": draw(SCORES | st.just("dead")), "change": draw(SCORES)}
        if recalls and encounters and draw(st.integers(0, 3)) == 3:
            encounter |= {"survivors": encounters[-1]["name"], "fighter": []}
        encounters.append(encounter | {"rest": draw(st.sampled_from([True, True, False]))})
    if any(each.get("damage_by") == "margin" for each in party["fighter"]) or any(
        "survivors" in each for each in encounters
    ):
        for each in encounters:
            each.get("options", {}).pop("outnumbered", None)
    return {"system": "gamebook", "side": [party], "encounter": encounters}


@st.composite
def firefight_runs(draw, fights):
    fight = draw(fights)
    second = _encounter(2, fight, change=draw(REPAIRS))
    if draw(st.booleans()):
        second |= {"survivors": "Room 1", "fighter": []}
    return {"system": "firefight", "side": fight["side"][:1], "encounter": [_encounter(1, fight), second]}


@st.composite
def regiment_runs(draw, fights):
    fight = draw(fights)
    fight = {key: value for key, value in fight.items() if key not in ("terrain", "edges", "turn")}
    ours, theirs = (
        [{key: value for key, value in unit.items() if key not in ("at", "facing")} for unit in side["unit"]]
        for side in fight["side"]
    )
    setting = {key: value for key, value in fight.items() if key not in ("system", "side")}
    second = {"name": "Room 2", "change": {"models": draw(st.sampled_from([1, "-1D2", "full"]))}}
    second |= {"survivors": "Room 1"} if draw(st.booleans()) else {"unit": theirs}
    encounters = [{"name": "Room 1", "unit": theirs} | setting, second | setting]
    return {"system": "regiment", "side": [fight["side"][0] | {"unit": ours}], "encounter": encounters}


_SHORT = gamebook.scenarios([(1, 1)], 2, ("damage", "kill_die_on", "arrives_after"), ("pass",)).map(
    lambda fight: fight | {"options": fight["options"] | {"stop_after_rounds": 1}}
)
LONE = gamebook.scenarios([(1, 1), (1, 1), (1, 2)], 4)

SMALL = {
    "gamebook": gamebook_runs(gamebook.scenarios([(1, 1), (1, 2), (2, 1)], 3), 2),
    "firefight": firefight_runs(firefight.tiny),
    "regiment": regiment_runs(regiment.tiny),
}
ANY_SIZE = {
    "gamebook": gamebook_runs(gamebook.small),
    "firefight": firefight_runs(firefight.small),
    "regiment": regiment_runs(regiment.small),
}
SHORT = gamebook_runs(_SHORT, 2, ("1D2+6",))
