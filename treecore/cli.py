"""The `treecore` command."""

import argparse
import os
import re
import socket
from collections.abc import Callable
from pathlib import Path

from treecore.errors import InputError
from treecore.paths import APP_FOLDER
from treecore.tables.limits import MAX_MEGABYTES
from treecore.work.desk import Desk

CLASSROOM_MEGABYTES = 20


def _up_to(most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not 1 <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"choose a number from 1 to {most}")
        return int(text)

    return number


def _like(pattern: str, example: str) -> Callable[[str], str]:
    def word(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise argparse.ArgumentTypeError(f"write it like {example}")
        return text

    return word


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="treecore", description="Watch a decision tree grow.")
    parser.add_argument("file", nargs="?", type=Path, help="a table, or saved work, to open")
    parser.add_argument(
        "--port", type=_up_to(65535), help="the port to listen on (default: 8501 or the next)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--classroom", action="store_true", help="let anyone on the local network join"
    )
    parser.add_argument(
        "--upload-limit",
        type=_up_to(MAX_MEGABYTES),
        metavar="MB",
        help=f"the largest upload (default: {MAX_MEGABYTES}; {CLASSROOM_MEGABYTES} in a classroom)",
    )
    parser.add_argument(
        "--name",
        type=_like(r"[\w.-]+", "trees.example.edu, with no http:// and no port"),
        metavar="HOST",
        help="the host name, or address, by which students reach this machine",
    )
    parser.add_argument(
        "--prefix",
        type=_like(r"/?[\w-]+(/[\w-]+)*/?", "/trees"),
        metavar="PATH",
        help="serve under this path, such as /trees",
    )
    parser.add_argument(
        "--lessons", type=Path, metavar="PATH", help="a lesson file, or a folder of them, to offer"
    )
    parser.add_argument(
        "--copy-lessons", type=Path, metavar="FOLDER", help="copy the built-in lessons, and stop"
    )
    return parser


def _prepare_lessons(own: Path | None, copies: Path | None) -> None:
    from treecore.teach.library import check_lessons, copy_lessons
    from treecore.ui.lessons import LESSONS_VARIABLE

    try:
        if copies:
            print(*copy_lessons(copies), sep="\n")
            raise SystemExit(0)
        if own:
            check_lessons(own)
            os.environ[LESSONS_VARIABLE] = str(own.resolve())
    except (InputError, OSError) as error:
        raise SystemExit(str(error)) from error


def _handout(file: Path) -> Desk:
    try:
        return Desk.handout(file.name, file.read_bytes())
    except (InputError, OSError) as error:
        raise SystemExit(f"Cannot open {file}: {error}") from error


def main() -> None:
    arguments = parser().parse_args()
    # Imported here so that --help answers sooner.
    from streamlit import config
    from streamlit.web import cli

    from treecore.ui.hosting import HOSTING

    _prepare_lessons(arguments.lessons, arguments.copy_lessons)
    HOSTING.is_classroom, HOSTING.name = arguments.classroom, arguments.name
    HOSTING.opens_browser = not arguments.no_browser
    HOSTING.handout = arguments.file and _handout(arguments.file)
    # Settings meant for the user's other Streamlit apps, such as fonts from the web, are not read.
    config.get_config_files = lambda file_name: [str(APP_FOLDER / ".streamlit" / file_name)]
    _send_at_once()
    cli.main(["run", str(APP_FOLDER / "app.py"), *_flags(arguments)], prog_name="treecore")


def _send_at_once() -> None:
    """Without uvloop, as on Windows, each answer would wait 40 ms for an acknowledgement."""
    from streamlit.web.server.starlette import starlette_server

    usual = starlette_server._bind_socket

    def bind(address: str, port: int, backlog: int) -> socket.socket:
        listener = usual(address, port, backlog)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    starlette_server._bind_socket = bind


def _flags(arguments: argparse.Namespace) -> list[str]:
    usual_limit = CLASSROOM_MEGABYTES if arguments.classroom else MAX_MEGABYTES
    options = {
        "address": "0.0.0.0" if arguments.classroom else "127.0.0.1",
        "port": arguments.port,
        "baseUrlPath": arguments.prefix,
        "maxUploadSize": arguments.upload_limit or usual_limit,
    }
    return [f"--server.{name}={value}" for name, value in options.items() if value is not None]
