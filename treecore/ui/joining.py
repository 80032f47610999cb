"""Tell the teacher, and the class, where the app is."""

import webbrowser
from threading import Thread
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from treecore.figures.markup import div, tag
from treecore.tables.limits import ALLOWANCE
from treecore.ui.hosting import HOSTING, LOCAL_NAMES, path_prefix, url_at
from treecore.ui.session import desk
from treecore.ui.text import say
from treecore.work.keeping import to_link

LONGEST_SCANNED = 1_200  # characters; a denser code cannot be read from a projector


def announce() -> None:
    lines = [f"Treecore is at {url_at('localhost')}  (Ctrl+C stops it)"]
    if urls := [url_at(host) for host in HOSTING.hosts_for_students()]:
        segno.make_qr(urls[0]).terminal(compact=True, border=2)
        lines += [f"Students on this network open {urls[0]}"]
        lines += [f"  or, if that does not answer, {url}" for url in urls[1:]]
        lines += ["For a large QR code, choose Share, then Show the class."]
        lines += [f"Each upload may be up to {ALLOWANCE.megabytes} MB."]
    elif HOSTING.is_classroom:
        lines += ["This computer is on no network, so students cannot reach it. Join one."]
    print(*lines, sep="\n", flush=True)
    if HOSTING.opens_browser:
        # Opening can block until the browser is closed.
        Thread(target=webbrowser.open, args=[url_at("localhost")], daemon=True).start()


def share_link() -> str:
    return f"{_page_url()}?{urlencode(to_link(desk().workspace))}"


def can_be_joined() -> bool:
    return urlsplit(_page_url()).hostname not in (*LOCAL_NAMES, None)


@st.dialog("Join in", width="large")
def show_the_class() -> None:
    start = urlsplit(_page_url())._replace(path=path_prefix()).geturl()
    link = share_link()
    can_scan = len(link) <= LONGEST_SCANNED
    is_this_tree = st.toggle(
        "The code opens this very page and tree",
        disabled=not can_scan,
        help=None if can_scan else "This link is too long for a code. Send it from the Share menu.",
    )
    code = segno.make_qr(link if is_this_tree else start)
    picture = tag("img", src=code.svg_data_uri(light="#fff"), alt="A QR code of the address")
    say(div("joining", picture, tag("b", start)))


def _page_url() -> str:
    return HOSTING.for_students(st.context.url or "")
