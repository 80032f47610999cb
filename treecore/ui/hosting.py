"""How this server was started, and the addresses at which it is found."""

import ipaddress
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

import ifaddr
import streamlit as st

from treecore.work.desk import Desk

LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
# Parts of the names of adapters that lead to containers, virtual machines and VPNs.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "vir", "vm", "vbox", "tun", "tap", "wg", "vpn")


@dataclass
class Hosting:
    is_classroom: bool = False
    name: str | None = None  # the host name or address that students use, where it was given
    opens_browser: bool = False
    handout: Desk | None = None  # what every visitor starts on

    @property
    def names(self) -> set[str]:
        """The host names that the server answers to."""
        names = {"localhost", self.name or "localhost"}
        if self.is_classroom:
            own = socket.gethostname()
            names |= {own, f"{own.partition('.')[0]}.local"}
        return {name.lower() for name in names}

    def hosts_for_students(self) -> list[str]:
        """The likeliest first. Empty where nobody else can connect."""
        if not self.is_classroom:
            return []
        return [self.name] if self.name else network_addresses()

    def for_students(self, url: str) -> str:
        """An address from the teacher's own browser, as others must type it."""
        parts = urlsplit(url)
        if parts.hostname not in LOCAL_NAMES or not (hosts := self.hosts_for_students()):
            return url
        return parts._replace(netloc=hosts[0] + (f":{parts.port}" if parts.port else "")).geturl()


HOSTING = Hosting()


def network_addresses() -> list[str]:
    """Read from the adapters, so that nothing is sent."""
    adapters = sorted(
        ifaddr.get_adapters(),
        key=lambda adapter: any(part in adapter.nice_name.lower() for part in _VIRTUAL),
    )
    found = [ipaddress.IPv4Address(ip.ip) for each in adapters for ip in each.ips if ip.is_IPv4]
    usable = [address for address in found if not address.is_loopback]
    return [str(address) for address in sorted(usable, key=lambda address: address.is_link_local)]


def path_prefix() -> str:
    """Empty, or like "/trees"."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def url_at(host: str) -> str:
    return f"http://{host}:{st.get_option('server.port')}{path_prefix()}/"
