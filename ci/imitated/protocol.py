"""A pytest plugin that holds every call of the OpenCode driver against a later release's published protocol.

The route must exist and take the query and the body. Its reply must always have each field that the driver needs.
"""

from __future__ import annotations

import json
import re
import subprocess
from collections.abc import Iterator
from typing import Any

import jsonschema  # type: ignore[import-untyped]
import msgspec.inspect
import pytest

from ci.environment import install_npm
from pytest_olympus.opencode.driver.client import Client

PACKAGE = "@opencode/protocol@2.5.1"

_PRINT_OPENAPI = """
import { ClientApi } from "@opencode/protocol/client"
import { OpenApi } from "effect/http-api"
console.log(JSON.stringify(OpenApi.fromApi(ClientApi)))
"""

Schema = dict[str, Any]


class Protocol:
    def __init__(self, openapi: Schema) -> None:
        self._openapi = openapi
        self.routes: set[str] = set()
        self.mismatches: set[str] = set()

    def check_request(self, method: str, path: str, body: object, query: dict[str, object]) -> None:
        route, operation = self._operation(method, path)
        if operation is None:
            self.mismatches.add(f"{route}: no such route")
            return
        self.routes.add(route)
        known = {parameter["name"] for parameter in operation.get("parameters", ())}
        for name in query:
            if name.partition("[")[0] not in known:
                self.mismatches.add(f"{route}: no parameter {name}")
        if "requestBody" in operation:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            validator = jsonschema.Draft202012Validator(schema | {"components": self._openapi["components"]})
            for error in validator.iter_errors(body):
                self.mismatches.add(f"{route}: {error.message}")
        elif body is not None:
            self.mismatches.add(f"{route}: takes no body")

    def check_reply(self, method: str, path: str, shape: type) -> None:
        route, operation = self._operation(method, path)
        if operation:
            schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
            for field in self._not_promised(msgspec.inspect.type_info(shape), schema, "reply"):
                self.mismatches.add(f"{route}: {field} may be absent")

    def _operation(self, method: str, path: str) -> tuple[str, Schema | None]:
        """A route without placeholders wins, as `/session/active` does over `/session/{id}`."""
        for template in sorted(self._openapi["paths"], key=lambda each: each.count("{")):
            operation = self._openapi["paths"][template].get(method.lower())
            if operation and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), f"/api{path}"):
                return f"{method} {template}", operation
        return f"{method} /api{path}", None

    def _not_promised(self, needed: msgspec.inspect.Type, schema: Schema, place: str) -> Iterator[str]:
        if "$ref" in schema:
            target = self._openapi["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
            yield from self._not_promised(needed, target, place)
        elif "anyOf" in schema:
            for option in schema["anyOf"]:
                yield from self._not_promised(needed, option, place)
        elif isinstance(needed, msgspec.inspect.UnionType):
            for each in needed.types:
                yield from self._not_promised(each, schema, place)
        elif isinstance(needed, msgspec.inspect.CollectionType) and "items" in schema:
            yield from self._not_promised(needed.item_type, schema["items"], f"{place}[]")
        elif isinstance(needed, msgspec.inspect.StructType) and "properties" in schema:
            for field in needed.fields:
                name = field.encode_name
                if field.required and name not in schema.get("required", ()):
                    yield f"{place}.{name}"
                elif name in schema["properties"]:
                    yield from self._not_promised(field.type, schema["properties"][name], f"{place}.{name}")


@pytest.fixture(scope="session", autouse=True)
def protocol(pytestconfig: pytest.Config) -> Iterator[None]:
    folder = install_npm([PACKAGE]).parent.parent
    node = ["node", "--input-type=module", "--eval", _PRINT_OPENAPI]
    published = Protocol(json.loads(subprocess.run(node, cwd=folder, stdout=subprocess.PIPE, check=True).stdout))
    send, read = Client.send, Client.read

    def checked_send(client: Client, method: str, path: str, body: object = None, **query: Any) -> bytes:
        published.check_request(method, path, body, query)
        return send(client, method, path, body, **query)

    def checked_read(client: Client, shape: type, method: str, path: str, body: object = None, **query: Any) -> Any:
        published.check_reply(method, path, shape)
        return read(client, shape, method, path, body, **query)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Client, "send", checked_send)
        patch.setattr(Client, "read", checked_read)
        yield
    pytestconfig.add_cleanup(lambda: print(f"{len(published.routes)} routes were held against {PACKAGE}."))
    if published.mismatches or not published.routes:
        pytest.fail("\n".join(sorted(published.mismatches)) or "The driver made no call.", pytrace=False)
