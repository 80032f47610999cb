"""A visitor who speaks Streamlit's protocol with no browser. The benchmarks use this too."""

import asyncio
import html
import json
import random
import re
from contextlib import asynccontextmanager
from urllib.parse import urlencode, urlsplit

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from treecore.work.keeping import from_link, to_link

PATIENCE_SECONDS = 120


@asynccontextmanager
async def visiting(url, workspace=None, page=""):
    assert urlsplit(url).hostname == "127.0.0.1"
    address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    async with connect(
        address, proxy=None, max_size=None, ping_interval=None, open_timeout=PATIENCE_SECONDS
    ) as socket:
        student = Student(url, socket, urlencode(to_link(workspace)) if workspace else "", page)
        await student.run()
        yield student


class Student:
    def __init__(self, url, socket, query, page):
        self.url, self.socket, self.query, self.page = url, socket, query, page
        self.page_hashes = {}
        self.elements = []  # of the latest run, as (kind, message)
        self.stage, self.stage_id = None, None
        self.frames, self.backdrops = {}, {}

    @property
    def workspace(self):
        return from_link(dict(pair.split("=") for pair in self.query.split("&")))

    @property
    def text(self):
        return "".join(str(element) for _, element in self.elements)

    @property
    def errors(self):
        return [
            str(element)
            for kind, element in self.elements
            if kind == "exception" or (kind == "html" and 'role="alert"' in element.body)
        ]

    def element(self, key):
        """The widget whose key is this, or this and a number."""
        wanted = re.compile(rf"[-:]{re.escape(key)}( \d+)?$")
        return next(e for _, e in self.elements if wanted.search(getattr(e, "id", "")))

    async def run(self, *widgets):
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name = self.query, self.page
        state.page_script_hash = self.page_hashes.get(self.page, "")
        state.widget_states.widgets.extend(widgets)
        await self.ask(
            message,
            lambda answer: (
                answer.HasField("script_finished")
                and answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ),
        )

    async def ask(self, message, is_last):
        await self.socket.send(message.SerializeToString())
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not is_last(answer := ForwardMsg.FromString(await self.socket.recv())):
                self._note(answer)
        return answer

    def _note(self, answer):
        match answer.WhichOneof("type"):
            case "new_session":
                self.session_id, self.elements = answer.new_session.initialize.session_id, []
                self.stage, self.config = None, answer.new_session.config
            case "navigation":
                pages = answer.navigation.app_pages
                self.page_hashes = {page.url_pathname: page.page_script_hash for page in pages}
            case "page_info_changed":
                self.query = answer.page_info_changed.query_string
            case "delta" if answer.delta.HasField("add_block"):
                self.elements.append(("block", answer.delta.add_block))
            case "delta" if kind := answer.delta.new_element.WhichOneof("type"):
                element = getattr(answer.delta.new_element, kind)
                self.elements.append((kind, element))
                if kind == "bidi_component":
                    self._mount(element)

    def _mount(self, component):
        self.stage, self.stage_id = json.loads(json.loads(component.json)["json"]), component.id
        scene = self.stage["scene"]
        held = self.frames.get(scene, {})
        self.frames = {scene: held | {int(at): p for at, p in self.stage["frames"].items()}}
        self.backdrops |= dict.fromkeys(self.stage["backdrops"])

    async def go_to(self, page):
        self.page, self.backdrops, self.frames = page, {}, {}
        await self.run()

    async def set(self, key, **value):
        await self.run(WidgetState(id=self.element(key).id, **value))

    def offered(self, act):
        """The actions of this name that a click on the picture could report."""
        picture = self.stage["still"] or self.frames[self.stage["scene"]][self.stage["index"]]
        found = re.findall(r'data-act="([^"]*)"', picture["html"])
        actions = [json.loads(html.unescape(text)) for text in found]
        return [action for action in actions if action["act"] == act]

    @property
    def lacks_frames(self):
        """Whether the stage would now ask for the frames around the current one."""
        stage = self.stage
        near = range(max(0, stage["index"] - stage["behind"]), stage["index"] + stage["ahead"] + 1)
        return any(at < stage["count"] and at not in self.frames[stage["scene"]] for at in near)

    async def act(self, action, index=None):
        stage = self.stage
        event = {
            "id": random.random(),
            "token": stage["token"],
            "action": action,
            "index": stage["index"] if index is None else index,
            "isStill": bool(stage["still"]) and index is None,
            "holds": {
                "scene": stage["scene"],
                "frames": list(self.frames[stage["scene"]]),
                "backdrops": list(self.backdrops)[-12:],
            },
        }
        trigger = json.dumps([{"event": "event", "value": event}])
        name = f"$$STREAMLIT_INTERNAL_KEY_{self.stage_id}__events"
        await self.run(WidgetState(id=name, json_trigger_value=trigger))

    async def upload(self, key, name, content):
        message = BackMsg()
        request = message.file_urls_request
        request.request_id, request.session_id = "upload", self.session_id
        request.file_names.append(name)
        answer = await self.ask(message, lambda answer: answer.HasField("file_urls_response"))
        urls = answer.file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        widget = WidgetState(id=self.element(key).id)
        widget.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        await self.run(widget)

    async def paste(self, text):
        submit = WidgetState(id=self.element("paste-Use these cells").id, trigger_value=True)
        await self.run(WidgetState(id=self.element("pasted").id, string_value=text), submit)

    def _put(self, path, name, content):
        with direct() as web:
            web.get(f"{self.url}/_stcore/health")
            token = {"X-Xsrftoken": web.cookies["_streamlit_xsrf"]}
            web.put(self.url + path, files={name: content}, headers=token).raise_for_status()

    async def prepare_download(self, label):
        """The address of the file that a download button makes."""
        button = next(e for k, e in self.elements if k == "download_button" and e.label == label)
        message = BackMsg()
        request = message.backend_operation_request
        request.request_id, request.session_id = "download", self.session_id
        request.deferred_file.file_id = button.deferred_file_id
        answer = await self.ask(message, lambda got: got.HasField("backend_operation_response"))
        assert not answer.backend_operation_response.error_msg, answer
        return self.url + answer.backend_operation_response.deferred_file.url


def direct():
    """An HTTP client that uses no proxy."""
    web = requests.Session()
    web.trust_env = False
    return web
