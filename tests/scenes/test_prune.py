from tests.desks import sample, words
from treecore.scenes.prune import PruneScene, PruneView


def opened(name="titanic"):
    return PruneScene(sample(name).study, PruneView())


def test_a_second_click_restores_the_whole_branch():
    scene = opened()
    cut = scene.act("toggle", node=1)
    assert cut.study.tree.n_leaves == scene.study.tree.n_leaves - 3
    assert cut.outcomes[0].confusion.tolist() != scene.outcomes[0].confusion.tolist()
    assert cut.act("toggle", node=1).workspace == scene.workspace


def test_cutting_the_root_leaves_the_majority():
    scene = opened().act("toggle", node=0)
    assert scene.outcomes[0].confusion.tolist() == [[566, 0], [350, 0]]
    assert "Train: 61.8% right" in words(scene)


def test_the_slider_walks_the_path_and_one_drag_is_one_undo():
    start = opened().act("toggle", node=2)
    scene, path = start, start.study.path
    for index in range(1, len(path)):
        scene = scene.act("slide", value=index)
        assert scene.study.tree.n_leaves == path.leaves[index]
    assert scene.act("undo").workspace == start.workspace
    assert scene.act("reset").act("undo").study.tree.n_leaves == 1


def test_a_node_pruned_by_the_slider_can_be_restored():
    scene = opened()
    stump = scene.act("slide", value=len(scene.study.path) - 1)
    assert stump.act("toggle", node=0).study.tree.n_leaves == 2
