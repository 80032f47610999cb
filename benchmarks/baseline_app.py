"""The baseline: a decision-tree page written the usual Streamlit way.

Each click reruns the whole script, builds three plotly.express charts (900 points, a tree of 17 to
31 nodes, two curves) and shows them with st.plotly_chart. Data and trees are cached.
"""

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn.datasets import make_moons
from sklearn.tree import DecisionTreeClassifier


@st.cache_data
def rows():
    points, labels = make_moons(900, noise=0.3, random_state=0)
    return pd.DataFrame(points, columns=["x", "y"]).assign(label=labels.astype(str))


@st.cache_resource
def fitted(leaves):
    model = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0)
    return model.fit(rows()[["x", "y"]], rows()["label"])


def laid_out(tree, node=0, x=0.0, depth=0, box=(-2, 3, -2, 2)):
    """Each node's place, its parent's edge to it, and its rectangle."""
    yield {"x": x, "y": -depth, "rows": tree.n_node_samples[node], "box": box}
    if tree.children_left[node] >= 0:
        for side, child in enumerate((tree.children_left[node], tree.children_right[node])):
            inner = list(box)
            inner[2 * tree.feature[node] + 1 - side] = tree.threshold[node]
            below = laid_out(tree, child, x + (side - 0.5) / 1.5**depth, depth + 1, inner)
            yield next(below) | {"from": (x, -depth)}
            yield from below


st.set_page_config(layout="wide")
step = st.session_state.step = st.session_state.get("step", 0) + st.button("Next", key="next")
leaves, title = 9 + step % 8, f"Step {step}."
nodes = list(laid_out(fitted(leaves).tree_))

plane = px.scatter(rows(), x="x", y="y", color="label", title=title, render_mode="svg")
corners = [dict(zip(("x0", "x1", "y0", "y1"), node["box"], strict=True)) for node in nodes]
plane.update_layout(shapes=[{"type": "rect", **corner} for corner in corners])

drawing = px.scatter(pd.DataFrame(nodes), x="x", y="y", text="rows", title=title)
edges = np.array([p for n in nodes[1:] for p in (n["from"], (n["x"], n["y"]), (np.nan, np.nan))])
drawing.add_scatter(x=edges[:, 0], y=edges[:, 1], mode="lines")

sizes = pd.DataFrame({"leaves": range(2, leaves + 1)})
sizes["impurity"] = [fitted(count).tree_.impurity.mean() for count in sizes["leaves"]]
sizes["depth"] = [fitted(count).get_depth() / 10 for count in sizes["leaves"]]
curves = px.line(sizes, x="leaves", y=["impurity", "depth"], title=title)

for column, figure in zip(st.columns(3), (plane, drawing, curves), strict=True):
    column.plotly_chart(figure)
