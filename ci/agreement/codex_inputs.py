"""Seeded role files: sound ones, and ones with a random setting, fault or way of saving."""

from __future__ import annotations

from random import Random

from pytest_olympus.codex.reader.shape import Shape, config_shape
from pytest_olympus.formats.toml_text import toml_value

_VALUES: list[object] = ["text", "", " ", "é", True, 0, 7, -1, 1.5, [], ["a"], [1], {}, {"a": "b"}]
_SOUND: dict[str, object] = {"text": "some", "word": "high", "bool": True, "list": [], "table": {}, "seconds": 2.5}
_LINES = (
    *("tools = ['read']", "short-description = 'x'", "Model = 'a'", "[developer_instructions]\ntext = 'x'"),
    *(
        "review_model = 2025-01-02",
        "model = gpt",
        'model = "a\\q"',
        'model = "\\e"',
        "name = 'twice'",
        "model",
        "# \x01",
    ),
    *("features = {\n  apps = false,\n}", "[features]\n[features]", "tui.x = 99999999999999999999", "tui.x = 07:32"),
    *("nickname_candidates = []", "nickname_candidates = ['A', ' A']", "nickname_candidates = ['Ada', 'B-2']"),
    *("nickname_candidates = ['Zoë']", "nickname_candidates = 'Ada'", "skills = []", "skills = ['one']"),
    *("[mcp_servers.a]\nurl = 'u'\nargs = []", "[mcp_servers.a]\ncommand = 'c'\nargs = ['x']", "[mcp_servers.a]"),
    *("[agents]\nmax_threads = 1\nmax_concurrent_threads_per_session = 1", "sandbox_mode = 'readonly'"),
    *("[[hooks.Stop]]\nhooks = [{type = 'command'}]", "[[skills.config]]\npath = 'p'", "[model_providers.openai]"),
)


def role_files(random: Random, count: int) -> dict[str, bytes]:
    """By path from the project."""
    files = {}
    for number in range(count):
        folder = random.choices(["", "sub/", ".hidden/", "a-b/", "a/"], [12, 1, 1, 1, 1])[0]
        suffix = random.choices([".toml", ".TOML", ".toml.bak"], [40, 1, 1])[0]
        files[f".codex/agents/{folder}role-{number}{suffix}"] = _saved(random, _role(random, number))
    return files


def _role(random: Random, number: int) -> str:
    name = random.choices([f"role-{number}", f" Rôle {number} ", f"role-{random.randrange(number + 1)}"], [12, 1, 1])[0]
    keys: dict[str, object] = {"name": name, "description": f" Does task {number}.", "developer_instructions": "Work."}
    for key in list(keys):
        if (chance := random.random()) < 0.03:
            del keys[key]
        elif chance < 0.07:
            keys[key] = random.choice(_VALUES)
    if random.random() < 0.5:
        keys |= {"model": f"model-{number}", "model_reasoning_effort": random.choice(["low", "max", "other"])}
    for key in random.sample(sorted(config_shape()), random.choice([0, 1, 1, 2, 3])):
        keys[key] = _value(random, config_shape()[key])
    lines = [f"{key} = {toml_value(value)}" for key, value in keys.items()]
    return "\n".join([*lines, random.choice(_LINES) if random.random() < 0.25 else "", ""])


def _value(random: Random, shape: Shape) -> object:
    """Mostly of the right shape, so that a wrong value can lie deep inside a sound one."""
    if random.random() < 0.1:
        return random.choice(_VALUES)
    if isinstance(shape, list):
        return [_value(random, shape[0])]
    if isinstance(shape, dict):
        keys = [key for key in shape if not key.startswith("$")]
        chosen = [*random.sample(keys, min(len(keys), random.randint(1, 2))), *shape.get("$needs", "").split()]
        return {key.replace("*", "other"): _value(random, shape[key]) for key in chosen}
    option = shape.split(" | ")[-1]
    return random.choice(option.split()[2:]) if option.startswith("one of ") else _SOUND.get(option, 2)


def _saved(random: Random, text: str) -> bytes:
    ending = random.choices(["\n", "\r\n", "\r"], [40, 8, 1])[0]
    encoding = random.choices(["utf-8", "utf-8-sig", "utf-16", "latin-1"], [40, 6, 1, 2])[0]
    return text.replace("\n", ending).encode(encoding)
