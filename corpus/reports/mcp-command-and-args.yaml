report: https://github.com/Guepard-Corp/gfs/pull/72
part: MCP
fault: The installer writes an MCP server into opencode.json with `command` and `args` apart, and no `type`.
seen: After the install, OpenCode 2.2.5 listed no MCP server.
first_try: error
caught: {profile: FULL, level: error, code: installer-breaks-pack}
files:
  olympus.yaml: |
    root: pack
    installer:
      install: ["{python}", -B, "{source}/install.py", "{target}"]
  careful.py:
    shared: careful.py
  pack/.opencode/skills/notes/SKILL.md: |
    ---
    name: notes
    description: Use when the user asks about their notes.
    ---
    Search the notes first.
  pack/.opencode/notes/server.py:
    shared: server.py
broken:
  install.py: |
    import json
    import sys
    from pathlib import Path

    from careful import install, shipped, text_of

    target = Path(sys.argv[1])
    try:
        settings = json.loads(text_of(target / "opencode.json") or "{}")
    except ValueError:
        sys.exit("opencode.json is not plain JSON. Add the server yourself.")
    servers = settings.setdefault("mcp", {})
    servers.setdefault("notes", {"command": "python3", "args": [".opencode/notes/server.py"]})
    install(target, shipped("pack"), {"opencode.json": json.dumps(settings, indent=2) + "\n"})
mended:
  install.py: |
    import json
    import sys
    from pathlib import Path

    from careful import install, shipped, text_of

    target = Path(sys.argv[1])
    try:
        settings = json.loads(text_of(target / "opencode.json") or "{}")
    except ValueError:
        sys.exit("opencode.json is not plain JSON. Add the server yourself.")
    servers = settings.setdefault("mcp", {})
    servers.setdefault("notes", {"type": "local", "command": ["python3", ".opencode/notes/server.py"]})
    install(target, shipped("pack"), {"opencode.json": json.dumps(settings, indent=2) + "\n"})
