"""The growth as one web page that needs no server and no network."""

import json
from dataclasses import replace

from treecore.figures.markup import Html, div, join, tag
from treecore.figures.web_files import web_file
from treecore.scenes.grow import GrowScene, GrowView
from treecore.work.study import Study
from treecore.work.workspace import Pruning

MOST_STEPS = 300
_STYLE = """
body { margin: 8px 14px; background: #fff; color: #222; font: 13px Arial, sans-serif; }
.stage { --above: 44px; font-family: Arial, sans-serif; font-size: 14px; }
.stage :is(header, .caption) [data-act], .stage header .aside { display: none; }
.stage [data-act]:not([data-figure]) { pointer-events: none; }
"""


def animation_html(study: Study) -> str:
    scene = GrowScene(study.of(replace(study.workspace, pruning=Pruning())), GrowView())
    last = scene.n_frames - 1
    shown = [*range(min(last, MOST_STEPS + 1)), last]
    pictures = [scene.at_frame(index).picture() for index in shown]
    film = {
        "frames": {index: json.loads(picture.json) for index, picture in enumerate(pictures)},
        "backdrops": {b.key: json.loads(b.json) for picture in pictures for b in picture.backdrops},
        "index": 0,
        "count": len(pictures),
    }
    # With no "<" in it, no label can end the script.
    data = json.dumps(film).replace("<", "\\u003c")
    start = f"new Stage(document.querySelector('main')).update({data});"
    notice = "Made with Treecore. This file contains the plotted rows of the data."
    if len(shown) < scene.n_frames:
        notice += f" It plays the first {MOST_STEPS} steps, then shows the finished tree."
    head = join(
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        tag("title", f"A tree grows: {study.workspace.problem.source.title}"),
        tag("style", Html(web_file("stage.css") + _STYLE)),
    )
    body = join(
        tag("main"),
        div("", notice, style="margin-top:6px"),
        tag("script", Html(web_file("plotly.min.js"))),
        tag("script", Html(web_file("stage.js") + start), type="module"),
    )
    return "<!doctype html>" + tag("html", tag("head", head), tag("body", body), lang="en")
