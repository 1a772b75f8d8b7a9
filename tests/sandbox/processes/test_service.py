import sys

import pytest
import requests

from pytest_olympus.errors import PackFault
from pytest_olympus.sandbox import clock
from pytest_olympus.sandbox.processes import service
from pytest_olympus.sandbox.processes.service import Service

HTTP = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "{port}"]


def test_a_service_answers_at_its_url_until_it_is_stopped(loopback_service, olympus_work, alive):
    (olympus_work / "page.txt").write_text("served")
    waited = clock.waited()
    server = loopback_service(HTTP)
    assert clock.waited() > waited
    with requests.Session() as session:
        session.trust_env = False
        assert session.get(f"{server.url}/page.txt").text == "served"
    assert "GET /page.txt" in server.stop().output
    assert not alive(server.pid)


def test_the_port_can_be_passed_in_the_environment(loopback_service, xdg_home):
    code = "import os, socket, time; s = socket.create_server(('127.0.0.1', int(os.environ['PORT']))); time.sleep(99)"
    server = loopback_service([sys.executable, "-c", code], env=xdg_home.env | {"PORT": "{port}"})
    assert server.url == f"http://127.0.0.1:{server.port}"


@pytest.mark.parametrize("exit_code", [0, 3])
def test_a_service_that_ends_early_fails_with_its_output(exit_code):
    with pytest.raises(PackFault, match=rf"(?s)ended before it listened.*exited with {exit_code}.*stdout\nNO DATABASE"):
        Service([sys.executable, "-c", f"print('no database'.upper()); raise SystemExit({exit_code})"])


def test_a_service_that_never_listens_fails_at_its_deadline():
    with pytest.raises(PackFault, match=r"did not listen on loopback port \d+ within 0.1 s"):
        Service([sys.executable, "-c", "import time; time.sleep(99)"], timeout=0.1)


def test_a_service_open_to_other_machines_is_refused():
    code = "import socket, time; s = socket.create_server(('0.0.0.0', {port})); time.sleep(99)"
    with pytest.raises(PackFault, match=r"listens on 0\.0\.0\.0, which other machines can reach"):
        Service([sys.executable, "-c", code])


def test_two_services_are_never_offered_the_same_port():
    with service.free_port() as first, pytest.MonkeyPatch.context() as patch:
        offers = iter([first])
        choose = service.random.SystemRandom.choice
        patch.setattr(service.random.SystemRandom, "choice", lambda self, ports: next(offers, 0) or choose(self, ports))
        with service.free_port() as second:
            assert second != first
