"""What a RUNTIME check of one agent, command or skill depends on, in the words of `qualification.selection.inputs`."""

from __future__ import annotations

from collections.abc import Iterable

from pytest_olympus.pack.model import Pack

WHOLE_PACK = ["product"]


def part_inputs(pack: Pack, files: Iterable[str]) -> list[str]:
    """The roster, the part's own files, and those that its text refers to."""
    names = set(files)
    if not names or pack.setup.config.is_generated:
        return WHOLE_PACK
    for file in list(names):
        for reference in pack.references.get(file, ()):
            names.update(reference.files)
    return ["roster", *(f"file:{name}" for name in sorted(names))]


def agent_inputs(pack: Pack, agent: str, files: Iterable[str]) -> list[str]:
    """A budget counts all the text of a request, and a config or an installer can put any file into that."""
    expected = pack.setup.config.expect.agents.get(agent)
    if expected and expected.max_context:
        return WHOLE_PACK
    return part_inputs(pack, files)
