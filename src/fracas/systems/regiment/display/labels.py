"""What a regiment's keys and values are called in a form."""

from fracas.systems.regiment.hooks import Names
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.effect_words import SPELLINGS
from fracas.systems.regiment.scenario.missiles import MISSILES
from fracas.systems.regiment.special_rules import SPECIAL_RULES, every_flag
from fracas.systems.regiment.text import terms
from fracas.systems.regiment.text.terms import reactions


def _effect_words() -> dict[str, str]:
    """An effect's keys and values go by the words that a scenario writes."""
    return {
        word: Names(word.replace("_", " "), *others.split(", ")[-2:]).shown()
        for word, others in SPELLINGS.items()
    }


def keys() -> dict[str, str]:
    return {
        **{word: name[0].upper() + name[1:] for word, name in _effect_words().items()},
        "M": _("M"),
        "WS": _("WS"),
        "BS": _("BS"),
        "S": _("S"),
        "T": _("T"),
        "W": _("W"),
        "I": _("I"),
        "A": _("A"),
        "Ld": _("Ld"),
        "unit": _("Unit"),
        "models": _("Models"),
        "width": _("Width"),
        "base": _("Base, mm"),
        "type": _("Troop type"),
        "unit_strength": _("Unit strength of a model"),
        "weapon": _("Weapon"),
        "magic_weapon": _("Magic weapon"),
        "gear": _("Gear"),
        "command": _("Command"),
        "rules": _("Special rules"),
        "save": _("Armour save"),
        "scaly_skin": _("Scaly skin"),
        "ward": _("Ward save"),
        "multiple_wounds": _("Multiple wounds"),
        "impact_hits": _("Impact hits"),
        "impact_strength": _("Strength of impact hits"),
        "champion": _("Champion"),
        "mount": _("Mount"),
        "crew": _("Crew"),
        "count": _("How many"),
        "character": _("Character"),
        "joins": _("Joins"),
        "file": _("File, from the left"),
        "general": _("General"),
        "battle_standard": _("Battle standard"),
        "Tactics.pursue": _("Pursues"),
        "overrun": _("Overruns"),
        "redress": _("After winning"),
        "Tactics.challenge": _("Challenges"),
        "attack": _("Attacks first"),
        "near": _("Near, in inches"),
        "at": _("Position (x, y)"),
        "facing": _("Facing, in degrees"),
        "afraid": _("Failed its fear test"),
        "high_ground": _("High ground"),
        "defends_obstacle": _("Defends an obstacle"),
        "casualties": _("Casualties"),
        "wounds_taken": _("Wounds taken"),
        "champion_wounds": _("Wounds on the champion"),
        "mount_wounds": _("Wounds on the mount"),
        "first_round": _("In its first round"),
        "won_last_round": _("Won the last round"),
        "fought": _("Has fought"),
        **{flag: label.shown() for flag, label in every_flag().items()},
        "burnt": _("Burnt"),
        "using": _("Weapon in use"),
        "lapping": _("Lapping round"),
        "front": _("Front"),
        "right": _("Right"),
        "rear": _("Rear"),
        "left": _("Left"),
        "trophies": _("Standards captured"),
        "fate": _("Fate"),
        "placed": _("Where it was left"),
        "area": _("Area"),
        "aside": _("Group standing aside"),
        "moved": _("Has moved"),
        "keywords": _("Keywords"),
        "army": _("Army"),
        "items": _("Items and army rules"),
        "left_out": _("Left out"),
        "applied": _("Items already applied"),
        "mixed": _("Second kind of trooper"),
        "mixed_wounds": _("Wounds on the second kind"),
        "rank": _("Stands in rank"),
        "parent": _("Detachment of"),
        "prefer": _("Preferred options"),
        "spent": _("Uses spent"),
        "under": _("Under an effect"),
        "holder": _("Who is under it"),
        "by": _("Given by"),
        "single": _("On single troopers"),
        "missile": _("Missile weapon"),
        "range": _("Range, in inches"),
        "shots": _("Shots"),
        "shots_within": _("Several shots within"),
        "reaction": _("When charged"),
        "declared": _("Declares a charge"),
        "monster_reactions": _("Riderless monsters react"),
        "no_range_penalty": _("No penalty at long range"),
        # Effects
        "on": _("Triggered by"),
        "to": _("Goes to"),
        "item": _("Kind of magic item"),
        "en": _("In English"),
        "fr": _("In French"),
        "es": _("In Spanish"),
        "effects": _("Item, spell or banner"),
        "when": _("When"),
        "against": _("Against"),
        "whole_unit": _("For the whole unit"),
        "to_hit": _("Bonus to hit"),
        "to_wound": _("Bonus to wound"),
        "to_be_hit": _("Enemy's bonus to hit"),
        "Effect.save": _("Bonus to armour save"),
        "enemy_save": _("Bonus to enemy's save"),
        "regeneration": _("Regenerates on"),
        "result": _("Bonus to combat result"),
        "flee": _("Bonus to flee"),
        "pursue": _("Bonus to pursue"),
        "reroll": _("Re-rolls"),
        # The fight
        "contact": _("Contact"),
        "face": _("In its"),
        "charged": _("Has charged"),
        "round": _("Arrives in round"),
        "offset": _("Offset, in inches"),
        "distance": _("Inches charged"),
        "makes_way": _("The offset only makes way for another unit"),
        "challenge": _("Challenge"),
        "challenger": _("Challenger"),
        "accepter": _("Accepted by"),
        "edges": _("Table's corners (x, y)"),
        "terrain": _("Terrain"),
        "kind": _("Kind"),
        "outline": _("Corners (x, y)"),
        "turn": _("Whose turn is next"),
        "show_lengths": _("Show lengths in"),
        "flight_dice": _("Flight dice count"),
        "insane_courage": _("Insane courage"),
    }


def keywords() -> dict[str, str]:
    return {
        **_effect_words(),
        **{word: word for word in ("2D6", "3D6", "+D6", "-D6")},
        **{word: keys()[word] for word in ("WS", "S", "T", "W", "I", "Ld")},
        **{names.en: names.shown() for names in MISSILES},
        **terms.terms(),
        "second": _("second"),
        "mixed": _("second kind"),
        "ward": _("ward only"),
        "saves=none": _("no save"),
        "saves=all": _("all saves"),
        "infantry": _("infantry"),
        "cavalry": _("cavalry"),
        "beast": _("beast"),
        "ogre": _("ogre-sized"),
        "swarm": _("swarm"),
        "monster": _("monster"),
        "chariot": _("chariot"),
        "light chariot": _("light chariot"),
        "war machine": _("war machine"),
        "flyer": _("flyers"),
        "light armour": _("light armour"),
        "heavy armour": _("heavy armour"),
        "full plate armour": _("full plate armour"),
        "shield": _("shield"),
        "magic shield": _("magic shield"),
        "barding": _("barding"),
        "scythes": _("scythes"),
        "champion": _("champion"),
        "musician": _("musician"),
        **{name: record.names.shown() for name, record in SPECIAL_RULES.items()},
        "hits": _("to hit"),
        "reroll=wounds": _("to wound"),
        "saves": _("armour saves"),
        "wards": _("ward saves"),
        "break tests": _("break tests"),
        "panic tests": _("panic tests"),
        "always": _("always"),
        **reactions(),
        "never": _("never"),
        "charging": _("on the charge"),
        "first round": _("in the first round"),
        "expand": _("widen the front"),
        "issue": _("issues them"),
        "accept": _("accepts them"),
        "refuse": _("refuses them"),
        "troopers": _("troopers"),
        "characters": _("characters"),
        "impassable": _("impassable"),
        "difficult": _("difficult"),
        "inches": _("inches"),
        "cm": _("centimetres"),
    }


def rewordings() -> dict[str, str]:
    key, both, names = (
        {"key": "{key}"},
        {"key": "{key}", "other": "{needed}"},
        {"unit": "{unit}", "other": "{other}"},
    )
    alike = [
        _("{key} needs {other}", **both),
        _("{key} cannot go with {other}", **both),
        _("{lost} cannot be more than {full}", lost="{key}", full="{needed}"),
        _("{side} can have only one {key}", side="{side}", **key),
        _("{key} belongs to the unit that this character joins", **key),
        _("{key} can only be given to the bearer, with no condition", **key),
        _("lacks {keys}", keys="{keys}"),
        _("{weapon} can only be used on foot", weapon="{word}"),
        _("it is using {weapon}, which it does not carry", weapon="{word}"),
        _("only a character who is {rule} too can join this unit", rule="{word}"),
        _("an effect cannot give {rule}; list it in the unit's rules", rule="{word}"),
        _("by its position, {unit} is on the face {face} of {other}", face="{word}", **names),
    ]
    return dict(zip(alike, alike, strict=True)) | {
        _("nobody is in contact; add a [[contact]] that names a unit and whom it is against"): _(
            "nobody is in contact: drag a unit against an enemy, or add a contact"
        ),
        _("edges and terrain need at least one unit with a position: give it at = [x, y]"): _(
            "edges and terrain need a unit with a position: drag one into place"
        ),
        _("a charge is either declared or already made; drop declared or charged"): _(
            "a charge is either declared or already made, but not both"
        ),
        _('a lance cannot be used on foot: give the unit a mount, or write "spear"'): _(
            "a lance cannot be used on foot: give the unit a mount, or a spear"
        ),
        _("models counts both kinds of trooper, so it must be more than mixed.models"): _(
            "its number of models includes the second kind of trooper, so it must be larger than theirs"
        ),
        _("{source}: with no map, its range is measured from contacts and from near.", source="{source}"): _(
            "{source}: with no map, its range is measured from contacts and from the distances given.",
            source="{source}",
        ),
        _(
            "{source}: the charge is taken to be long enough; the contact's distance can say otherwise.",
            source="{source}",
        ): _(
            "{source}: the charge is taken to be long enough, as its contact gives no distance.",
            source="{source}",
        ),
        _(
            '{who} is not within 3" of {parent}, so it gives no support; near can say that it is.',
            who="{who}",
            parent="{parent}",
        ): _(
            '{who} is not within 3" of {parent}, so it gives no support unless it is placed nearer.',
            who="{who}",
            parent="{parent}",
        ),
        _("{who} has no contact, near or position, so it is too far away to matter.", who="{who}"): _(
            "{who} has not been placed, so it is too far away to matter.", who="{who}"
        ),
        _("{name} depends on the army; give army as one of: {armies}.", name="{name}", armies="{armies}"): _(
            "{name} depends on the army, which must be one of: {armies}.", name="{name}", armies="{armies}"
        ),
        _("no pack knows {name}.", name="{name}")
        + " "
        + _("Give it as an effect, or add it with --pack."): _(
            "{name} is not known. Give it as an effect.", name="{name}"
        ),
        _("a character is a single model, so models must be 1"): _("a character is a single model"),
        _("a mount with W 2 or more is a monster, so models must be 1"): _(
            "a mount with W 2 or more is a monster, and so a single model"
        ),
    }
