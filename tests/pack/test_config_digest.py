"""A bundle names its olympus.yaml by a digest, which must outlast the release that made it."""

import hashlib

import msgspec
import yaml

from pytest_olympus.pack.config.digest import config_digest, first_config_digest
from pytest_olympus.pack.config.model import Config

EVERY_SECTION = """
expect:
  agents: {lead: {mode: primary}}
  permissions: [{agent: lead, action: edit, resource: a, effect: deny}]
render: {write: [make]}
installer:
  install: [sh, install.sh]
  upgrade_from: [{ref: v1}]
  mocks: {npm: [{args: [ci]}]}
checks: [{name: lint, run: [make], timeout: 5}]
release: {version: {file: VERSION}, notes: {file: CHANGELOG.md}}
rules:
  roles: {lead: {actions: [read]}}
  budget: {children: 2}
  handoff: {request: GOAL}
  dispatch: {history: 0}
accept: [{code: render-drift, reason: Known}]
"""
FROM_RELEASE_0_1_0 = "f3cd0a7b46814fe4c2c12451062535f451f87166f14ffd929fb657c00a6b42f3"


def parsed(text):
    return msgspec.convert(yaml.safe_load(text), Config)


def test_only_keys_that_differ_from_their_defaults_count():
    config = parsed("{root: pack, timeout: 120, expect: {}, checks: [{name: a, run: [b], profile: FAST}]}")
    assert config_digest(config) == hashlib.sha256(b'{"checks":[{"name":"a","run":["b"]}],"root":"pack"}').hexdigest()


def test_the_digest_of_the_first_release_is_still_known():
    assert first_config_digest(parsed(EVERY_SECTION)) == FROM_RELEASE_0_1_0
    assert first_config_digest(parsed(EVERY_SECTION + "mcp_env: {A: b}")) != FROM_RELEASE_0_1_0
