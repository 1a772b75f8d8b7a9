"""Where Codex looks for a pack's files."""

from __future__ import annotations

from pytest_olympus.codex.adapter import ADAPTER
from pytest_olympus.pack.files import SHARED_SKILLS, PackFile, head
from pytest_olympus.pack.layout import Layout, SkillSearch

HOME_FOLDER = ADAPTER.home_folder


def _looks_like_a_role(file: PackFile) -> bool:
    return file.dest.endswith(".toml") and b"developer_instructions" in head(file)


LAYOUT = Layout(
    places=(("project", ".codex"), ("project", SHARED_SKILLS), ("home", HOME_FOLDER), ("home", SHARED_SKILLS)),
    looks_like_agent=_looks_like_a_role,
    agent_suffix=".toml",
    home_overrides={"CODEX_HOME": ""},
    state=(
        r"auth\.json|installation_id|history\.jsonl|[^/]*\.sqlite[^/]*|sessions|archived_sessions|tmp|log"
        r"|shell_snapshots|thread-writer-locks|skills/\.system|\.credentials\.json|\.tmp|\.sandbox[^/]*"
    ),
    read_unasked=r"agents|skills|plugins|rules|(?:.+\.)?config\.toml|hooks\.json|AGENTS\b.*",
    compared_by_effect=r"\.codex/(?:agents/.*\.toml|(?:[^/]+\.)?config\.toml|hooks\.json)",
    # Codex 0.177 treats a linked role or SKILL.md unlike a plain one.
    notices_links=True,
    skills=SkillSearch(follows_linked_file=False),
    configs=("config.toml",),
    mapping_hints={"agents/*.toml": '"agents/*.toml": .codex/agents'},
)
