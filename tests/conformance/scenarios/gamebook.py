from hypothesis import strategies as st

FACES = st.lists(st.integers(1, 6), min_size=1, max_size=2, unique=True)
OUTCOMES = [
    {"stamina": -1},
    {"stamina": "-1D2"},
    {"skill": -1},
    {"luck": -2},
    {"kills": True},
    {"blow": True},
]
OUTCOMES += [{"whom": "self", "stamina": 1}, {"whom": "self", "stamina": -1}]
EFFECT = st.builds(
    lambda when, outcome, condition: when | outcome | condition,
    st.sampled_from(
        [{"when": "start"}]
        + [{"when": when, "every": n} for when in ("each round", "wounds", "is wounded") for n in (1, 2)]
    ),
    st.sampled_from(OUTCOMES),
    st.sampled_from([{}, {"on": [1, 2]}, {"test": "luck"}, {"test": "skill"}]),
)
SPECIAL = {
    "effect": st.lists(EFFECT, min_size=1, max_size=2),
    "damage": st.integers(0, 4) | st.just("1D3"),
    "damage_by": st.sampled_from(["margin", "higher die", "lower die", "both dice"]),
    "early_bonus": st.sampled_from([-3, 2]),
    "arrives_after": st.integers(1, 2),
    "attack_strength": st.just(15),
    "damage_taken": st.integers(0, 3),
    "attack_bonus": st.integers(-2, 2),
    "attacks": st.just(2),
    "extra_attacks": st.just(1),
    "damage_each_round": st.just(1),
    "skill_drain": st.just(1),
    "shield_on": FACES,
    "kills_on": st.sampled_from(["doubles", "double 6"]),
    "kill_die_on": FACES,
    "kills_after_wins": st.just(2),
    "stop_at_stamina": st.just(2),
    "stop_after_wins": st.just(2),
    "stop_on_attack_strength": st.just(19),
    "leader": st.just(True),
    "non_combatant": st.just(True),
    "phaser": st.sampled_from(["stun", "wound", "wound"]),
}
LUCK_TACTICS = [{"luck": "always"}, {"luck": "to survive"}, {"luck": "always", "keep_luck": 4}]
LUCK_TACTICS += [{"luck_on_blows": 5, "luck_on_wounds": 4, "luck_at_stamina": 3}]


@st.composite
def scenarios(draw, sizes, stamina, special=tuple(SPECIAL), ties=("reroll", "pass"), luck=True):
    options = {
        "mode": draw(st.sampled_from(["melee"] * 5 + ["phasers", "ships"])),
        "ties": draw(st.sampled_from(ties)),
        "outnumbered": draw(st.sampled_from(["same roll", "fresh roll", "highest wins", "one at a time"])),
        "may_escape_after": draw(st.sampled_from([None, None, 0, 2])),
        "stop_after_rounds": draw(st.sampled_from([None, None, None, 3])),
        "on_stop": draw(st.sampled_from(["undecided", "win", "lose"])),
    }
    sides = []
    for name, size in zip("PE", draw(st.sampled_from(sizes)), strict=True):
        fighters = []
        for number in range(size):
            fighter = {
                "name": f"{name}{number}",
                "skill": draw(st.integers(6, 10)),
                "stamina": draw(st.integers(1, stamina)),
            }
            fighter |= {
                key: draw(SPECIAL[key]) for key in draw(st.lists(st.sampled_from(special), max_size=2))
            }
            if fighter.keys() & {"kills_on", "damage_by"}:
                fighter.pop("attack_strength", None)
            if (fighter.get("damage_by"), options["outnumbered"]) == ("margin", "highest wins"):
                del fighter["damage_by"]
            fighter["tactics"] = {"target": draw(st.sampled_from(["first", "weakest", "strongest"]))}
            if luck and name == "P" and draw(st.booleans()):
                fighter["luck"] = draw(st.integers(2, 9))
                fighter["tactics"] |= draw(st.sampled_from(LUCK_TACTICS))
            if name == "P" and options["may_escape_after"] is not None:
                fighter["tactics"]["escape_at"] = draw(st.integers(1, 2))
            fighters.append(fighter)
        sides.append({"name": name, "fighter": fighters})
    return {"system": "gamebook", "options": options, "side": sides}


tiny = scenarios(
    [(1, 1)],
    3,
    ("damage", "leader", "kill_die_on", "damage_each_round", "kills_on", "effect", "early_bonus"),
    ("pass",),
) | scenarios([(1, 2), (2, 1)], 2, ("damage", "attacks"), ("pass",), luck=False).filter(
    lambda scenario: scenario["options"]["outnumbered"] != "fresh roll"
)
small = scenarios([(1, 1), (1, 2), (2, 1), (2, 2), (1, 3)], 5)
any_size = scenarios([(1, 1), (2, 3), (3, 4), (4, 2), (1, 4)], 10)


def ruling(random, state):
    name, now = random.choice(list(state["combatants"].items()))
    newcomer = f'{{name="New{random.randrange(999)}", skill=7, stamina=6}}'
    return random.choice(
        [
            f'"{name}".skill-=2',
            f'"{name}".luck={random.randint(0, 12)}',
            f'"{name}".damage={random.randint(1, 4)}',
            f'"{now["side"]}".fighter+={newcomer}',
            "options.ties=pass",
        ]
    )
