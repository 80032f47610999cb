"""The lessons on offer: those that come with the app, and a teacher's own."""

import shutil
from pathlib import Path

from treecore.errors import InputError
from treecore.teach.lesson import Lesson

BUILT_IN = Path(__file__).parent / "lessons"


def load_lessons(own: Path | None = None) -> dict[str, Lesson]:
    """A teacher's file takes the place of a built-in one of the same name, or else follows them."""
    paths = [*_files(BUILT_IN), *(_files(own) if own else [])]
    return {lesson.key: lesson for lesson in map(Lesson.read, paths)}


def check_lessons(own: Path) -> None:
    for path in _files(own):
        Lesson.read(path).check()


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the built-in lessons, never over a file that is there."""
    copies = {original: folder / original.name for original in _files(BUILT_IN)}
    if taken := next((copy for copy in copies.values() if copy.exists()), None):
        raise InputError(f"{taken} exists already. Choose an empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return [shutil.copyfile(original, copy) for original, copy in copies.items()]


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if found := sorted(path.glob("*.toml")):
        return found
    raise InputError(f"{path}: this folder holds no lesson. A lesson's name ends in .toml.")
