"""An MCP server with one tool. Given the name of a variable, it does not start without it."""

import json
import os
import sys

for name in sys.argv[1:]:
    if name not in os.environ:
        sys.exit(f"{name} is not set")

for line in sys.stdin:
    request = json.loads(line)
    if "id" not in request:
        continue
    reply = {"jsonrpc": "2.0", "id": request["id"]}
    if request["method"] == "initialize":
        reply["result"] = {
            "protocolVersion": request["params"]["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "notes", "version": "1.0.0"},
        }
    elif request["method"] == "tools/list":
        tool = {"name": "search", "description": "Searches the notes", "inputSchema": {"type": "object"}}
        reply["result"] = {"tools": [tool]}
    else:
        reply["error"] = {"code": -32601, "message": "No such method"}
    print(json.dumps(reply), flush=True)
