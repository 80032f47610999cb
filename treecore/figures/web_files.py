"""The files that draw a picture in a browser."""

from importlib.resources import files

NAMES = ("stage.js", "stage.css", "mount.js", "plotly.min.js")


def web_file(name: str) -> str:
    is_plotly = name == "plotly.min.js"
    folder = files("plotly") / "package_data" if is_plotly else files("treecore.figures") / "web"
    return (folder / name).read_text(encoding="utf-8")
