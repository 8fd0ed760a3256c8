"""The packs that come with Fracas."""

import pytest

from fracas.systems.regiment.packs.library import pack_for, shipped, shipped_names
from fracas.systems.regiment.scenario.pack_model import PackFile, check_clashes, check_references, checked


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_pack_is_sound_and_no_two_of_its_entries_clash(name):
    pack = shipped(name)
    spelt = checked(PackFile, pack.data)
    check_clashes(pack)
    check_references(pack)
    # A shipped pack is indexed as it is written, so its own keys must be the English ones.
    assert spelt.keys() == pack.data.keys()
    for kind in ("unit", "mount", "item"):
        for written, entry in zip(pack.data.get(kind, ()), spelt.get(kind, ()), strict=True):
            for key in ("name", "also", "only", "named", "except", "category", "army", "count"):
                assert written.get(key) == entry.get(key)


@pytest.mark.parametrize("name", shipped_names())
def test_each_army_selects_one_pack(name):
    pack = shipped(name)
    assert all(pack_for(army) is pack for army in (name, pack.title, *pack.data.get("armies", ())))
