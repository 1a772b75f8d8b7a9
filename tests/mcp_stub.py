"""The MCP server that the tests' packs declare."""

_PROGRAM = """
import json, sys
results = {
    "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                   "serverInfo": {"name": "stub", "version": "1"}},
    "tools/list": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS]},
    "tools/call": {"content": [{"type": "text", "text": "a note"}]},
}
for message in map(json.loads, sys.stdin):
    if "id" in message:
        result = results.get(message["method"])
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "no such method"}}
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
"""


def mcp_server(*tools):
    """The text of a Python program that serves these tools on its standard input. Each answers "a note"."""
    return f"TOOLS = {tools!r}{_PROGRAM}"
