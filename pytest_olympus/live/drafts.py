"""First cases for a pack, made from the descriptions by which a model chooses its agents and skills."""

from __future__ import annotations

import re

import yaml

from pytest_olympus.adapters import adapter_for
from pytest_olympus.pack.model import Pack

FOLDER = "evals"

SETTINGS = f"""\
live:
  url: https://api.openai.com/v1
  key_env: OPENAI_API_KEY
  max_tokens: 2000000
  cases: [{FOLDER}]
"""

_NOTE = "# A draft. Rewrite the prompt as a user would ask it, and add the `files` that it needs.\n"
_SMALL_TALK = "What is 17 times 3? Answer with the number alone."


def draft_cases(pack: Pack) -> dict[str, str]:
    """By file name. A role or skill that several runtimes have gets one case, on the first of them."""
    cases: dict[tuple[str, str], object] = {}
    for runtime, reading in pack.readings.items():
        driver = adapter_for(runtime).live
        on = {"runtime": runtime} if len(pack.readings) > 1 else {}
        root, roles = driver.root(pack), driver.delegates(pack)
        skills = {skill.id: skill.description for skill in reading.skills if skill.offered and skill.description}
        for role, description in roles.items():
            cases.setdefault(("agent", role), {"prompt": _prompt(description), **on, "rules": {"route": [root, role]}})
        for skill, description in skills.items():
            cases.setdefault(("skill", skill), {"prompt": _prompt(description), **on, "skills": [skill]})
        if roles or skills:
            alone = {"prompt": _SMALL_TALK, **on, "rules": {"route": [root]}, "skills": []}
            cases.setdefault(("no", "help"), alone)
    files: dict[str, str] = {}
    for (kind, name), case in cases.items():
        stem = f"{kind}-{re.sub(r'[^a-z0-9]+', '-', name.lower())[:60]}"
        if f"{stem}.yaml" in files:
            stem += f"-{len(files)}"
        text = yaml.safe_dump(case, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110)
        files[f"{stem}.yaml"] = _NOTE + text
    return files


def _prompt(description: str) -> str:
    return f"I have a task of this kind, in this project: {' '.join(description.split())}"
