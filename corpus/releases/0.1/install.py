"""Leave a project as release 0.1 would: Sorin, and a manifest with no version, scope or harnesses."""

import hashlib
import json
import sys
from pathlib import Path

FILES = [".opencode/agents/kael.md", ".opencode/agents/kovan.md", ".opencode/agents/sorin.md", "opencode.jsonc"]

target = Path(sys.argv[sys.argv.index("--target") + 1])
(target / ".opencode/agents").mkdir(parents=True, exist_ok=True)
managed = []
for name in FILES:
    content = (Path(__file__).parent / name).read_text(encoding="utf-8").encode()
    (target / name).write_bytes(content)
    managed.append({"path": name, "sha256": hashlib.sha256(content).hexdigest()})
(target / ".opencode/orchestrator-install.json").write_text(json.dumps({"schema_version": 1, "managed_files": managed}))
