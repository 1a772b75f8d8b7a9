sound-skill-for-both:
  files: {.agents/skills/tidy/SKILL.md: &sound "---\nname: tidy\ndescription: Tidies: all of it\n---\nTidy.\n"}
skill-with-its-material:
  files:
    .opencode/skills/tidy/SKILL.md: *sound
    .opencode/skills/tidy/references/more.md: "More.\n"
    .opencode/skills/tidy/templates/new/SKILL.md: "---\nname: [\n"
name-differs-from-the-folder:
  files: {.opencode/skills/neat/SKILL.md: *sound}
  warns: [skill-name]
no-description-in-opencode:
  files: {.opencode/skills/tidy/SKILL.md: "---\nname: tidy\n---\nTidy.\n"}
  fails: [skill-not-offered]
no-description-and-not-meant-for-the-model:
  files: {.opencode/skills/tidy/SKILL.md: "---\ndisable-model-invocation: true\n---\nTidy.\n"}
no-description-in-codex:
  files: {.codex/skills/tidy/SKILL.md: "---\nname: tidy\n---\nTidy.\n"}
  fails: [skill-dropped]
empty-line-first-in-both:
  files: {.agents/skills/tidy/SKILL.md: "\n---\ndescription: Tidies\n---\nTidy.\n"}
  fails: [frontmatter-unread, skill-dropped]
byte-order-mark-in-opencode:
  files: {.opencode/skills/tidy/SKILL.md: {text: *sound, encoding: utf-8-sig}}
byte-order-mark-in-codex:
  files: {.codex/skills/tidy/SKILL.md: {text: *sound, encoding: utf-8-sig}}
  fails: [skill-dropped]
  says: byte order mark
two-hints-in-opencode:
  files: {.opencode/skills/tidy/SKILL.md: &hints "---\ndescription: Tidies\nargument-hint: [a] [b]\n---\nTidy.\n"}
  fails: [skill-dropped:3]
two-hints-in-codex:
  files: {.codex/skills/tidy/SKILL.md: *hints}
shared-skill-in-a-pack-for-codex-alone:
  files: {.agents/skills/tidy/SKILL.md: *hints, .codex/config.toml: "model = \"gpt-6-luna\"\n"}
long-name-in-codex:
  files:
    .codex/skills/tidy/SKILL.md: "---\nname: a-name-that-goes-on-and-on-and-on-and-on-and-on-past-what-codex-takes\ndescription: d\n---\n"
  fails: [skill-dropped]
metadata-as-text-in-codex:
  files: {.codex/skills/tidy/SKILL.md: "---\ndescription: Tidies\nmetadata: none\n---\n"}
  fails: [skill-dropped:3]
description-twice-in-codex:
  files: {.codex/skills/tidy/SKILL.md: "---\ndescription: a\ndescription: b\n---\n"}
  fails: [skill-dropped:3]
lower-case-file-name:
  files: {.opencode/skills/tidy/skill.md: *sound}
  fails: [skill-dropped]
hidden-folder:
  files: {.opencode/skills/.team/tidy/SKILL.md: *sound}
  fails: [skill-dropped]
six-folders-deep:
  files: {.agents/skills/1/2/3/4/5/tidy/SKILL.md: *sound}
seven-folders-deep:
  files: {.agents/skills/1/2/3/4/5/6/tidy/SKILL.md: *sound}
  fails: [skill-dropped, skill-dropped]
skill-inside-a-skill:
  files: {.opencode/skills/tidy/SKILL.md: *sound, .opencode/skills/tidy/more/SKILL.md: *sound}
  fails: [skill-dropped]
readme-among-the-skills:
  files: {.opencode/skills/tidy/SKILL.md: *sound, .opencode/skills/README.md: "Our skills.\n"}
  warns: [skill-not-offered]
loose-skill-in-codex:
  files: {.codex/skills/tidy.md: *sound}
  fails: [skill-dropped]
linked-skill-file-in-codex:
  files: {shared/SKILL.md: *sound, .codex/skills/tidy/SKILL.md: {link: ../../../shared/SKILL.md}}
  fails: [skill-dropped]
linked-skill-folder:
  files: {shared/tidy/SKILL.md: *sound, .agents/skills/tidy: {link: ../../shared/tidy}}
two-folders-of-one-name:
  files: {.opencode/skills/a/tidy/SKILL.md: *sound, .opencode/skills/b/tidy/SKILL.md: "---\ndescription: Other\n---\n"}
  fails: [setting-replaced]
the-same-skill-in-two-folders:
  files: {.opencode/skills/tidy/SKILL.md: *sound, .agents/skills/tidy/SKILL.md: *sound}
another-tools-skill:
  files: {.opencode/skills/tidy/SKILL.md: *sound, .claude/skills/theirs/SKILL.md: *hints}
file-named-after-its-folder:
  files: {.opencode/skills/tidy/tidy.md: *sound}
  fails: [skill-dropped]
skills-named-by-the-config:
  config: '{"skills": {"paths": ["skills"]}}'
  files: {skills/tidy/SKILL.md: "---\nname: tidy\n---\nTidy.\n"}
  fails: [skill-not-offered]
missing-skills-folder:
  config: '{"skills": ["skills"]}'
  fails: [reference-missing]
no-break-space-in-a-skill-for-codex:
  files: {.codex/skills/s/SKILL.md: "---\nname: s\ndescription:\_Tidies\n---\nTidy.\n"}
  fails: [skill-dropped]
  says: Type a plain space for each no-break space
