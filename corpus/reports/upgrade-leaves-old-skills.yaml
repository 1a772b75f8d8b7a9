report: https://github.com/bmad-code-org/BMAD-METHOD/issues/2309
part: installers
fault: A skill was renamed, and an upgrade leaves the old one beside it.
seen: After the upgrade, Codex 0.177.4 listed both skills.
first_try: missed
earlier:
  tag: v1.0.0
  files:
    careful.py:
      shared: careful.py
    install.py: |
      import sys
      from pathlib import Path

      from careful import install, shipped

      install(Path(sys.argv[1]), shipped("pack"))
    pack/.agents/skills/kit-core-tidy/SKILL.md: |
      ---
      name: kit-core-tidy
      description: Use when the user asks to tidy imports.
      ---
      Follow the steps in the kit's tidy workflow.
files:
  olympus.yaml: |
    root: pack
    installer:
      install: ["{python}", -B, "{source}/install.py", "{target}"]
  careful.py:
    shared: careful.py
  pack/.agents/skills/kit-tidy/SKILL.md: |
    ---
    name: kit-tidy
    description: Use when the user asks to tidy imports.
    ---
    Sort the imports, and remove those that are unused.
broken:
  install.py: |
    import sys
    from pathlib import Path

    from careful import install, shipped

    install(Path(sys.argv[1]), shipped("pack"))
mended:
  install.py: |
    import hashlib
    import sys
    from pathlib import Path

    from careful import install, shipped

    install(Path(sys.argv[1]), shipped("pack"))
    old = Path(sys.argv[1], ".agents/skills/kit-core-tidy/SKILL.md")
    released = "a0b3ca71c344fb715a253bdf61703e496d01a5b1da3b2ab786303892255ba607"
    if old.is_file() and hashlib.sha256(old.read_bytes()).hexdigest() == released:
        old.unlink()
        if not any(old.parent.iterdir()):
            old.parent.rmdir()
