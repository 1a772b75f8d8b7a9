"""OpenCode's real terminal UI, on a pseudo-terminal whose screen a test can read."""

from __future__ import annotations

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import pyte

from pytest_olympus.errors import NotRun, PackFault
from pytest_olympus.opencode.driver.run import OpenCodeRun
from pytest_olympus.runtimes.notifier import Notifier, notifier
from pytest_olympus.runtimes.steps import DEADLINE, Step
from pytest_olympus.sandbox.clock import waiting
from pytest_olympus.sandbox.processes.process import OwnedProcess

COLUMNS, ROWS = 120, 40
KEYS = {
    "enter": "\r",
    "escape": "\x1b",
    "tab": "\t",
    "backspace": "\x7f",
    "ctrl+c": "\x03",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
}

_ASK = ("Permission required", "Allow once")
_AGENT_LINE = " · "
_REDRAW = 5.0
_STILL = '{"animations": false}'
"""Laid over the user's settings. Each frame of a spinner would be drawn, parsed and searched."""
_NOTICE = (b"crashed", b"details")


class Tui:
    """The UI, open on the root session of `run`. `save` is given each screen that a wait ends on.

    `folder` takes its state and its log, so that no open tab returns in a later one. `notices` are the screens on
    which a notice of a fault appeared, since it soon goes again.
    """

    def __init__(self, run: OpenCodeRun, folder: Path, save: Callable[[str], None]) -> None:
        if sys.platform == "win32":
            raise NotRun("the terminal UI needs a POSIX pseudo-terminal")
        import termios

        self.run, self._folder, self._save = run, folder, save
        self.notices: deque[str] = deque(maxlen=50)
        self._screen = pyte.Screen(COLUMNS, ROWS)
        self._lock, self._drawn = threading.Lock(), Notifier()
        service = run.location.service
        env = service.env | {"TERM": "xterm-256color", "OPENCODE_CLI_CONFIG_CONTENT": _STILL}
        env |= dict.fromkeys(("XDG_STATE_HOME", "XDG_DATA_HOME"), str(folder))
        argv = [service.program, "--server", service.client.url, "--session", run.session]
        self._terminal, theirs = os.openpty()
        try:
            termios.tcsetwinsize(theirs, (ROWS, COLUMNS))
            self._process = OwnedProcess(argv, cwd=run.location.directory, env=env, terminal=theirs)
        except BaseException:
            os.close(self._terminal)
            raise
        finally:
            os.close(theirs)
        self._reader = threading.Thread(target=self._draw, name="olympus-tui", daemon=True)
        self._reader.start()
        try:
            with waiting():
                self._await(lambda text: _AGENT_LINE in text or _ASK[0] in text, "its prompt", DEADLINE)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def screen(self) -> str:
        """The text on the screen now."""
        with self._lock:
            return "\n".join(row.rstrip() for row in self._screen.display).rstrip() + "\n"

    def see(self, *texts: str, timeout: float = DEADLINE) -> str:
        """Wait until the screen shows all of `texts`, and save it as evidence."""
        __tracebackhide__ = True
        screen = self._await(lambda shown: all(text in shown for text in texts), _listed(texts), timeout)
        self._save(screen)
        return screen

    def see_gone(self, *texts: str, timeout: float = DEADLINE) -> str:
        """Wait until the screen shows none of `texts`, and save it as evidence."""
        __tracebackhide__ = True
        screen = self._await(lambda shown: not any(t in shown for t in texts), f"the end of {_listed(texts)}", timeout)
        self._save(screen)
        return screen

    def type(self, text: str) -> None:
        """Type text, and wait for its echo: keys that arrive in one piece with Enter are taken for a paste."""
        __tracebackhide__ = True
        tail = _squeezed(text)[-20:]
        before = _squeezed(self.screen).count(tail)
        os.write(self._terminal, text.encode())
        self._await(lambda shown: not tail or _squeezed(shown).count(tail) > before, f"the typed {text!r}", DEADLINE)

    def press(self, *keys: str) -> None:
        __tracebackhide__ = True
        for key in keys:
            if key not in KEYS:
                raise PackFault(f"There is no key {key!r}. The keys are {', '.join(KEYS)}.")
            os.write(self._terminal, KEYS[key].encode())

    def submit(self, line: str, *steps: Step, child: Sequence[Step] = ()) -> None:
        """Enter a prompt or a slash command. The root follows `steps`, and a command's subagent follows `child`."""
        __tracebackhide__ = True
        model = self.run.model
        self.run.expect(*steps, child=child)
        before = len(model.requests)
        self.type(line)
        self.press("enter")
        if (steps or child) and not notifier.wait_until(lambda: len(model.requests) > before, DEADLINE):
            raise self._fault(f"{line!r} did not reach the model within {DEADLINE:g} s.")

    def approve(self, *, always: bool = False) -> None:
        """Wait for the permission prompt, and choose "Allow once" or "Always allow"."""
        __tracebackhide__ = True
        pending = self._open_prompt()
        if always:
            self.press("right")
            self.see("This will always allow")
        self._confirm(pending)

    def reject(self, message: str = "") -> None:
        """Wait for the permission prompt, and reject it. Only a child's prompt takes a message."""
        __tracebackhide__ = True
        pending = self._open_prompt()
        self.press("escape")
        if notifier.wait_until(
            lambda: "Reject permission" in self.screen or self._answered(pending), DEADLINE, quiet=0.05
        ):
            if self._answered(pending):
                return
            self.type(message)
        self._confirm(pending)

    def log(self) -> str:
        """The UI's own log, which tells of plugins that failed."""
        files = sorted(self._folder.glob("opencode/log/*.log"))
        return "".join(file.read_text(encoding="utf-8", errors="replace") for file in files)

    def close(self) -> None:
        """End the UI. Work that is running goes on in the service."""
        if self._terminal >= 0:
            self._process.kill()
            self._reader.join(DEADLINE)
            os.close(self._terminal)
            self._terminal = -1

    def _open_prompt(self) -> set[str]:
        __tracebackhide__ = True
        pending = notifier.wait_until(self.run.asks, DEADLINE) or []
        if not pending:
            raise self._fault(f"Nobody asked for permission within {DEADLINE:g} s.")
        # The prompt that was last answered can still be on the screen, and would swallow the keys.
        subjects = [_squeezed(resource.removesuffix("/*"))[-20:] for ask in pending for resource in ask.resources]
        self._drawn.wait_until(lambda: any(subject in _squeezed(self.screen) for subject in subjects), _REDRAW)
        self.see(*_ASK)
        return {ask.id for ask in pending}

    def _answered(self, pending: set[str]) -> bool:
        return not pending <= {ask.id for ask in self.run.asks()}

    def _confirm(self, pending: set[str]) -> None:
        __tracebackhide__ = True
        self.press("enter")
        if not notifier.wait_until(lambda: self._answered(pending), DEADLINE):
            raise self._fault("The permission prompt did not take the answer.")

    def _await(self, holds: Callable[[str], bool], what: str, timeout: float) -> str:
        __tracebackhide__ = True

        def look() -> str | None:
            __tracebackhide__ = True
            self.run.model.raise_faults()
            if holds(screen := self.screen):
                return screen
            if (code := self._process.poll()) is not None:
                raise self._fault(f"The terminal UI exited with {code} before it showed {what}.")
            return None

        if (screen := self._drawn.wait_until(look, timeout)) is None:
            raise self._fault(f"The terminal UI did not show {what} within {timeout:g} s.")
        return screen

    def _fault(self, problem: str) -> PackFault:
        self._save(screen := self.screen)
        return PackFault(f"{problem} Its screen:\n{screen}")

    def _draw(self) -> None:
        stream = pyte.ByteStream(self._screen)
        with suppress(OSError):  # Linux ends a pseudo-terminal with EIO
            while data := os.read(self._terminal, 1 << 16):
                with self._lock:
                    stream.feed(data)
                if any(word in data for word in _NOTICE):
                    self.notices.append(self.screen)
                self._drawn.notify()


def _listed(texts: Sequence[str]) -> str:
    return " and ".join(map(repr, texts))


def _squeezed(text: str) -> str:
    """Text without the line breaks and the border that wrapping in the input box adds."""
    return "".join(text.replace("┃", "").split())
