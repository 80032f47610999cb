"""Put the app inside the package, so that the wheel installs one top-level name."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AppFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install finds these files in the checkout.
        if version == "standard":
            for name in ("app.py", "pages", "datasets", ".streamlit"):
                build_data["force_include"][name] = f"treecore/_app/{name}"
