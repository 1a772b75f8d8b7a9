"""The text that OpenCode sends to the model, and what it fills in on the way."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from pytest_olympus.findings import Finding
from pytest_olympus.opencode.reader.model import OpenCodePack
from pytest_olympus.pack import codes
from pytest_olympus.pack.files import PackFile
from pytest_olympus.pack.references.model import Part, text_of
from pytest_olympus.pack.references.placeholders import unfilled_arguments

SHELL_PART = re.compile(r"!`([^`]+)`")
ARGUMENT = re.compile(r"\$(?:ARGUMENTS|[1-9]\d*)")

_BUILT_IN_SKILLS = ("opencode", "report", "browser")
_MAX_ARGUMENTS = 1000
_INPUT = r"(?i:arg(?:ument)?s?\d?|(?:user_?)?input|\d)"
_MEANT_AS_ARGUMENT = re.compile(
    rf"\{{\{{ ?{_INPUT} ?\}}\}}|\$?\{{(?!\d){_INPUT}\}}|\$(?i:arg(?:ument)?s?)\b|<(?i:arguments?)>"
)
_MISSPELT_ARGUMENTS = re.compile(r"\$\{ARGUMENTS\}|\$ARGUMENTS\[\d+\]")
_TEMPLATE_VARIABLE = re.compile(r"(?<![$=])\{\{ ?[A-Za-z_]+ ?\}\}")
_CONFIG_VARIABLE = re.compile(r"^[ \t]*+(\{(?:file|env):[^}\n]{1,256}\})[ \t\r]*$", re.MULTILINE)
# Within a sentence, `!git status` more likely tells the user what to type in shell mode.
_MEANT_AS_SHELL_PART = re.compile(
    r"(?:^[ \t*-]{0,20}|:[* ]{1,4})"
    r"`!((?:[a-z][\w-]* [\w\"'$./~-]|\.{0,2}/\w|(?:pwd|date|ls)\b)[^`\n]{0,500})`[ \t\r]*$",
    re.MULTILINE,
)
_AMOUNT = re.compile(r"\$[1-9](?:\d|[.,]\d|[kKMB]\b|/(?:mo|month|day|hour|year)\b| (?:per|a month|each|million)\b)")
_OWN_PARAMETERS = re.compile(r"\b(?:awk|perl)\b[^|]*'[^']*$|\blocal \w+=\"?$|\.replace(?:All)?\(/.*$|\w\(\) *\{[^}]*$")


def parts(model: OpenCodePack, files: dict[str, PackFile]) -> list[Part]:
    """`files` are the pack's, by name."""
    found = []
    for agent in model.agents.values():
        if agent.system:
            markdown = [name for name in agent.files if name.endswith(".md")]
            found.append(Part("agent", agent.id, files[(markdown or agent.files)[-1]], agent.system))
    for command in model.commands.values():
        found.append(Part("command", command.name, files[command.file], command.template))
    for skill in model.skills.values():
        found.append(Part("skill", skill.id, skill.source, text_of(skill.source)))
    for file in model.instructions:
        found.append(Part("instructions", file.name, file, text_of(file)))
    return found


def names(model: OpenCodePack) -> dict[tuple[str, str], tuple[str, ...]]:
    """A dropped agent counts, since that has a finding of its own."""
    found: dict[tuple[str, str], tuple[str, ...]] = {("skill", name): () for name in _BUILT_IN_SKILLS}
    for name, file in model.dropped.items():
        found["agent", name] = (file,)
    for agent in model.roster.values():
        found["agent", agent.id] = agent.files
    for skill in model.skills.values():
        found["skill", skill.id] = found["skill", skill.name] = (skill.file,)
    return found


def placeholder_findings(part: Part) -> Iterator[Finding]:
    if part.kind == "agent":
        yield from unfilled_arguments(part)
    if part.kind == "command":
        yield from _unfilled(part)
        yield from _eaten(part)
        yield from _accidental_shell(part)
        yield from _misspelt_shell(part)
    is_markdown = part.kind in ("agent", "command") and part.source.dest.endswith(".md")
    if is_markdown and (variable := _CONFIG_VARIABLE.search(part.text)):
        message = f"OpenCode fills in {variable[1]} only in its JSON config, so the model gets it as it is"
        yield part.warning(codes.PLACEHOLDER_UNFILLED, message, variable.start(1))


def _unfilled(part: Part) -> Iterator[Finding]:
    """Beside a real placeholder, a word in braces is more likely a blank for the model to fill."""
    match = _MISSPELT_ARGUMENTS.search(part.text)
    if not match and not ARGUMENT.search(part.text):
        match = _MEANT_AS_ARGUMENT.search(part.text) or _TEMPLATE_VARIABLE.search(part.text.partition("```")[0])
    if match:
        message = f"OpenCode does not fill in {match[0]}. Write $ARGUMENTS, or $1, $2 and so on"
        yield part.warning(codes.PLACEHOLDER_UNFILLED, message, match.start())


def _eaten(part: Part) -> Iterator[Finding]:
    """OpenCode replaces each $ and number in a command, also in code and in prices."""
    for match in islice(ARGUMENT.finditer(part.text), _MAX_ARGUMENTS):
        before, after = part.line_around(match.start())
        if match[0] != "$ARGUMENTS" and (_AMOUNT.match(after) or _OWN_PARAMETERS.search(before)):
            message = f"OpenCode replaces {match[0]} with an argument of the command, or with nothing. Reword it"
            yield part.warning(codes.TEXT_CHANGED, message, match.start())
            return


def _accidental_shell(part: Part) -> Iterator[Finding]:
    """Inline code that ends in ! opens a shell part, which runs up to the next backtick."""
    for match in SHELL_PART.finditer(part.text):
        before, _ = part.line_around(match.start())
        if before.count("`") % 2 and not before.endswith(" "):
            message = "OpenCode runs the text from this !` to the next backtick in a shell. Put a space after the !"
            yield part.warning(codes.TEXT_CHANGED, message, match.start())
            return


def _misspelt_shell(part: Part) -> Iterator[Finding]:
    if match := _MEANT_AS_SHELL_PART.search(part.text):
        message = f"OpenCode does not run this command, since its ! is inside the backticks. Write !`{match[1]}`"
        yield part.warning(codes.PLACEHOLDER_UNFILLED, message, match.start(1))
