"""`pytest-olympus init [--try] [--live] [--ci] [--accept-findings]`"""

from __future__ import annotations

import argparse
import os
import shlex
from collections import Counter
from pathlib import Path

from pytest_olympus.adoption import workflow
from pytest_olympus.adoption.baseline import accept_entries
from pytest_olympus.adoption.draft import accept_section, contents, draft, flow, placement
from pytest_olympus.adoption.proposal import Proposal, propose
from pytest_olympus.adoption.requirement import own_requirement
from pytest_olympus.cli.output import show
from pytest_olympus.errors import InputError
from pytest_olympus.evidence.views.wording import cut
from pytest_olympus.pack.config.load import FILE_NAME, find_setup
from pytest_olympus.pack.config.setup import relative_name
from pytest_olympus.pack.model import Pack
from pytest_olympus.pack.reader import read_unbuilt
from pytest_olympus.phrases import count, first_few
from pytest_olympus.sandbox.git import repository_of

_OTHERS_SHOWN = 5
_LONGEST_PLACEMENT = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--source", type=Path, metavar="DIR", help="the pack's checkout (default: the current folder)")
    parser.add_argument(
        "--try",
        dest="tries",
        action="store_true",
        help="run the likely installer, confined, and note what it does",
    )
    parser.add_argument("--accept-findings", action="store_true", help="accept today's findings, so only new ones fail")
    parser.add_argument("--live", action="store_true", help="also draft cases for a real model, in evals/")
    parser.add_argument("--ci", action="store_true", help=f"also write {workflow.FILE_NAME}")
    parser.add_argument("--requirement", metavar="URL", help="from where that workflow installs pytest-olympus")


def run(args: argparse.Namespace) -> int:
    if args.requirement and not args.ci:
        raise InputError("--requirement is for the workflow; give --ci too")
    source = (args.source or Path()).resolve()
    setup = find_setup(Path.cwd(), source)
    setup.learn_secrets()
    if setup.file and (args.tries or not (args.ci or args.accept_findings or args.live)):
        raise InputError("it exists, and is left as it is", _shown(setup.file))
    files: dict[Path, str] = {}
    if setup.file:
        pack = read_unbuilt(setup)
        said = [f"{_shown(setup.file)} exists, and is left as it is."]
        if args.accept_findings:
            said += _to_paste(pack).split("\n")
    else:
        proposal = propose(source, tries=args.tries, say=lambda line: show([line]))
        pack = proposal.pack
        entries = accept_entries(pack) if args.accept_findings else []
        files[source / FILE_NAME] = draft(proposal, entries)
        said = [*_findings(proposal), *_about_installer(proposal, tried=args.tries)]
        if args.accept_findings:
            said.append(f"Accepted {len(entries)} finding(s), by code and file.")
    if args.live:
        said += _add_live_cases(files, pack, source)
    if args.ci:
        said += _add_workflow(files, pack, source, args.requirement or own_requirement())
    # olympus.yaml goes last, so that after a failure the same command can be given again.
    for path, text in reversed(files.items()):
        _create(path, text)
        said.append(f"Wrote {_shown(path)}")
    option = f" {shlex.quote(f'--olympus-source={args.source}')}" if args.source else ""
    profile = "FULL" if args.tries and pack.setup.config.installer else "FAST"
    show([*said, f"Next: pytest --olympus-profile={profile}{option}"])
    return 0


def _to_paste(pack: Pack) -> str:
    if not (entries := accept_entries(pack)):
        return "No finding is left to accept."
    section = accept_section(entries)
    if pack.setup.config.accept:  # a second key would be refused
        return "Add this under its `accept`:\n" + section.partition("\naccept:")[2] + "\n"
    return f"Add this to it:\n\n{section}\n"


def _findings(proposal: Proposal) -> list[str]:
    pack, config = proposal.pack, proposal.pack.setup.config
    lines = [f"Found {contents(pack)}{_where(pack)}."]
    if config.layout == "installed":
        lines = ["The pack is what its installer leaves, so it has {layout: installed}."]
    lines += [f"Left out: {contents(other)}{_where(other)}." for other in proposal.others[:_OTHERS_SHOWN]]
    lines += proposal.omissions
    lines += [f"Set `runtimes`. {each.why}" for each in proposal.meant_for.values() if each.is_sure]
    if config.prepare:
        lines.append(f"FULL and RUNTIME will prepare a copy of the checkout, with {flow(config.prepare)}.")
    if proposal.guesses:
        lines.append(f"Guessed, and written as comments for you to check: {', '.join(proposal.guesses)}.")
    if "installer" in proposal.guesses and not proposal.trial:
        lines.append("To have the installer tried instead, remove olympus.yaml and run `init --try`.")
    return lines


def _about_installer(proposal: Proposal, *, tried: bool) -> list[str]:
    trial = proposal.trial
    if trial is None and tried:
        return ["Found no installer to try. If a build makes it, set `prepare` and `installer` yourself."]
    if trial is None:
        return []
    if not trial.parts:
        return [f"No way of calling the installer installed a pack. `{trial.command}` {trial.failure}"]
    kinds = Counter(key.kind for key, part in trial.parts.items() if not part.shared)
    installed = ", ".join(count(number, kind) for kind, number in kinds.items()) or "settings"
    lines = [f"`{trial.command}` installed {installed}, in the {trial.entry.scope} scope."]
    if trial.entry.also_writes:
        written = first_few(trial.entry.also_writes, 8)
        lines.append(f"It also wrote {written}. If it should not, take that out of `also_writes`.")
    if trial.entry.leaves_out:
        lines.append("It leaves out the plugin, which the README has users add. If it should not, remove `leaves_out`.")
    return lines


def _where(pack: Pack) -> str:
    keys = placement(pack)
    return f" with {cut(flow(keys), _LONGEST_PLACEMENT)}" if keys else " in place"


def _add_live_cases(files: dict[Path, str], pack: Pack, source: Path) -> list[str]:
    from pytest_olympus.live import drafts

    cases, folder = drafts.draft_cases(pack), pack.setup.base / drafts.FOLDER
    if not cases:
        return ["No case was drafted: the pack has no subagent or skill with a description."]
    if folder.is_symlink():
        raise InputError("it is a symlink, and is not followed", _shown(folder))
    said = ["The drafted prompts only repeat descriptions. Rewrite them before you pay for a run."]
    for name, text in cases.items():
        if os.path.lexists(folder / name):
            said.append(f"{_shown(folder / name)} exists, and is left as it is.")
        else:
            files[folder / name] = text
    if source / FILE_NAME in files:
        files[source / FILE_NAME] += f"\n{drafts.SETTINGS}"
    elif pack.setup.config.live is None:
        said += [f"Add this to {FILE_NAME}:", *drafts.SETTINGS.splitlines()]
    return said


def _add_workflow(files: dict[Path, str], pack: Pack, source: Path, requirement: str | None) -> list[str]:
    top = repository_of(source) or source
    path = top / workflow.FILE_NAME
    if os.path.lexists(path):
        return [f"{_shown(path)} exists, and is left as it is."]
    if not path.resolve().is_relative_to(top):
        raise InputError("a symlink leads out of the repository, and is not followed", _shown(path))
    files[path] = workflow.workflow(pack, relative_name(source, top), requirement)
    if not requirement:
        return ["The workflow fails until its OLYMPUS_REQUIREMENT is set to a URL of pytest-olympus."]
    return []


def _create(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", _shown(path)) from None


def _shown(path: Path) -> str:
    return relative_name(path, Path.cwd())
