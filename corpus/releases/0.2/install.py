"""Leave a project as release 0.2 would: Thales, the Maintenance agent, and a manifest with a version but no scope."""

import argparse
import hashlib
import json
import shutil
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--target", type=Path, required=True)
target = parser.parse_known_args()[0].target
source = Path(__file__).parent

shutil.copytree(source / ".opencode", target / ".opencode", dirs_exist_ok=True)
shutil.copy(source / "opencode.jsonc", target)
manifest = {
    "schema_version": 1,
    "installed_version": "v0.2.0",
    "managed_files": [
        {
            "path": path.relative_to(source).as_posix(),
            "sha256": hashlib.sha256(path.read_text("utf-8").encode()).hexdigest(),
        }
        for path in sorted([*source.glob(".opencode/*/*.md"), source / "opencode.jsonc"])
    ],
}
(target / ".opencode/orchestrator-install.json").write_text(json.dumps(manifest, indent=2))
