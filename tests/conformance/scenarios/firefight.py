from hypothesis import strategies as st

ON_A_HIT = {
    "piercing": st.just(1),
    "bypass_shields": st.just(True),
    "stun": st.just(1),
    "damage_each_turn": st.just(1),
    "aim_bonus": st.just(-4),
    "uses": st.just(2),
}
DEVICES = [
    {"name": "Kit", "repair": 1, "uses": 1, "target": "ally", "range": 10},
    {"name": "Scope", "aim_bonus": 2, "range_bonus": 4},
    {"name": "Cell", "shield_recharge": 1},
    {"name": "Smoke", "defence_bonus": 4, "uses": 1, "turns": 2},
]
OBSTACLES = [
    {"name": "Wall", "kind": "wall", "at": [6, 0], "size": [1, 3], "armour": 3},
    {"name": "Crates", "at": [10, 1], "size": [1, 4]},
    {"name": "Drum", "kind": "object", "at": [12, 2], "armour": 1},
]
TRAITS = {
    "protection": st.just(1),
    "shields": st.integers(1, 2),
    "dodge": st.integers(1, 3),
    "size": st.sampled_from(["small", "large"]),
    "quick": st.just(True),
    "cover": st.just(True),
    "unaware": st.just(True),
    "exploit_phase": st.just(1),
    "fleeing": st.just(1),
}
TACTICS = {
    "target": st.sampled_from(["spread", "best shot", "most dangerous", "weakest", "nearest"]),
    "take_cover": st.just("never"),
    "hold": st.just("never"),
    "use": st.sampled_from(["never", "when useful"]),
    "morale": st.sampled_from(["flee", "flee", "surrender", "drop out"]),
    "break_at_life": st.sampled_from([0, "2/3"]),
    "break_at_side": st.sampled_from([0, "2/3"]),
}
OPTIONS = {
    "default_tactics": st.just("simple"),
    "dodge_to_cover": st.just(6),
    "flee_moves": st.sampled_from([1, 3]),
    "expert_skill": st.just(1),
    "reserve_power": st.sampled_from([0, 1]),
    "wrecked_crew": st.just("taken_out"),
}
SHIP_TRAITS = {"evading": st.just(1), "lined_up": st.just(2), "power_used": st.just(1)}
POSTS = [
    {"station": ["pilot"], "skills": {"piloting": 2}},
    {"station": ["gunner"], "skills": {"gunnery": 1}, "mans": ["W0"]},
    {"station": ["engineer", "gunner"], "skills": {"engineering": 1}},
    {"equipment": DEVICES[:1]},
]


def some(draw, choices, most):
    return {key: draw(choices[key]) for key in draw(st.lists(st.sampled_from(list(choices)), max_size=most))}


def weapon(draw, name, mapped):
    kinds = [{"range": 30}, {"range": 20, "burst": 2}]
    kinds += [{"range": 8}, {"melee": True}, {"range": 20, "blast": 2, "uses": 1}] * mapped
    figures = {"name": name, "aim": draw(st.integers(4, 11)), "damage": draw(st.integers(1, 3))}
    return figures | some(draw, ON_A_HIT, 1) | draw(st.sampled_from(kinds))


def crew_of(draw, ship, most, initiative):
    posts = draw(st.lists(st.sampled_from(POSTS), max_size=most, unique_by=id))
    usual = {"aboard": ship, "defence": 6, "life": 2, "initiative": draw(st.integers(1, initiative))}
    return [{"name": f"{ship} hand {n}", **usual, **post} for n, post in enumerate(posts)]


@st.composite
def scenarios(draw, sizes, life, initiative, mapped=False, extras=1, crew=0, count=1):
    """Without `mapped`, everyone starts in range and nobody moves, which keeps the states few."""
    sides = []
    for name, x, size in zip("BR", (0, 12), draw(st.sampled_from(sizes)), strict=True):
        fighters = []
        for number in range(size):
            fighter = {
                "name": f"{name}{number}",
                "initiative": draw(st.integers(1, initiative)),
                "defence": draw(st.integers(5, 8)),
                "at": [x, 3 * number],
                "weapon": [weapon(draw, f"W{n}", mapped) for n in range(draw(st.integers(1, 1 + extras)))],
                "equipment": draw(st.lists(st.sampled_from(DEVICES), max_size=extras, unique_by=id)),
                "tactics": {
                    "dodge": draw(st.sampled_from(["never", "sparingly", "to survive", "reserve", "always"])),
                    "spend_protection": draw(st.sampled_from(["never", "to survive", "always"])),
                    **some(draw, TACTICS, 3),
                },
            }
            full = draw(st.integers(1, life))
            fighter |= draw(st.sampled_from([{"life": full}] * 2 + [{"armour": full, "structure": 2}]))
            if count > 1 and number == 0:
                fighter |= {"count": draw(st.integers(1, count)), "spacing": [0, -2]}
            fighters.append(fighter | some(draw, TRAITS, 3))
            if "armour" in fighter and crew:
                fighters[-1] |= some(draw, SHIP_TRAITS, 1)
                fighters += crew_of(draw, fighter["name"], crew, initiative)
        sides.append({"name": name, "fighter": fighters, "tactics": some(draw, TACTICS, 1)})
    options = {
        "burst_damage": draw(st.sampled_from(["each shot", "summed"])),
        "structure_damage": draw(st.sampled_from(["each shot", "overflow"])),
        **some(draw, OPTIONS, 2),
    }
    obstacles = draw(st.lists(st.sampled_from(OBSTACLES), unique_by=id)) if mapped else []
    return {"system": "firefight", "options": options, "side": sides, "obstacle": obstacles}


tiny = (
    scenarios([(1, 1)], 3, 2, extras=0)
    | scenarios([(1, 1)], 2, 1, extras=0, crew=1)
    | scenarios([(1, 1)], 2, 1, mapped=True)
)
small = scenarios([(1, 1)], 4, 3, mapped=True) | scenarios([(1, 2), (2, 1)], 2, 2, extras=0)
small |= scenarios([(1, 1)], 2, 2, extras=0, crew=2)
any_size = scenarios([(1, 1), (2, 3), (3, 2), (1, 3)], 6, 4, mapped=True, extras=2, crew=3, count=2)


def ruling(random, state):
    name, now = random.choice(list(state["combatants"].items()))
    keys = f"count={random.randint(1, 2)}, at=[{random.randrange(30)}, 15]"
    newcomer = f'{{name="New{random.randrange(999)}", like="{name}", {keys}}}'
    return random.choice(
        [
            f'"{name}".at=[{random.randrange(30)}, {random.randint(-9, 9)}]',
            f'"{name}".actions={random.randrange(4)}',
            f'"{name}".protection={random.randrange(3)}',
            f'"{name}".shields+=1',
            f'"{name}".fallen=true',
            f'"{name}".fate={random.choice(["fled", "surrendered", "taken out", "standing"])}',
            f'"{name}".morale=flee',
            f'"{name}".station={random.choice(["pilot", "gunner", "engineer"])}',
            f'"{name}".aboard=""',
            f'"{name}".initiative={random.randint(1, 4)}',
            f'"{now["side"]}".fighter+={newcomer}',
        ]
    )
