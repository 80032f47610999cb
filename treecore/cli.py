"""The `treecore` command."""

import argparse
import os
from pathlib import Path

from treecore.errors import InputError
from treecore.paths import APP_FOLDER


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="treecore", description="Watch a decision tree grow.")
    parser.add_argument("file", nargs="?", type=Path, help="a table, or saved work, to open")
    parser.add_argument(
        "--port", type=int, help="the port to listen on (default: 8501 or the next)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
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


def main() -> None:
    arguments = parser().parse_args()
    # Imported here so that --help answers at once.
    from streamlit.web import cli

    from treecore.ui.session import FILE_VARIABLE
    from treecore.work.desk import Desk

    _prepare_lessons(arguments.lessons, arguments.copy_lessons)
    if arguments.file:
        try:
            Desk.first().open_file(arguments.file.name, arguments.file.read_bytes())
        except (InputError, OSError) as error:
            raise SystemExit(f"Cannot open {arguments.file}: {error}") from error
        os.environ[FILE_VARIABLE] = str(arguments.file.resolve())
    options = [f"--server.port={arguments.port}"] if arguments.port else []
    options += ["--server.headless=true"] if arguments.no_browser else []
    cli.main(["run", str(APP_FOLDER / "app.py"), *options], prog_name="treecore")
