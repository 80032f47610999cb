"""The files that draw a picture in a browser."""

from importlib.resources import files

_WEB = files("treecore.figures") / "web"
_SCRIPTS = ("plots", "patching", "zooming", "saving", "stage")
_STYLES = ("base", "growing", "judging", "data", "sizing", "teaching", "screens")  # later ones win
# Parts are joined end to end, so that a download can hold each as one piece.
_PARTS = {
    "stage.js": [_WEB / "script" / f"{name}.js" for name in _SCRIPTS],
    "stage.css": [_WEB / "style" / f"{name}.css" for name in _STYLES],
    "mount.js": [_WEB / "mount.js"],
    "plotly.min.js": [files("plotly") / "package_data" / "plotly.min.js"],
}
NAMES = tuple(_PARTS)


def web_file(name: str) -> str:
    return "\n".join(part.read_text(encoding="utf-8") for part in _PARTS[name])
