"""Where OpenCode looks for a pack's files."""

from __future__ import annotations

from pytest_olympus.opencode.adapter import ADAPTER
from pytest_olympus.pack.files import SHARED_SKILLS, starts_like_an_agent
from pytest_olympus.pack.layout import Layout, SkillSearch

HOME_FOLDER = ADAPTER.home_folder

LAYOUT = Layout(
    places=(
        ("project", ".opencode"),
        ("project", "opencode.json"),
        ("project", "opencode.jsonc"),
        ("project", SHARED_SKILLS),
        ("home", HOME_FOLDER),
        ("home", SHARED_SKILLS),
    ),
    looks_like_agent=starts_like_an_agent,
    agent_suffix=".md",
    agent_folders=("agent", "agents", "command", "commands"),
    borrowed=(("project", ".claude/skills"), ("home", ".claude/skills")),
    home_overrides={"OPENCODE_CONFIG_DIR": "", "XDG_CONFIG_HOME": "opencode"},
    state=r"(?:service|auth)\.json",
    leftovers=(".gitignore", "package.json", "package-lock.json", "bun.lock"),
    read_unasked=r"(?:agent|mode|command|skill|plugin)s?|opencode\.jsonc?|AGENTS\b.*",
    compared_by_effect=(
        r"(?:\.opencode|\.config/opencode)/(?:agents?|modes?|commands?)/.*\.md|(?:.*/)?opencode\.jsonc?"
    ),
    skills=SkillSearch(finds_nested=False, takes_loose_files=True),
    configs=("opencode.json", "opencode.jsonc"),
    doubtful_configs=("config.json",),
    misnamed_configs=(".opencode.json", ".opencode.jsonc", "opencode.yaml", "opencode.yml"),
    mapping_hints={
        "agents/*.md": '"agents/**/*.md": .opencode/agents',
        "agent/*.md": '"agent/**/*.md": .opencode/agents',
    },
)
