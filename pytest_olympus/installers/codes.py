"""What the `installer`, `render` and `package` suites can find."""

from __future__ import annotations

from pytest_olympus.findings import Code


def _installer(name: str, cause: str, fix: str) -> Code:
    return Code(f"installer-{name}", "installer", cause, fix)


def _render(name: str, cause: str, fix: str) -> Code:
    return Code(f"render-{name}", "render", cause, fix)


PACKAGE_INCOMPLETE = Code(
    "package-incomplete",
    "package",
    "The pack works from the checkout, but `npm pack` fails or leaves out a file that it needs.",
    "Add the file to `files` in package.json, or take it out of .npmignore. If a build makes it, set `prepare`.",
)
FAILED = _installer(
    "failed",
    "A command of the installer failed or ran out of time where nothing stood in its way.",
    "Read its output. Give it the answers that it needs with `stdin`, `env` and `mocks`, or more time with `timeout`.",
)
INSTALLS_NOTHING = _installer(
    "installs-nothing",
    "The install command exits with 0, but leaves nothing in its scope that a runtime loads.",
    "If it asks a question, answer it with `stdin`. Else check where it writes, and `scope`.",
)
INCOMPLETE = _installer(
    "incomplete",
    "A part of the declared pack does not load after an install, or has lost something on the way.",
    "Install it where the runtime reads it, or `accept` the file if it is left out on purpose.",
)
SCRIPT_DAMAGED = _installer(
    "script-damaged",
    "An installed script has lost its run bit, or has other line ends than in the source.",
    "Copy its bytes and its mode. A download has no mode, so `chmod +x` it.",
)
MACHINE_PATH = _installer(
    "machine-path",
    "A project install wrote an absolute path of this machine into a file that Git does not ignore.",
    "Write a path relative to the project, or find the project's top when the command runs.",
)
BREAKS_CONFIG = _installer(
    "breaks-config",
    "After an install the user's config no longer loads, or a key is in the wrong table.",
    "Merge with a parser for the format, or refuse a config that the installer cannot edit safely.",
)
LOSES_COMMENTS = _installer(
    "loses-comments",
    "The installer kept the settings in the user's config, but not the comments.",
    "Edit the text in place, or use a parser that keeps comments.",
)
BREAKS_PACK = _installer(
    "breaks-pack",
    "The installed pack has a fault that the declared pack does not have.",
    "Check what the installer rewrites, and that it installs all that the pack's files refer to.",
)
OUTSIDE_SCOPE = _installer(
    "outside-scope",
    "The installer wrote outside its scope (the project, or for a global one the home), or tried to.",
    "Write only there, and take the home from `HOME`. Or correct `scope`, or name the place in `also_writes`.",
)
REFUSED_CALL = _installer(
    "refused-call",
    "A mock refused one of the installer's calls, so what it does with a real answer is untested.",
    "Script the call under `mocks`, or name the URL of the pack's own files under `downloads`.",
)
NOT_EXERCISED = _installer(
    "not-exercised",
    "A case was not tried: the installer would not update from a changed source, or it stops at a conflict and the "
    "pack has too many files to try each alone.",
    "For an update, name an earlier release in `upgrade_from`. Otherwise test the case yourself, and `accept` this.",
)
NOT_IDEMPOTENT = _installer(
    "not-idempotent",
    "A second install added or removed a path, or changed one of the pack's files.",
    "Write a file, and back it up, only when it differs.",
)
READ_ONLY_WRITES = _installer(
    "read-only-writes",
    "A dry run or a verify wrote something.",
    "Make folders, logs and manifests only when installing.",
)
VERIFY_BLIND = _installer(
    "verify-blind",
    "Verify exits with 0 although a file was edited or removed, or the installer's bookkeeping is gone.",
    "Compare every installed file, require the manifest, and answer with the exit code.",
)
LOSES_EDIT = _installer(
    "loses-edit",
    "A user's edit to an installed file is gone.",
    "Refuse, keep the edited file, or back it up somewhere that is not a cache or temp folder.",
)
LOSES_USER_FILE = _installer(
    "loses-user-file",
    "A file, setting, login, history or Git hook that the user had is gone, or is no longer where it is read.",
    "Replace and remove only what the installer itself wrote, and merge into shared files.",
)
REFUSES_USER_FILE = _installer(
    "refuses-user-file",
    "The installer refuses to run beside a user's own agent, config or instructions. Nothing is lost.",
    "Leave other agents alone and merge into shared files, so that more users can install the pack.",
)
DIRTY_WORKTREE = _installer(
    "dirty-worktree",
    "In a project with uncommitted work the installer refused, or changed that work, the index or a ref.",
    "Look only at the pack's own paths, and do not stash, stage or commit.",
)
FOLLOWS_SYMLINK = _installer(
    "follows-symlink",
    "A symlink in the project led the installer to write outside it.",
    "Resolve each destination and its folders, and refuse one that leaves the project.",
)
UNUSUAL_TARGET = _installer(
    "unusual-target",
    "The install does not work with spaces and accents in its paths, in a linked worktree, or where a variable moves "
    "the runtime's config folder.",
    "Quote every path. Ask Git for the top of the work tree, since in a linked one `.git` is a file. Take the config "
    "folder from the runtime's variable, where that is set.",
)
UPGRADE_DIFFERS = _installer(
    "upgrade-differs",
    "An upgrade leaves a different pack from a fresh install.",
    "Replace the earlier release's unchanged files, remove those that are retired, and keep backups from loading.",
)
UNINSTALL_INCOMPLETE = _installer(
    "uninstall-incomplete",
    "An unchanged part of the pack still loads after an uninstall.",
    "Remove every installed file that the user has not changed.",
)
REFUSAL_WRITES = _installer(
    "refusal-writes",
    "The installer refused, but had already changed something.",
    "Look for conflicts before the first write, or roll back.",
)
KILLED = _installer(
    "killed-loses-user-file",
    "An install that is killed midway loses something that the user wrote.",
    "Write the new content beside a file and rename it into place. After a crash, remove only what is the pack's.",
)

RENDER_FAILED = _render(
    "failed",
    "A render command failed, or `render.write` produced no output to judge.",
    "Read its output.",
)
RENDER_OUTSIDE = _render(
    "outside-source",
    "A render command tried to write outside the copy of the source in which it ran.",
    "Find each output from the working folder or the script's own place, never by an absolute path.",
)
RENDER_DRIFT = _render(
    "drift",
    "A generated file differs from what the renderer writes now.",
    "Render again and commit the result. Make changes in the sources, not in generated files.",
)
RENDER_MISSING = _render(
    "missing",
    "The renderer writes a file that the source does not have.",
    "Render again and commit the result.",
)
RENDER_STRAY = _render(
    "stray",
    "A file lies among the generated ones, but the renderer does not write it.",
    "Remove it if it is left over from an earlier render, or `accept` it if it is written by hand.",
)
RENDER_UNSTABLE = _render(
    "unstable",
    "Rendering twice gives different files.",
    "Leave times and random values out, and sort what comes from a set or a folder listing.",
)
RENDER_CHECK_BLIND = _render(
    "check-blind",
    "`render.check` exits with 0 although a generated file was edited or removed.",
    "Compare every output with what would be written, and answer with the exit code.",
)
RENDER_CHECK_WRITES = _render(
    "check-writes",
    "`render.check` repairs a generated file. It runs in the real source, where that would undo an edit.",
    "Compare in memory or in a temp folder, and leave writing to `render.write`.",
)
