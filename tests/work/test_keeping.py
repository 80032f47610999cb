import base64
import json
import random
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from tests.desks import mixed_frame, sample, uploaded
from treecore import InputError, Settings
from treecore.scenes.prune import PruneScene, PruneView
from treecore.scenes.turn import TurnScene, TurnView
from treecore.tables.limits import ALLOWANCE
from treecore.work.desk import Desk
from treecore.work.keeping import to_file, to_link

VERSION_1 = Path(__file__).parent / "version_1"


def worked_on(desk):
    """An own split, a finished tree, a cut and a step."""
    turn = TurnScene(desk.study, TurnView()).act("turn").act("commit").act("keep", mine=True)
    pruned = PruneScene(turn.act("finish").study, PruneView()).act("toggle", node=1)
    desk.change(replace(pruned.workspace, step=3))
    return desk


def outline(desk):
    return [(node.n_rows, node.is_leaf or node.feature.name) for node in desk.study.tree.walk()]


def unpacked(query):
    return zlib.decompress(base64.urlsafe_b64decode(query["w"][2:] + "=="))


@pytest.mark.parametrize("name", ["titanic", "tennis", "moons", "euro_dollar"])
@pytest.mark.parametrize("settings", [Settings(max_depth=3, min_leaf=0.05), Settings.rpart()])
def test_a_link_gives_the_same_work(name, settings):
    mine, theirs = worked_on(sample(name, settings)), Desk.first()
    theirs.open_link(to_link(mine.workspace))
    assert theirs.workspace == mine.workspace


def test_a_link_holds_no_rows_and_asks_for_the_same_file():
    mine, later = worked_on(uploaded(mixed_frame(0).replace("up", "a secret"))), Desk.first()
    query = to_link(mine.workspace)
    assert b"secret" not in unpacked(query)
    later.open_link(query)
    assert later.workspace == Desk.first().workspace
    with pytest.raises(InputError, match="not the same file as “mine"):
        later.resume(mine.shelf.content + b"1,2,p,up,k0\n")
    later.resume(mine.shelf.content)
    assert (later.workspace, later.awaited) == (mine.workspace, None)


def test_saved_work_opens_whole():
    mine, later = worked_on(uploaded(mixed_frame(0))), Desk.first()
    later.open_file("mine.treecore", to_file(mine.workspace, mine.shelf))
    assert (later.workspace, outline(later)) == (mine.workspace, outline(mine))


@pytest.mark.parametrize("kind", ["file", "link"])
def test_version_1_still_opens(kind):
    desk = Desk.first()
    if kind == "file":
        desk.open_file("work.treecore", (VERSION_1 / "work.treecore").read_bytes())
    else:
        desk.open_link(dict(parse_qsl((VERSION_1 / "link.txt").read_text().strip())))
    expected = json.loads((VERSION_1 / "trees.json").read_text())[kind]
    assert [list(node) for node in outline(desk)] == expected
    assert desk.workspace.step == 3


def test_a_newer_version_is_named_as_the_cause():
    query = to_link(Desk.first().workspace)
    with pytest.raises(InputError, match="newer Treecore"):
        Desk.first().open_link({"w": "2" + query["w"][1:]})


def test_oversized_saved_data_is_refused(monkeypatch):
    mine = uploaded(mixed_frame(0, 100_000))
    monkeypatch.setattr(ALLOWANCE, "megabytes", 1)
    with pytest.raises(InputError, match="larger than this server accepts"):
        Desk.first().open_file("a.treecore", to_file(mine.workspace, mine.shelf))


def test_damaged_bytes_are_refused_and_leave_the_work_alone():
    mine, chance = worked_on(uploaded(mixed_frame(0, rows=40))), random.Random(0)
    saved, link = to_file(mine.workspace, mine.shelf), to_link(mine.workspace)["w"].encode()
    before, refusals = mine.workspace, 0
    for _ in range(400):
        damaged = bytearray(chance.choice([saved, link]))
        at = chance.randrange(len(damaged))
        damaged[at : at + chance.choice([1, 5, 9999])] = chance.randbytes(chance.randrange(3))
        try:
            if damaged[:2] == link[:2]:
                mine.open_link({"w": damaged.decode("latin-1"), "step": "3"})
            else:
                mine.open_file("a.treecore", bytes(damaged))
        except InputError:
            refusals += 1
        assert mine.workspace == before
    assert refusals > 300


ODD_VALUES = [None, True, -1, 0, 1, 7, 10**30, 0.5, -1e308, float("nan")]
ODD_VALUES += ["", "age", "\x00", [], [0], [[9]], ["age"], {}]


def places_in(value):
    members = value.items() if isinstance(value, dict) else enumerate(value)
    for key, member in members:
        yield value, key
        if isinstance(member, dict | list):
            yield from places_in(member)


@pytest.mark.parametrize("name", ["titanic", "moons", "euro_dollar"])
def test_a_well_formed_link_with_odd_values_opens_or_is_refused(name):
    original, chance = unpacked(to_link(worked_on(sample(name)).workspace)), random.Random(1)
    drawn = 0
    for _ in range(300):
        workspace = json.loads(original)
        holder, key = chance.choice(list(places_in(workspace)))
        holder[key] = chance.choice(ODD_VALUES)
        packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(workspace).encode()))
        desk = Desk.first()
        with suppress(InputError):
            desk.open_link({"w": "1." + packed.decode(), "step": chance.choice(["2", "-4", "999"])})
            TurnScene(desk.study, TurnView()).picture()
            drawn += bool(PruneScene(desk.study, PruneView()).picture())
    assert 20 < drawn < 200
