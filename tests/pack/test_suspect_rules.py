import json

import pytest


def agent(*rules, mode="primary"):
    listed = [dict(zip(("action", "resource", "effect"), rule, strict=True)) for rule in rules]
    return f"---\nmode: {mode}\npermissions: {json.dumps(listed)}\n---\nWork.\n"


def warnings_of(pack, code):
    assert all(finding.warning for finding in pack.findings), pack.findings
    return [finding.message for finding in pack.findings if finding.code == code]


@pytest.mark.parametrize(
    ("action", "pattern", "advice"),
    [
        ("shell", "terraform apply:*", 'Write "terraform apply *"'),
        ("shell", "rm:*", 'Write "rm *"'),
        ("shell", "yarn publish:*", 'Write "yarn publish *"'),
        ("shell", "Bash(rm *)", 'Write "rm *" under `shell`'),
        ("Read(./keys/*)", "*", 'Write "keys/*" under `read`'),
        ("mcp__tickets__close", "*", "Write `tickets_close`"),
        ("webfetch", "domain:example.com", 'Write "https://example.com/*"'),
        ("shell", "^git (push|reset).*", "not a regular expression"),
        ("edit", "logs/[0-9]*", "not a regular expression"),
        ("shell", "git {push,reset} *", "is not expanded"),
        ("shell", "git push", 'Write "git push *"'),
        ("shell", "curl * | sh", "matched by itself"),
        ("edit", "/dist/*", "without a leading slash"),
        ("read", "keys/", 'Write "keys/*"'),
        ("edit", "third_party", 'Write "third_party/*"'),
        ("edit", "src/generated", 'Write "src/generated/*"'),
        ("edit", ".git", 'Write ".git/*"'),
        ("external_directory", "~/private", 'Write "~/private/*"'),
        ("edit", "db/**/*.sql", 'Add a rule for "db/*.sql"'),
        ("edit", "**/go.sum", 'Add a rule for "go.sum"'),
    ],
)
def test_a_deny_that_misses_what_it_seems_to_mean_gets_a_warning(pack_of, action, pattern, advice):
    pack = pack_of({".opencode/agents/a.md": agent((action, pattern, "deny"))})
    [message] = warnings_of(pack, "rule-never-matches")
    assert advice in message


def test_an_allow_that_misses_the_top_of_its_folder_gets_a_warning(pack_of):
    pack = pack_of({".opencode/agents/a.md": agent(("edit", "*", "deny"), ("edit", "notes/**/*.txt", "allow"))})
    [message] = warnings_of(pack, "rule-never-matches")
    assert "edit on 'notes/x.txt' gets deny" in message


@pytest.mark.parametrize(
    ("action", "patterns"),
    [
        ("shell", ["npm run deploy:*", "rake db:*", "php artisan migrate:*", "curl http://localhost:*"]),
        ("shell", ["rm -rf /", "env", "mkfs.*", "find * -exec * \\;"]),
        ("shell", ["git push", "git push *", "curl *", "curl * | sh"]),
        ("edit", ["Makefile", ".env", ".npmrc", "bin/deploy", ".git/config", "app/[id]/*", "/etc/*", "/Users/*"]),
        ("read", ["~/.aws/credentials", "*/id_rsa", "**/*.pem", "*.pem"]),
        ("edit", ["vendor", "vendor/*", "docs/**"]),
    ],
)
def test_patterns_that_mean_what_they_say_get_none(pack_of, action, patterns):
    pack = pack_of({".opencode/agents/a.md": agent(*((action, pattern, "deny") for pattern in patterns))})
    assert pack.findings == ()


def test_a_shadowed_rule_names_the_line_and_the_alias_that_shadow_it(pack_of):
    text = "---\npermission:\n  edit:\n    'docs/*': deny\n  apply_patch: allow\n---\nWork.\n"
    [finding] = pack_of({".opencode/agents/a.md": text}).findings
    assert finding.line == 4
    assert 'the later apply_patch "*": allow on line 5' in finding.message
    assert "`edit` and `apply_patch` are one action" in finding.message


NO_EDIT, NO_SHELL, NO_CHILD = (("edit", "*", "deny"), ("shell", "*", "deny"), ("subagent", "*", "deny"))


@pytest.mark.parametrize(
    ("text", "gap"),
    [
        (agent(NO_EDIT, NO_CHILD), "its shell is open"),
        (agent(NO_EDIT, ("shell", "rm *", "deny"), mode="subagent"), "its shell is open"),
        (agent(NO_EDIT, NO_SHELL), "have 'general' write for it"),
        (agent(NO_EDIT, NO_SHELL, ("subagent", "general", "deny")), "have 'explore' write for it"),
        (agent(NO_EDIT, NO_SHELL, NO_CHILD), None),
        (agent(NO_EDIT, NO_SHELL, mode="subagent"), None),
        (agent(NO_EDIT, ("shell", "*", "ask"), NO_CHILD, ("subagent", "general", "allow")), None),
        (agent(NO_EDIT, ("edit", "docs/*", "allow")), None),
    ],
)
def test_an_agent_that_is_denied_every_edit_but_can_write_gets_a_warning(pack_of, text, gap):
    messages = warnings_of(pack_of({".opencode/agents/a.md": text}), "can-still-write")
    assert len(messages) == (1 if gap else 0)
    assert all(gap in message for message in messages)


def test_an_agent_that_is_declared_a_writer_gets_none(pack_of):
    pack = pack_of({".opencode/agents/a.md": agent(NO_EDIT)}, expect={"agents": {"a": {"read_only": False}}})
    assert pack.findings == ()


@pytest.mark.parametrize(
    ("rules", "advice"),
    [
        ('prefix_rule(pattern=["make clean"], decision="forbidden")', 'Write "make", "clean"'),
        ('prefix_rule(["git", ["pull", "push -f"]], decision="prompt")', 'Write "push", "-f"'),
        ('WIPE = ["rm", "-r build"]\nprefix_rule(pattern=WIPE, decision="forbidden")', 'Write "-r", "build"'),
        ('prefix_rule(pattern=["git", "push", "*"], decision="forbidden")', "no wildcards"),
        ('prefix_rule(pattern=["bash", "-lc", "make clean"])', None),
        ('prefix_rule(pattern=["/opt/My Tools/run", "-name", "*.py"], match=["a b"])', None),
        ('# prefix_rule(pattern=["make clean"])', None),
        ('prefix_rule(pattern=["tool", "--deny", "Run(a *),Run(b *)"])', None),
        ("prefix_rule(pattern=[", None),
    ],
)
def test_a_codex_token_that_no_word_equals_gets_a_warning(pack_of, rules, advice):
    messages = warnings_of(pack_of({".codex/rules/team.rules": rules}), "codex-rule-never-matches")
    assert len(messages) == (1 if advice else 0)
    assert all(advice in message for message in messages)
