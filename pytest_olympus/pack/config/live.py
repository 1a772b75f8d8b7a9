"""The `live` key: the provider that the LIVE profile pays, its budget, and the cases."""

from __future__ import annotations

import re
from typing import Annotated
from urllib.parse import urlsplit

import msgspec

from pytest_olympus.pack.config.section import Section, Text

PROFILE = "LIVE"
MARKER = "live"

FEWEST_OUTPUT_TOKENS = 16
"""The Responses API refuses a lower `max_output_tokens`."""


class Live(Section):
    """`model` replaces every model that the pack names. `models` renames single ones, and comes first."""

    url: Text
    max_tokens: Annotated[int, msgspec.Meta(ge=1)]
    key_env: Text | None = None
    cases: list[Text] | Text = []
    model: Text | None = None
    models: dict[str, Text] = {}
    max_output_tokens: Annotated[int, msgspec.Meta(ge=FEWEST_OUTPUT_TOKENS)] = 32_000
    readable: list[Text] = []
    unconfined: bool = False

    def __post_init__(self) -> None:
        # No message repeats a value, since a key may have been written in its place.
        parts = urlsplit(self.url)
        if not re.fullmatch(r"https?://([A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(:\d{1,5})?(/[\w./~%-]*)?", self.url):
            raise ValueError("`url` must be like https://api.openai.com/v1, with no user, password or query")
        if parts.scheme != "https" and not self.is_local:
            raise ValueError("`url` must begin with https://, unless its host is localhost, 127.0.0.1 or [::1]")
        if self.key_env and not re.fullmatch(r"[A-Za-z_]\w*", self.key_env, re.ASCII):
            raise ValueError("`key_env` is the name of the variable that holds the key, and not the key")

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_local(self) -> bool:
        return urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")

    def model_for(self, declared: str) -> str:
        return self.models.get(declared) or self.model or declared
