"""Serve the stage's files and plotly.js ourselves, so that the browser asks no other host."""

import gzip
import hashlib
from functools import cache

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from treecore.figures.web_files import NAMES, web_file
from treecore.ui.hosting import path_prefix


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(web_file(name).encode(), compresslevel=5, mtime=0)


@cache
def _version() -> str:
    """Part of the address, so that browsers may keep the files for good."""
    return hashlib.sha256(b"".join(map(_compressed, NAMES))).hexdigest()[:12]


def asset_folder() -> str:
    return f"{path_prefix()}/stage/{_version()}"


def asset_routes() -> list[Route]:
    def serve(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in NAMES:
            return Response(status_code=404)
        headers = {
            "Cache-Control": "public, max-age=31536000, immutable",
            "Content-Encoding": "gzip",
        }
        kind = "text/css" if name.endswith(".css") else "text/javascript"
        return Response(_compressed(name), headers=headers, media_type=kind)

    # Routes are fixed before the configuration is read, so these fit under any path prefix.
    return [Route(prefix + "/stage/{version}/{name}", serve) for prefix in ("", "/{prefix:path}")]
