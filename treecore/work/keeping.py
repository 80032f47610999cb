"""A workspace as a link, and as a file that holds the data too. docs/formats.md describes both."""

import base64
import io
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from treecore.errors import InputError
from treecore.tables.limits import ALLOWANCE
from treecore.work.study import Shelf
from treecore.work.workspace import END, Workspace

VERSION = "1"
SAVED_WORK_SUFFIX = ".treecore"
LARGEST_WORKSPACE = 2_000_000  # bytes of JSON
_ADAPTER = TypeAdapter(Workspace)


def to_link(workspace: Workspace) -> dict[str, str]:
    """The address's query parameters."""
    packed = base64.urlsafe_b64encode(zlib.compress(_to_json(replace(workspace, step=0)), 9))
    query = {"w": f"{VERSION}.{packed.decode().rstrip('=')}"}
    step = "end" if workspace.step == END else str(workspace.step)
    return query | ({"step": step} if workspace.step else {})


def from_link(query: Mapping[str, str]) -> Workspace:
    version, _, packed = query["w"].partition(".")
    _check_version(version, "link")
    try:
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), LARGEST_WORKSPACE)
        step = END if query.get("step") == "end" else max(0, int(query.get("step", 0)))
    except (ValueError, zlib.error) as error:
        raise _damaged("link") from error
    if not unpacker.eof:
        raise _damaged("link")
    return replace(_from_json(text, "link"), step=step)


def to_file(workspace: Workspace, shelf: Shelf) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("version", VERSION)
        archive.writestr("workspace.json", _to_json(workspace))
        if workspace.problem.source.kind == "file":
            archive.writestr("data", shelf.content)
    return packed.getvalue()


def from_file(content: bytes) -> tuple[Workspace, Shelf | None]:
    """The workspace, and a shelf with its file if it has one."""
    _check_version(_member(content, "version", 10).decode("ascii", "replace"), "file")
    workspace = _from_json(_member(content, "workspace.json", LARGEST_WORKSPACE), "file")
    source = workspace.problem.source
    if source.kind != "file":
        return workspace, None
    shelf = Shelf.holding(source.name, _member(content, "data", ALLOWANCE.megabytes << 20))
    if not shelf.has(source):
        raise _damaged("file")
    return workspace, shelf


def _member(content: bytes, name: str, limit: int) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(name) as member:
            found = member.read(limit + 1)
    except Exception as error:  # zipfile and its decompressors raise a dozen kinds
        raise _damaged("file") from error
    if len(found) > limit:
        raise InputError("The saved work is larger than this server accepts. Open it on your own.")
    return found


def _to_json(workspace: Workspace) -> bytes:
    # Defaults are written out, so that changing one later cannot change old work.
    return _ADAPTER.dump_json(workspace)


def _from_json(text: bytes, what: str) -> Workspace:
    try:
        return _ADAPTER.validate_json(text, strict=True, extra="forbid")
    except ValidationError as error:
        raise _damaged(what) from error


def _check_version(version: str, what: str) -> None:
    if version.isascii() and version.isdigit() and len(version) < 4 and int(version) > int(VERSION):
        raise InputError(f"This {what} was made by a newer Treecore. Upgrade to open it.")
    if version != VERSION:
        raise _damaged(what)


def _damaged(what: str) -> InputError:
    if what == "link":
        return InputError("This link is damaged or cut short. Copy the whole address again.")
    return InputError("This file is damaged, or is not work saved by Treecore. Try another copy.")
