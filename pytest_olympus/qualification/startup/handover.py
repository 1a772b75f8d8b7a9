"""Takes over from the pytest that the user started, before the pack's ini file or conftests have any effect."""

from __future__ import annotations

import os
import shlex
import sys

import pytest

from pytest_olympus.qualification import internals
from pytest_olympus.qualification.startup.request import Request, read_request


class _Handover:
    def __init__(self, request: Request) -> None:
        self._request = request

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self) -> int:
        # The collector comes back on when the checks start.
        with internals.collector_paused():
            from pytest_olympus.qualification.startup.launch import qualify

            return qualify(self._request)


def hold_back(config: pytest.Config, args: list[str]) -> None:
    """Empty the host session of its arguments, so that it only hands over."""
    internals.check_pytest()
    typed = [*shlex.split(os.environ.get("PYTEST_ADDOPTS", "")), *config.invocation_params.args]
    request = read_request(config, internals.parse_options(config, typed))
    for path in config.getini("pythonpath"):
        sys.path.remove(str(path))
    args[:] = ["--noconftest", *(["--capture=no"] if config.pluginmanager.has_plugin("capture") else [])]
    config.known_args_namespace = internals.parse_options(config, args)
    config.pluginmanager.register(_Handover(request))
