"""What the check of one part depends on. Whoever calls an agent matters only by its outline, which is in the roster."""

from __future__ import annotations

from pytest_olympus.opencode.checks.plugin_code import may_read_parts
from pytest_olympus.opencode.reader.texts import SHELL_PART
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.part_inputs import WHOLE_PACK, agent_inputs, part_inputs


def of_agent(pack: Pack, agent: str) -> list[str]:
    if _has_reading_plugin(pack):
        return WHOLE_PACK
    return agent_inputs(pack, agent, _files_of(pack, agent))


def of_command(pack: Pack, command: str) -> list[str]:
    declared = pack.commands[command]
    if _has_reading_plugin(pack) or SHELL_PART.search(declared.template):  # either may read any file
        return WHOLE_PACK
    return part_inputs(pack, [declared.file, *_files_of(pack, declared.agent)])


def of_skill(pack: Pack, skill: str) -> list[str]:
    assert pack.opencode
    if _has_reading_plugin(pack):
        return WHOLE_PACK
    return part_inputs(pack, [pack.opencode.skills[skill].file])


def _has_reading_plugin(pack: Pack) -> bool:
    return may_read_parts(pack, offline=pack.setup.config.external != "run")


def _files_of(pack: Pack, agent: str | None) -> tuple[str, ...]:
    return pack.agents[agent].files if agent and agent in pack.agents else ()
