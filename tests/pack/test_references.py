SKILL = "---\ndescription: Sorts\n---\nSort.\n"


def test_the_pack_keeps_what_each_part_refers_to(pack_of):
    pack = pack_of(
        {
            ".opencode/commands/go.md": "---\r\ndescription: G\r\n---\r\nUse the `sort` skill on @.opencode/n/a.md.\r\n"
            "Delegate to @worker.\r\nThen read .opencode/n/b.md\r\n",
            ".opencode/n/a.md": "A.",
            ".opencode/skills/sort/SKILL.md": SKILL,
            ".opencode/agents/worker.md": "---\nmode: subagent\n---\nWork.\n",
        }
    )

    assert sorted(pack.references[".opencode/commands/go.md"]) == [
        ("agent", "worker", (".opencode/agents/worker.md",)),
        ("file", ".opencode/n/a.md", (".opencode/n/a.md",)),
        ("file", ".opencode/n/b.md", ()),
        ("skill", "sort", (".opencode/skills/sort/SKILL.md",)),
    ]
    assert [finding.place for finding in pack.findings] == [".opencode/commands/go.md:6"]


def test_a_skills_policy_is_read_as_yaml(pack_of):
    policies = {"a": "policy: {allow_implicit_invocation: False}", "b": "note: 'allow_implicit_invocation: false'"}
    files = {}
    for name, policy in policies.items():
        files |= {f".codex/skills/{name}/SKILL.md": SKILL, f".codex/skills/{name}/agents/openai.yaml": policy}

    pack = pack_of(files)

    assert {skill.id: skill.offered for skill in pack.codex_skills} == {"a": False, "b": True}
    assert pack.findings == ()


def test_a_doc_tag_or_a_decorator_is_not_a_missing_agent(pack_of):
    prompt = "Use @param and @returns.\nApply `@layer` last.\nUse @worker.\nAsk @gone.\nUse the @lost subagent.\n"
    agent = "---\nmode: all\n---\n"

    pack = pack_of({".opencode/agents/lead.md": agent + prompt, ".opencode/agents/worker.md": f"{agent}Work.\n"})

    assert [reference.name for reference in pack.references[".opencode/agents/lead.md"]] == ["worker", "gone", "lost"]
    assert [finding.line for finding in pack.findings if finding.code == "text-reference-missing"] == [7, 8]
