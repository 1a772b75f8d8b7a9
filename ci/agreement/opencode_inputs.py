"""Seeded OpenCode packs, sound and broken, in V1 and V2 form, with the YAML that people really write and worse."""

from __future__ import annotations

import json
import re
from random import Random

ACTIONS = ["edit", "read", "shell", "subagent", "external_directory", "question", "skill", "db_query", "browser"]
_RULE_ACTIONS = [*ACTIONS, "*", "*", "db_*", "e*", "rea?", "bash", "Edit"]
_TOOLS = ["edit", "write", "patch", "apply_patch", "bash", "shell", "task", "read", "question", "*", "db_*", "7"]
_PATTERNS = [
    *("*", "*", "src/*", "src/**", "**/*.md", "*.env", "src/?.py", "./src/*", "src", "a b/*", "é/*", "[x].py", "12"),
    *("git *", "git push *", "git push", "rm -rf *", "* --force*", "*.{js,ts}", "src\\*", "a+b(c)|$", "* *", "?"),
    *("~", "~/.ssh/*", "$HOME/notes/*", "~/a/../b/", "/etc/*", "team/*", "general", "a*b*c", ""),
]
_EFFECTS = ["allow", "ask", "deny"]
_TEXTS = [
    *("Reviews code", "review: read only", "ends with:", "a # note", "issue#1", "'it''s'", '"a\\tb \\u00e9 \\x41"'),
    *(
        '"\\ud83d\\ude00"',
        "naïve – 日本語",
        "yes",
        "off",
        "1.2.3",
        "0o17",
        "08",
        "1_000_",
        "-",
        "- a",
        "-a",
        "?x",
        "a, b",
    ),
    *(
        ">-\n  folded\n  text\n\n  next\n    more\n  end",
        "|\n  kept\n   as: is\n",
        "|+\n  a\n\n",
        ">2\n    a\n  b",
        "|",
    ),
    *("first\n  second\n\n  third", '"over\nlines"', "'a\n\n  b'", '"a\\\n  b"', "\n  below", "\n\ttabbed", "a\tb"),
    *("!!str 12", "&anchor text", "! 12", "a [b] {c}", "50% done", "http://x/y", "a\u2028b", "a\xa0", "<<x", "''"),
]
_BAD_TEXTS = [
    *(
        "",
        "~",
        "12",
        "1e3",
        "0x1F",
        "1:30",
        ".5",
        "-.inf",
        "true",
        "2024-01-02",
        "[a, b]",
        "[a] [b]",
        "{a: b}",
        "*bold*",
    ),
    *("@me", "`x`", "%x", '"a" b', '"open', "'open", '"\\d"', "!tag x", "| x", "a\n  b: c", "[a", "a\x07", "[x]: y"),
]
_MODELS = ["openai/gpt-6-luna", "openai/gpt-6-luna#max", "a/b/c:7b", "azure-cognitive-services/m", "a/b # c"]
_BAD_MODELS = ["sonnet", "a/", "/b", "a/b#", "a/b#c#d", "5", "", "{providerID: a, model: b, variant: c}", "{model: b}"]
_FIELDS = {
    "description": (_TEXTS, _BAD_TEXTS),
    "mode": (["primary", "subagent", "all", '"all"'], ["Subagent", "agent", ""]),
    "model": (_MODELS, _BAD_MODELS),
    "variant": (["high", "max"], ["3", '""', "a#b", ""]),
    "hidden": (["true", "false", "True", "FALSE"], ["yes", '"true"', "1", ""]),
    "color": (['"#a0b1c2"', "primary"], ["cyan", "#a0b1c2", "4"]),
    "steps": (["5", "0x10", "2.0", "1_0"], ["0", "-1", "1.5", '"5"']),
}
_V1_FIELDS = {
    "name": (["Other", "12"], ["[a]", ""]),
    "temperature": (["0.2", "1", "1e-1"], ["warm", ".nan", ""]),
    "maxSteps": (["9"], ["0"]),
    "prompt": (["be terse", "{file:./x.md}"], ["4"]),
    "disable": (["false", "false", "true"], ["no"]),
    "options": (["{a: 1}"], ["[a]", "x"]),
    "tags": (
        ["[a, b]", "\n- a\n- b: c\n  d: e", "[a,\nb,]", "{a, b: [c: d]}", "2024-01-02"],
        ["[a,, b", "{a: 1, a: 2}"],
    ),
    "permisions": (["[]"], ["*x"]),
}
_V2_FIELDS = {
    "system": (["ignored"], ["[a]"]),
    "disabled": (["false", "false", "true"], ["off"]),
    "request": (["{body: {a: 1}}", "{headers: {x: y}}"], ["{headers: {x: 1}}", "x", "{body: 1}"]),
}
_COMMAND_FIELDS = {
    **{key: _FIELDS[key] for key in ("description", "model", "variant")},
    "agent": (["build", "nobody"], ["[a]", ""]),
    "subtask": (["true"], ["yes"]),
    "subagent": (["false"], ["general"]),
    "argument-hint": (["[file]", "<a> <b>"], ["[a] [b]", "<a: b>"]),
}
_SKILL_FIELDS = {
    "description": (_TEXTS, _BAD_TEXTS),
    "name": (["other", "x" * 70], ["123", "", "a: b"]),
    "metadata": (["{short-description: a}", "{opencode/autoinvoke: false}", "", "\n  a: b: c"], ["text", "[a]", "~"]),
    "disable-model-invocation": (["true", "no"], ["[a]"]),
    "argument-hint": _COMMAND_FIELDS["argument-hint"],
}
_BODIES = ["Work.\n", "", "\n\n  Two\r\nlines. \xa0\n", "A\n---\nB\n", "é \x85"]
_FRAMES = [
    *("\n---\n{}\n---\n", "<!-- x -->\n---\n{}\n---\n", "--- \n{}\n--- \n", "---yaml\n{}\n---\n", "---x\n{}\n---\n"),
    *("---\n{}\n", "{}\n---\n", "----\n{}\n----\n", "---\n{}\n-----\n", "---\n{}\n...\n---\n", "---\n---\n{}\n"),
    *(
        "---\n# note\n\n{}\n  # note\n---\n",
        "---\nbase: &b {{hidden: true}}\n<<: *b\n{}\n---\n",
        "---\n? k\n: v\n{}\n---\n",
    ),
]
_SKILL_PLACES = ["{}.md", "{}/skill.md", ".hid/{}/SKILL.md", "a/b/c/d/e/{}/SKILL.md", "a/b/c/d/e/f/{}/SKILL.md"]


def pack_files(random: Random, count: int, line_1: bool = False) -> dict[str, bytes]:
    """`count` agent files, with a fifth as many commands and skills, and two config files."""
    files = {}
    for number in range(count):
        folder = random.choice(["agents", "agents", "agents", "agent", "agents/team", "modes"])
        name = f"a{random.randrange(number + 1) if random.random() < 0.05 else number}"
        path = f".opencode/{folder}/{name}.md"
        files[f".opencode/agents/a{number}.md" if path in files else path] = _markdown(random, _agent_lines(random))
    for number in range(count // 5):
        folder = random.choice(["commands", "command", "commands/team"])
        files[f".opencode/{folder}/c{number}.md"] = _markdown(random, _lines(random, _COMMAND_FIELDS, 0.5))
        folder = random.choice([".opencode/skills", ".opencode/skill", ".agents/skills", ".claude/skills"])
        place = random.choice(_SKILL_PLACES) if random.random() < 0.2 else "{}/SKILL.md"
        files[f"{folder}/{place.format(f's{number}')}"] = _markdown(random, _lines(random, _SKILL_FIELDS, 0.6))
    if line_1:
        files = _with_own_names(files)
    return files | {name: _config(random, count, line_1) for name in ("opencode.jsonc", ".opencode/opencode.json")}


def _with_own_names(files: dict[str, bytes]) -> dict[str, bytes]:
    """No two files share a name or a text, since 1.x then goes by the order in which it happens to read them."""
    named, stems = {}, set()
    for number, (path, content) in enumerate(files.items()):
        stem = re.search(r"/([acs][0-9]+)\b", path)
        if stem and stem[1] not in stems:
            stems.add(stem[1])
            name = b"name: n%d" % number
            text = re.sub(rb"name: (?i:other|x+)", name, content)
            if "/s" in stem[0] and b"name:" not in text and number % 4:
                text = text.replace(b"---\n", b"---\n%b\n" % name, 1)
            named[path] = text + b"%d\n" % number
    return named


def resource_near(random: Random, pattern: str, home: str) -> str:
    """Text that matches a pattern, or only just misses it."""
    fillers = ["", "x", "a/b", "ab c", ".md", "\n"]
    pattern = pattern.replace("$HOME", home).replace("~", home)
    text = "".join(random.choice(fillers) if char == "*" else "x" if char == "?" else char for char in pattern)
    return random.choice(
        [text, text, text, text.rstrip(), text[:-1], f"{text}x", text.upper(), text.replace("/", "\\")]
    )


def _lines(random: Random, fields: dict[str, tuple[list[str], list[str]]], share: float) -> list[str]:
    chosen = [key for key in fields if random.random() < share]
    return [f"{key}: {random.choice(fields[key][random.random() < 0.08])}" for key in chosen]


def _agent_lines(random: Random) -> list[str]:
    lines, form = _lines(random, _FIELDS, 0.55), random.choice(["v1", "v1", "v2", "v2", "both", "neither"])
    if form in ("v2", "both"):
        lines += _lines(random, _V2_FIELDS, 0.15)
        style = random.choice(
            ["  - {{action: {}, resource: {}, effect: {}}}", "- action: {}\n  resource: {}\n  effect: {}"]
        )
        rules = [style.format(*(_quoted(random, part) for part in rule.values())) for rule in _rules(random)]
        lines.append("\n".join(["permissions:", *rules]) if random.random() < 0.9 else f"permissions: {_rules(random)}")
    if form in ("v1", "both"):
        lines += _lines(random, _V1_FIELDS, 0.15)
        for key, value in (("tools", _tools(random)), ("permission", _permission(random))):
            line = f"{key}:{_nested(random, value, '  ')}"
            if random.random() < 0.6:
                lines.append(line)
    random.shuffle(lines)
    if random.random() < 0.02:
        lines += lines[:1]
    return lines


def _rules(random: Random) -> list[dict[str, str]]:
    return [
        {"action": random.choice(_RULE_ACTIONS), "resource": random.choice(_PATTERNS), "effect": _effect(random)}
        for _ in range(random.randint(1, 6))
    ]


def _effect(random: Random) -> str:
    return random.choice(_EFFECTS) if random.random() < 0.995 else "never"


def _tools(random: Random) -> object:
    return (
        {tool: random.random() < 0.5 for tool in random.sample(_TOOLS, 3)} if random.random() < 0.95 else "Read, Bash"
    )


def _permission(random: Random) -> object:
    def patterns() -> dict[str, str]:
        return {pattern: _effect(random) for pattern in random.sample(_PATTERNS, random.randint(1, 4))}

    by_tool = {tool: patterns() if random.random() < 0.5 else _effect(random) for tool in random.sample(_TOOLS, 3)}
    return by_tool if random.random() < 0.9 else _effect(random)


def _nested(random: Random, value: object, indent: str) -> str:
    if not isinstance(value, dict):
        return f" {value}"
    if random.random() < 0.1:
        return f" {json.dumps(value)}"
    return "".join(
        f"\n{indent}{_quoted(random, key)}:{_nested(random, inner, indent * 2)}" for key, inner in value.items()
    )


def _quoted(random: Random, text: str) -> str:
    bare = random.random() < (0.8 if text.isalpha() else 0.04)
    return text if bare else random.choice([json.dumps(text), f"'{text}'"])


def _markdown(random: Random, lines: list[str]) -> bytes:
    matter = "\n".join(lines)
    if random.random() < 0.2:
        at = random.randint(0, len(matter))
        matter = matter[:at] + random.choice(["", *" \t\n:#-\"'[]{},&*!|>?"]) + matter[at + random.randint(0, 1) :]
    frame = random.choice(_FRAMES) if random.random() < 0.12 else "---\n{}\n---\n"
    text = frame.format(matter) + random.choice(_BODIES)
    text = text.replace("\n", "\r\n") if random.random() < 0.1 else text
    return text.encode(random.choices(["utf-8", "utf-8-sig", "utf-16", "latin-1"], [90, 6, 2, 2])[0], "replace")


def _config(random: Random, count: int, line_1: bool) -> bytes:
    def agent(v1: bool) -> dict[str, object]:
        fields: dict[str, object] = {
            "mode": random.choice(["primary", "subagent", "all", "all", "other"]),
            "model": random.choice([*_MODELS, "sonnet"]),
            "variant": "low",
            "description": "From JSON",
            "prompt" if v1 else "system": "From JSON",
            "disable" if v1 else "disabled": random.random() < 0.2,
            **({"permission": _permission(random), "tools": _tools(random)} if v1 else {"permissions": _rules(random)}),
        }
        if line_1:
            fields = {key: value for key, value in fields.items() if _is_rarely_fatal(random, key, value)}
        return {key: value for key, value in fields.items() if random.random() < 0.6}

    names = ["build", "plan", "general", "explore", *(f"a{random.randrange(count * 2)}" for _ in range(8))]
    settings = {
        **{
            key: {name: agent(key != "agents") for name in random.sample(names, 3)}
            for key in ("agent", "mode", "agents")
        },
        "commands": {"c0": {"template": "T", "description": "From JSON"}, "bare": {"description": "d"}},
        "command": {"old": {"template": "T", "model": "sonnet"}},
        "permissions": _rules(random),
        "permission": _permission(random),
        "tools": _tools(random),
        "default_agent": random.choice(names),
        "policies": [
            {"action": "tool.use", "resource": random.choice(["shell:git *", "*:src/*"]), "effect": effect}
            for effect in random.sample(["allow", "deny"], 2)
        ],
    }
    if line_1:
        settings = {key: value for key, value in settings.items() if _is_rarely_fatal(random, key, value)}
    text = json.dumps({key: value for key, value in settings.items() if random.random() < 0.6}, indent=2)
    return (text.replace("\n}", ", // note\n/* more */ }") if random.random() < 0.5 else text).encode()


def _is_rarely_fatal(random: Random, key: str, value: object) -> bool:
    """Whether to keep a value for 1.x. If all that it refuses were kept, hardly a config would load."""
    has_patterns = isinstance(value, dict) and isinstance(value.get("question"), dict)
    return not (key == "permissions" or value in ("other", "Read, Bash") or has_patterns) or random.random() < 0.03
