"""Renders each line of roles.txt as an agent, and writes only what has changed: render.py ACTION [QUIRK ...]."""

import os
import sys
import time

ACTION, *QUIRKS = sys.argv[1:]


def read(path):
    if not os.path.exists(path):
        return None
    with open(path, encoding="utf-8") as file:
        return file.read()


roles = read(".opencode/roles.txt" if "input-in-the-pack" in QUIRKS else "roles.txt").split()
folder = "docs" if "renders-only-docs" in QUIRKS else ".opencode/agents"
stamp = time.time_ns() if "stamps" in QUIRKS else ""
outputs = {f"{folder}/{role}.md": f"---\ndescription: The {role}.\n---\nHelp. {stamp}\n" for role in roles}
stale = [path for path, text in outputs.items() if read(path) != text]
if ACTION == "check" and "repairs" not in QUIRKS:
    if "misses-the-lead" in QUIRKS:
        stale = [path for path in stale if "lead" not in path]
    if "misses-edits" in QUIRKS:
        stale = [path for path in stale if read(path) is None]
    if "misses-gaps" in QUIRKS:
        stale = [path for path in stale if read(path) is not None]
    sys.exit(f"stale: {stale}" if stale or "always-fails" in QUIRKS else 0)
if "goes-by-times" in QUIRKS:
    stale = [path for path in outputs if read(path) is None or os.path.getmtime(path) < os.path.getmtime("roles.txt")]
if "writes-nothing" not in QUIRKS:
    os.makedirs(folder, exist_ok=True)
    for path in outputs if "writes-all" in QUIRKS else stale:
        with open(path, "w", encoding="utf-8", newline="\n") as file:
            file.write(outputs[path])
if "cleans" in QUIRKS:
    for path in {f"{folder}/{name}" for name in os.listdir(folder)} - outputs.keys():
        os.remove(path)
if "logs" in QUIRKS:
    with open("render.log", "w") as file:
        file.write(str(time.time_ns()))
