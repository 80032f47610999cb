"""The controls that move through a film. They work in the browser, with no server."""

from treecore.figures.markup import Html, join, span, tag

_ICONS = {
    "first": ("First (Home)", "M2 4h2v12H2zM14 4v12L5 10z"),
    "back": ("Back (left arrow)", "M12 4v12l-9-6z"),
    "next": ("Next (right arrow)", "M4 4v12l9-6z"),
    "last": ("Last (End)", "M12 4h2v12h-2zM2 4v12l9-6z"),
}


def transport(frame: int, n_frames: int, position: str) -> Html:
    first, back, forward, last = (
        tag(
            "button", tag("svg", tag("path", d=outline), viewBox="0 0 16 20", aria_hidden="true"),
            type="button", data_go=name, aria_label=label, title=label,
        )
        for name, (label, outline) in _ICONS.items()
    )  # fmt: skip
    words = span("when-paused", "Play"), span("when-playing", "Pause")
    play = tag("button", words, type="button", data_go="play", class_="primary", title="Space bar")
    scrubber = tag(
        "input", type="range", min=0, max=n_frames - 1, value=frame, data_go="scrub",
        aria_label="Step", aria_valuetext=position,
    )  # fmt: skip
    return join(first, back, play, forward, last, scrubber, span("position", position))
