from ci.imitated.protocol import Protocol
from pytest_olympus.opencode.driver import replies


def content(schema):
    return {"content": {"application/json": {"schema": schema}}}


def test_each_way_in_which_a_call_can_miss_the_protocol_is_found():
    verdict = {"properties": {"data": {"$ref": "#/components/schemas/Verdict"}}, "required": ["data"]}
    operation = {"requestBody": content({"required": ["action"]}), "responses": {"200": content(verdict)}}
    protocol = Protocol(
        {"paths": {"/api/ask/{id}": {"post": operation}}, "components": {"schemas": {"Verdict": {"properties": {}}}}}
    )
    protocol.check_request("POST", "/ask/1", {"action": "edit"}, {})
    assert protocol.mismatches == set()
    protocol.check_request("GET", "/ask/1", None, {})
    protocol.check_request("POST", "/ask/1", {}, {"limit": 1})
    protocol.check_reply("POST", "/ask/1", replies.Data[replies.Verdict])
    assert protocol.mismatches == {
        "GET /api/ask/1: no such route",
        "POST /api/ask/{id}: no parameter limit",
        "POST /api/ask/{id}: 'action' is a required property",
        "POST /api/ask/{id}: reply.data.effect may be absent",
    }
