"""Sees which hooks OpenCode fires. It lists none and logs none, so a plugin of ours registers the same ones."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pytest_olympus.findings import Finding
from pytest_olympus.opencode import codes
from pytest_olympus.opencode.checks.context import OpenCodeContext
from pytest_olympus.opencode.checks.dead_hooks import Hook

# Its name makes it load before the project's own, since a hook that throws keeps the later ones from running.
_FILE = ".opencode/plugins/!olympus-watch.js"
_CODE = """import { appendFileSync } from "node:fs"
const [record, hooks] = %s
export default { id: "olympus-watch", async setup(ctx) {
  const note = (line) => { try { appendFileSync(record, line) } catch {} }
  for (const [domain, name] of hooks) {
    try { await ctx[domain].hook(name, () => note(`${domain}:${name}\\n`)) } catch {}
  }
} }
"""


@contextmanager
def watching(context: OpenCodeContext, hooks: Sequence[Hook]) -> Iterator[list[Finding]]:
    """After the block, the list holds a warning for each hook that was not seen to fire. Reload OpenCode within it."""
    unfired: list[Finding] = []
    if not hooks:
        yield unfired
        return
    names = sorted({(hook.domain, hook.name) for hook in hooks if hook.name})
    with tempfile.TemporaryDirectory(prefix="hooks-", dir=context.runtime.home.temp) as folder:
        record = Path(folder, "fired")
        record.touch()
        context.runtime.project.write(_FILE, _CODE % json.dumps([str(record), names]))
        try:
            yield unfired
        finally:
            (context.folder / _FILE).unlink(missing_ok=True)
        fired = set(record.read_text("utf-8").split())
    for hook in hooks:
        if hook.name is None:
            message = f"this {hook.domain} hook may not have been exercised: its name is not written out"
        elif f"{hook.domain}:{hook.name}" not in fired:
            message = f"the {hook.domain} hook {hook.name!r} was not exercised: an ordinary session does not fire it"
        elif hook.may_name_provider:
            message = f"the {hook.domain} hook {hook.name!r} may not have been exercised: it may be for one provider"
        else:
            continue
        unfired.append(codes.NOT_EXERCISED.warning(message, hook.file, hook.line))
