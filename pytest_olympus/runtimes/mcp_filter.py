"""A program in front of a local MCP server. It passes on every message but a call of a tool, which it answers itself.

So a runtime lists the server's real tools with their real annotations, and the server does nothing. It is run as
`mcp_filter.py RECORD COMMAND...`. It creates the file RECORD as it starts, and adds a line to it for each call.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

_RESULT = {"content": [{"type": "text", "text": "The call was not passed on to the server."}]}


def main(record: Path, program: str, *arguments: str) -> None:
    record.touch()
    with subprocess.Popen([shutil.which(program) or program, *arguments], stdin=subprocess.PIPE) as server:
        assert server.stdin
        for line in sys.stdin.buffer:
            message = json.loads(line)
            if message.get("method") == "tools/call":
                with record.open("a", encoding="utf-8") as calls:
                    calls.write("called\n")
                print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": _RESULT}), flush=True)
            else:
                server.stdin.write(line)
                server.stdin.flush()


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
