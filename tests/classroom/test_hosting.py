"""The command's options, and the address that students are given."""

import ifaddr
import pytest

from treecore.cli import parser
from treecore.ui.hosting import Hosting, network_addresses


@pytest.fixture
def adapters(monkeypatch):
    addresses = {
        "lo": "127.0.0.1",
        "docker0": "198.51.100.1",
        "eth0": "169.254.3.4",
        "wlan0": "192.0.2.7",
        "wlan1": ("2001:db8::1", 0, 0),
    }
    listed = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
    return listed


def test_the_real_network_comes_first(adapters):
    assert network_addresses() == ["192.0.2.7", "198.51.100.1", "169.254.3.4"]


def test_a_link_from_the_teachers_browser_is_one_that_students_can_open(adapters):
    own = "http://localhost:8502/trees/prune"
    assert Hosting(True).for_students(own) == "http://192.0.2.7:8502/trees/prune"
    assert Hosting(True, "pc.test").for_students(own) == "http://pc.test:8502/trees/prune"
    assert Hosting(True).for_students("https://trees.test/prune") == "https://trees.test/prune"
    assert Hosting().for_students(own) == own
    del adapters[1:]
    assert Hosting(True).for_students(own) == own


@pytest.mark.parametrize(
    "words",
    [
        "--upload-limit 0",
        "--upload-limit 201",
        "--port 70000",
        "--name http://a",
        "--prefix a/../b",
    ],
)
def test_an_unusable_option_is_refused_with_its_cure(words, capsys):
    with pytest.raises(SystemExit):
        parser().parse_args(words.split())
    said = capsys.readouterr().err
    assert "choose a number from" in said or "write it like" in said
