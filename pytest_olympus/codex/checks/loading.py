"""Asks Codex what it loaded of a pack's config and roles, and whether it has what we and the pack rely on."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from pytest_olympus.codex import codes
from pytest_olympus.codex.checks.context import CodexContext
from pytest_olympus.codex.driver import events
from pytest_olympus.codex.driver.dialect import offered
from pytest_olympus.codex.driver.runtime import CodexRuntime
from pytest_olympus.codex.driver.service import ConfigRefused
from pytest_olympus.codex.reader import subjects
from pytest_olympus.codex.reader.model import CodexPack
from pytest_olympus.errors import HarnessError, NotRun
from pytest_olympus.findings import Finding, Place
from pytest_olympus.formats.documents import did_you_mean
from pytest_olympus.runtimes.request import Request, strings_in
from pytest_olympus.runtimes.steps import say
from pytest_olympus.sandbox.processes import process

METHODS = {
    "ClientRequest": (
        *("initialize", "model/list", "hooks/list", "skills/list", "mcpServerStatus/list", "command/exec"),
        *("thread/start", "thread/resume", "thread/archive", "thread/settings/update", "turn/start"),
    ),
    "ServerRequest": (events.COMMAND_ASK, events.EDIT_ASK, events.QUESTION),
    "ServerNotification": (
        "turn/started",
        "turn/completed",
        "item/started",
        "item/completed",
        "configWarning",
        "hook/completed",
    ),
}
LISTS_ROLES = ("agents.enabled", "features.multi_agent_v2.enabled", "features.multi_agent_v2.non_code_mode_only")
"""The switches for the second protocol, which alone always puts the list of roles in a request."""

_DROPPED = "Ignoring malformed agent role definition: "
_IGNORED = "Ignored unsupported project-local config keys"
_FILE = re.compile(r"((?:[A-Z]:|(?<!\S))[/\\][^\n]*?\.(?:toml|rules))(?::(\d+))?")
_LISTED = re.compile(r"^([^\n]+): \{\n(.*?)\n\}$(?=\n[^\n]+: \{$|\Z)", re.MULTILINE | re.DOTALL)


def confirm_methods(context: CodexContext) -> None:
    """Raise `HarnessError` unless the app server's own schema has each method that the checks rely on."""
    service = context.service
    with tempfile.TemporaryDirectory(dir=service.home.temp) as folder:
        argv = [service.program, "app-server", "generate-json-schema", "--experimental", "--out", folder]
        result = process.run(argv, cwd=service.home.temp, env=service.home.env)
        schemas = {path.stem: path.read_text("utf-8") for path in Path(folder).glob("*.json") if path.stem in METHODS}
    if result.exit:
        raise HarnessError(f"{context.release} gave no schema: {result.describe()}")
    missing = []
    for kind, names in METHODS.items():
        missing += [name for name in names if f'"{name}"' not in schemas.get(kind, "")]
    if missing:
        raise HarnessError(f"The app server of {context.release} lacks {', '.join(missing)}.")


def judge_config(context: CodexContext) -> Iterator[Finding]:
    problems = []
    try:
        context.runtime.session()
    except ConfigRefused as refusal:
        problems.append(f"Codex does not start: {refusal.problem}")
    if complaint := context.service.strict_complaint:
        problems.append(f"`--strict-config` fails: {complaint}")
    problems += dict.fromkeys(each for each in context.service.events.warnings if each.startswith(_IGNORED))
    for problem in problems:
        file, line = place_in(problem, context)
        last = (context.declared.config.documents or context.installed.config.documents)[-1:]
        yield codes.CONFIG_INVALID.error(
            context.shortened(problem), file or next((d.file.name for d in last), None), line
        )
    yield from skipped_parts(context, context.installed)


def skipped_parts(context: CodexContext, codex: CodexPack) -> Iterator[Finding]:
    if context.service.external != "skip":
        return
    for keys in subjects.external_parts(codex):
        message = f"`{'.'.join(keys)}` needs the network, and was not exercised"
        yield codes.NOT_EXERCISED.warning(message, *context.setting_place(*keys))


def listed_roles(runtime: CodexRuntime) -> dict[str, str]:
    """The roles that Codex offers to the model, the built-in ones among them, each with what it says of it."""
    run = runtime.start(say("Done."), config=dict.fromkeys(LISTS_ROLES, True))
    run.join()
    return roles_in(next(request for request in runtime.model.requests if request.session == run.session))


def roles_in(request: Request) -> dict[str, str]:
    tools = [tool for name, tool in offered(request.body) if name.endswith("spawn_agent")]
    roles: dict[str, str] = {}
    for text in strings_in(tools):
        roles.update(_LISTED.findall(text))
    # Codex lists its built-in roles with the pack's, so a list that we can read is never empty.
    if not roles and any("agent_type" in tool.get("parameters", {}).get("properties", ()) for tool in tools):
        raise HarnessError("Cannot read the list of roles that Codex offers to the model.")
    return roles


def judge_roles(
    context: CodexContext, listed: Container[str], warnings: Iterable[str] | None = None
) -> Iterator[Finding]:
    """`warnings` are Codex's, if another process than the app server gave the list."""
    explained = set()
    for warning in dict.fromkeys(context.service.events.warnings if warnings is None else warnings):
        # Codex reports two names for one cap as a role's fault. That is the config's.
        if warning.startswith(_DROPPED) and "duplicate field" not in warning:
            file, line = place_in(warning, context)
            explained.add(file)
            problem = context.shortened(warning.removeprefix(_DROPPED))
            yield codes.ROLE_NOT_LOADED.error(f"{context.release} drops a role: {problem}", file, line)
    for name, role in {**context.installed.roles, **context.declared.roles}.items():
        if name not in listed and role.file not in explained:
            cause = "is not offered to the model" if name in context.installed.roles else "was not installed"
            yield codes.ROLE_NOT_LOADED.error(f"the role {name!r} {cause}", role.file)


def judge_catalogue(context: CodexContext) -> Iterator[Finding]:
    if not subjects.has_catalogue(context.installed):
        raise NotRun("the installer chose another provider, whose models no catalogue confirms")
    yield from judge_models(context, context.session().settings.model)


def judge_models(context: CodexContext, root: str) -> Iterator[Finding]:
    """Each declared model, and each effort on the model that it will run with. `root` is the root's model."""
    config = context.installed.config
    for keys in subjects.MODEL_KEYS:
        yield from _model(context, config.get(*keys), context.setting_place(*keys))
    for keys in subjects.EFFORT_KEYS:
        yield from _effort(context, root, config.get(*keys), context.setting_place(*keys))
    inherited = config.get("agents", "default_subagent_model") or root
    for name, role in context.installed.roles.items():
        yield from _model(context, role.model, context.role_place(name, "model"))
        yield from _effort(
            context, role.model or inherited, role.effort, context.role_place(name, "model_reasoning_effort")
        )


def _model(context: CodexContext, model: str | None, place: Place) -> Iterator[Finding]:
    catalogue = context.service.catalogue
    if model is not None and model not in catalogue:
        hint = did_you_mean(str(model), catalogue)
        yield codes.NOT_IN_CATALOGUE.error(f"the catalogue of {context.release} has no model {model!r}.{hint}", *place)


def _effort(context: CodexContext, model: str, effort: str | None, place: Place) -> Iterator[Finding]:
    known = context.service.catalogue.get(model)
    if known and effort is not None and effort not in known.efforts:
        message = f"in {context.release}, {model} has no effort {effort!r}. It has {', '.join(known.efforts)}"
        yield codes.NOT_IN_CATALOGUE.error(message, *place)


def place_in(words: str, context: CodexContext) -> Place:
    """The file and line that a message of Codex's names."""
    if not (found := _FILE.search(words)):
        return None, None
    line = found[2] or next(iter(re.findall(r"at line (\d+)", words)), None)
    return context.name_of(found[1]), int(line) if line else None
