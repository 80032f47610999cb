"""Put a scene on the page, and carry out what the student does to it."""

import hashlib
import json
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from treecore.figures.picture import Picture
from treecore.scenes.scene import Scene
from treecore.ui.assets import asset_folder
from treecore.ui.session import complaints, desk
from treecore.work.desk import Desk
from treecore.work.turns import TURNS

AnyScene = TypeVar("AnyScene", bound=Scene[Any])

AHEAD, BEHIND = 6, 1  # frames that the browser holds around the current one, time allowing
PREPARING_SECONDS = 0.1  # spent on them in one run, so that a click never waits long behind it

_LOADER = """
export default function (component) {
  const ready = import(location.origin + component.data.folder + "/mount.js");
  ready.then((module) => module.mount(component));
  return () => ready.then((module) => module.unmount(component));
}
"""


def play(
    key: str,
    kind: type[AnyScene],
    first_view: Any,
    *,
    at: Desk | None = None,
    handlers: Mapping[str, Callable[[AnyScene], object]] | None = None,
) -> AnyScene:
    """Show a scene of the desk's study. `handlers` take over actions that need Streamlit."""
    at = at or desk()
    scene = scene_at(at, key, kind, first_view)
    event = st.session_state.get(f"{key} event") or {}
    if event.get("action") and event["token"] == _digest(scene.subject):
        action = event["action"]
        if event["index"] != scene.frame or (scene.n_frames > 1 and not event["isStill"]):
            scene = scene.at_frame(event["index"])
        with complaints():
            if handlers and action["act"] in handlers:
                handlers[action["act"]](scene)
            elif action["act"] != "seek":
                scene = scene.act(**action)
            keep(at, key, scene)
        event.pop("action")
        scene = scene_at(at, key, kind, first_view)
    event.pop("action", None)
    payload = _payload(scene, event.get("id"), event.pop("holds", None))
    # Registered on each run, since the registry belongs to the running server.
    component = st.components.v2.component("stage", js=_LOADER, isolate_styles=False)
    component(
        key=key,
        data={"folder": asset_folder(), "json": payload},
        on_event_change=lambda: _note_event(key),
    )
    return scene


def scene_at(at: Desk, key: str, kind: type[AnyScene], first_view: Any) -> AnyScene:
    scene = kind(at.study, first_view)
    if key in at.views:
        subject, view = at.views[key]
        if subject != scene.subject:
            view = replace(first_view, **{name: getattr(view, name) for name in kind.kept})
        scene = kind(scene.study, view)
    return scene


def keep(at: Desk, key: str, scene: Scene[Any]) -> None:
    """Make the scene's workspace and view the desk's own."""
    before = at.workspace.problem
    at.change(scene.workspace)
    # A view cannot be carried over to other rows or features, whatever the action meant.
    at.views[key] = scene.subject if at.workspace.problem == before else None, scene.view


def _note_event(key: str) -> None:
    # A late event can come from a stage that is no longer on the page.
    if key in st.session_state and (event := st.session_state[key].event):
        st.session_state[f"{key} event"] = dict(event)


def _payload(scene: Scene[Any], answers: float | None, holds: Mapping[str, Any] | None) -> str:
    plain, start = scene.at_frame(scene.frame), scene.at_frame(0)
    film = _digest((type(scene), start.workspace, start.view))
    is_following_up = holds is not None and holds["scene"] == film
    held = set(holds["frames"]) if holds and is_following_up else set()
    still = scene.picture() if scene.view != plain.view else None
    # A new film's first answer holds one frame, so that it is painted as soon as it can be.
    ahead, behind = (0, 0) if TURNS.is_crowded else (AHEAD, BEHIND)
    reach = [*range(ahead + 1), *range(-behind, 0)] if is_following_up else [0]
    deadline = time.monotonic() + PREPARING_SECONDS
    frames: dict[int, Picture] = {}
    for index in (scene.frame + step for step in reach):
        if 0 <= index < scene.n_frames and index not in held:
            frames[index] = scene.at_frame(index).picture()
            if index == scene.frame or time.monotonic() > deadline:
                break
    backdrops = {
        backdrop.key: backdrop.json
        for picture in filter(None, [still, *frames.values()])
        for backdrop in picture.backdrops
        if not holds or backdrop.key not in holds["backdrops"]
    }
    facts = {
        "scene": film,
        "token": _digest(scene.subject),
        "answers": answers,
        "index": scene.frame,
        "count": scene.n_frames,
        "ahead": ahead,
        "behind": behind,
    }
    return _object(
        {name: json.dumps(fact) for name, fact in facts.items()}
        | {
            "still": still.json if still else "null",
            "frames": _object({str(index): picture.json for index, picture in frames.items()}),
            "backdrops": _object(backdrops),
        }
    )


def _object(members: Mapping[str, str]) -> str:
    """A JSON object of members that are JSON already."""
    return "{" + ",".join(f'"{name}":{value}' for name, value in members.items()) + "}"


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
