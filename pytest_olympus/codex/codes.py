"""What the `codex` suite can find on the real runtime."""

from __future__ import annotations

from pytest_olympus.findings import Code

CONFIG_INVALID = Code(
    "codex-config-invalid",
    "codex",
    "The installed Codex refuses the config, or refuses or ignores one of its keys.",
    "Correct or remove the key. `codex app-server --strict-config` shows the same message.",
)
PLUGIN_NOT_INSTALLED = Code(
    "codex-plugin-not-installed",
    "codex",
    "Codex does not install this plugin from its marketplace, or the plugin lacks a part that its manifest names.",
    "Correct what Codex's message names. Each path in marketplace.json and plugin.json must start with ./.",
)
PLUGIN_PART_LOST = Code(
    "codex-plugin-part-lost",
    "codex",
    "The plugin installs, but without this part: Codex copies no links, and drops default prompts past its limits.",
    "Ship the file itself in place of a link. Give at most three default prompts, of up to 128 characters.",
)
ROLE_NOT_LOADED = Code(
    "codex-role-not-loaded",
    "codex",
    "The installed Codex does not offer this role to the model.",
    "Correct what Codex's message names, or have the installer install the role.",
)
ROLE_NOT_SPAWNED = Code(
    "codex-role-not-spawned",
    "codex",
    "Codex refused to start a child with this role.",
    "Correct what Codex's message names. The usual cause is an effort that the role's model lacks.",
)
ROUTE_DIFFERS = Code(
    "codex-route-differs",
    "codex",
    "The model, effort or prompt that Codex used differs from the declared one.",
    "Find the setting that wins over the declaration, or use a Codex that has the model.",
)
NOT_IN_CATALOGUE = Code(
    "codex-not-in-catalogue",
    "codex",
    "The installed Codex's catalogue lacks this model, or this effort for it. Codex does not say so by itself.",
    "Take both from `codex debug models --bundled`, or upgrade Codex.",
)
SANDBOX_NOT_ENFORCED = Code(
    "codex-sandbox-not-enforced",
    "codex",
    "A write did not obey the declared sandbox. A role always runs in its parent's sandbox.",
    "Set the sandbox for the whole session in config.toml, or remove the key and do not rely on it.",
)
ROLE_SETTING_IGNORED = Code(
    "codex-role-setting-ignored",
    "codex",
    "The child ran with its parent's setting, and not with the one in its role.",
    "Set it for the whole session in config.toml, or remove it.",
)
CAP_DIFFERS = Code(
    "codex-cap-differs",
    "codex",
    "Codex allows more or fewer children at once than the config declares.",
    "Keep one cap. The one under `features.multi_agent_v2` counts the root too, and beats the one under `agents`.",
)
DEPTH_NOT_ENFORCED = Code(
    "codex-depth-not-enforced",
    "codex",
    "Codex spawned a child where the config forbids one. Current models ignore `max_depth` and `features.multi_agent`.",
    "Remove the key and do not rely on it. Only `agents.enabled = false` stops spawning.",
)
INSTRUCTIONS_NOT_SENT = Code(
    "codex-instructions-not-sent",
    "codex",
    "An instruction file did not reach the model whole, or another file won.",
    "Keep one instruction file a folder, within `project_doc_max_bytes`.",
)
HOOK_UNTRUSTED = Code(
    "codex-hook-untrusted",
    "codex",
    "No check reports this any more: every hook is untrusted until its user has reviewed it.",
    "Remove the `accept` entry that names it.",
)
HOOK_NOT_LOADED = Code(
    "codex-hook-not-loaded",
    "codex",
    "The installed Codex does not list this hook.",
    "Correct what Codex's message names, or use an event and a handler that this version has.",
)
HOOK_CANNOT_RUN = Code(
    "codex-hook-cannot-run",
    "codex",
    "The script that this hook's command starts is missing after the install, or cannot be executed.",
    "Ship the script and commit it as executable, or correct the path. Hooks run in the project, and not in .codex.",
)
HOOK_FAILED = Code(
    "codex-hook-failed",
    "codex",
    "The hook failed in an ordinary session. With exit code 2 it blocks harmless work; otherwise it blocks nothing.",
    "Correct what the message names. A guard refuses with exit code 2 and a reason, and otherwise exits with 0.",
)
HOOK_DOES_NOTHING = Code(
    "codex-hook-does-nothing",
    "codex",
    "The hook exits with 0 but does nothing: its script is started through a link, or needs a Claude Code variable.",
    "Resolve the link, in the hook's command or where the script tests whether it is the main program. Take the "
    "project from `cwd` in the hook's input.",
)
SESSION_BROKEN = Code(
    "codex-session-broken",
    "codex",
    "A step of an ordinary session works in Codex without the pack, and fails with it.",
    "Correct what the message names. A Stop hook must let the turn end once `stop_hook_active` is true.",
)
RULES_NOT_LOADED = Code(
    "codex-rules-not-loaded",
    "codex",
    "The installed Codex does not load this rules file. After a fault in one, no rule applies and `codex exec` stops.",
    "Correct what the message names. `codex execpolicy check --rules FILE true` shows a fault in what the file says.",
)
SKILL_NOT_SENT = Code(
    "codex-skill-not-sent",
    "codex",
    "Codex does not list the skill, or its text does not reach the model when it is invoked.",
    "Correct what Codex's message names, or have the installer install the skill.",
)
MCP_FAILED = Code(
    "codex-mcp-failed",
    "codex",
    "An MCP server did not start, or its tools did not reach the model.",
    "Run its command in a fresh project. A relative path is taken from the project's top.",
)
NOT_INSTALLED = Code(
    "codex-not-installed",
    "codex",
    "The source declares this, but the installer did not put it where Codex reads it, so nothing was tried.",
    "Have the installer install it, or remove it from the source.",
)
EXPECTATION = Code(
    "codex-expectation-false",
    "codex",
    "Something under `expect` in olympus.yaml did not hold when it was played on real Codex.",
    "Change the pack's hooks, rules or sandbox, or the expectation if that is what is wrong.",
)
NOT_EXERCISED = Code(
    "codex-not-exercised",
    "codex",
    "This part was not tried: it needs the network and `external` is `skip`, or it is a hook that did not fire.",
    "Set `external: run` in olympus.yaml. Check a hook's matcher, or fire it from a test of your own.",
)
