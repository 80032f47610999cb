"""Keep other web sites, open in the same browser, from reaching the app."""

import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from treecore.ui.hosting import HOSTING

_REFUSAL = (
    "Treecore does not answer to this address. Use the one that it printed, "
    "or start it with --name and this host name."
)


class Door:
    """Streamlit's own check admits any page on localhost, and asks an outside service about others.

    So only requests from the app's own pages get as far as Streamlit.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_unframed(message: Message) -> None:
            # In a frame, Streamlit tells the page around it the address, which names the columns.
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("Content-Security-Policy", "frame-ancestors 'self'")
            await send(message)

        if scope["type"] == "lifespan" or is_welcome(Headers(scope=scope)):
            await self.app(scope, receive, send_unframed)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send)


def is_welcome(headers: Headers) -> bool:
    host = headers.get("host", "")
    if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
        return False
    try:
        name = urlsplit(f"//{host}").hostname or ""
        if name not in HOSTING.names:
            # Another site can point a name of its own at this machine, but not a bare address.
            ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
