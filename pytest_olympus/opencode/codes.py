"""What the `opencode` suite can find."""

from pytest_olympus.findings import Code

_SUITE = "opencode"

NOT_LOADED = Code(
    "opencode-not-loaded",
    _SUITE,
    "The pack declares an agent, a command, a skill, a plugin or an MCP server that real OpenCode did not load.",
    "Fix what the FAST profile says of the file. If it says nothing, see that the installer puts it in this scope.",
)
LOADED_OTHERWISE = Code(
    "opencode-loaded-otherwise",
    _SUITE,
    "What OpenCode loaded differs from what the files declare. The cause is this version, or a plugin.",
    "Use a version that reads the declaration, remove keys that it does not know, or mend the plugin.",
)
UNDECLARED = Code(
    "opencode-undeclared",
    _SUITE,
    "OpenCode lists an agent that no file declares. It comes from a plugin, or is built into this version.",
    "Nothing, if that is meant. Add the agent to `expect` to hold it to a mode, a model and its permissions.",
)
UNKNOWN_AGENT = Code(
    "opencode-unknown-agent",
    _SUITE,
    "A rule, a command or a setting names an agent that neither a file nor a plugin provides.",
    "Correct the name, or mend the plugin that should register the agent.",
)
NOT_IN_CATALOGUE = Code(
    "opencode-not-in-catalogue",
    _SUITE,
    "OpenCode's bundled catalogue lacks the model or the effort, so a run fails or silently uses another model.",
    "Name a model and an effort that the catalogue has, or declare them under `providers`.",
)
WRONG_ROUTE = Code(
    "opencode-wrong-route",
    _SUITE,
    "A request's agent, model or effort differs from what the pack declares.",
    "Look for a plugin that changes it. OpenCode 2.1.2 ignores a primary agent's model: use a later version.",
)
NOT_SENT = Code(
    "opencode-not-sent",
    _SUITE,
    "A prompt, a command's text, a skill, an instruction file or an MCP server's tools did not reach the model.",
    "See that it is installed where OpenCode reads it, and that some agent is allowed to use it.",
)
SHELL_PART_FAILED = Code(
    "opencode-shell-part-failed",
    _SUITE,
    "A command's !`...` part fails, and OpenCode gives the model the error text in place of the output.",
    "Correct the line. A script needs its run bit or an interpreter, and a path starts at the user's project.",
)
DELEGATION = Code(
    "opencode-delegation",
    _SUITE,
    "An allowed delegation failed, or a denied one went through.",
    "Read the runtime's reason. For a subagent that delegates, raise `experimental.subagent_depth`.",
)
DECISION = Code(
    "opencode-decision",
    _SUITE,
    "OpenCode's decision on a permission differs from what the pack's rules say.",
    "Look for a plugin that changes permissions, or a key that makes this version drop the rules.",
)
NOT_ENFORCED = Code(
    "opencode-not-enforced",
    _SUITE,
    "A file was edited although that was denied or not yet approved, or an approved edit was not made.",
    "Look for a plugin that changes permissions, or a key that makes this version drop the rules.",
)
SESSION_BROKEN = Code(
    "opencode-session-broken",
    _SUITE,
    "A step of an ordinary session works without the pack, and fails with it. Usually a plugin has crashed.",
    "Correct what the message names. A tool hook finds the call's arguments in `input`.",
)
HOOK_NEVER_FIRES = Code(
    "opencode-hook-never-fires",
    _SUITE,
    "A plugin's hook waits for an event or a tool that OpenCode 2 knows by another name, so it does nothing.",
    "Use the name that the message gives. To prove that a guard works, write an entry of `expect.actions`.",
)
EXPECTATION = Code(
    "opencode-expectation-false",
    _SUITE,
    "Something under `expect` in olympus.yaml is not true of what real OpenCode loaded.",
    "Change the pack, or the expectation if that is what is wrong.",
)
NOT_EXERCISED = Code(
    "opencode-not-exercised",
    _SUITE,
    "This part was not tried: it needs the network and `external` is `skip`, or it is a hook that did not fire.",
    "Set `external: run` in olympus.yaml. For a hook, write a test with `opencode_runtime` that makes it fire.",
)
