"""Says whether two runs had the same olympus.yaml, also if different releases of ours made them."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping

import msgspec

from pytest_olympus.pack.config.model import Config

# Release 0.1.0 took its digest over all of these keys, in this order, whether they were set or not.
_FIRST_KEYS = {
    "Config": (
        "source root layout files prepare external suites traces profiles timeout expect rules render installer "
        "checks release accept"
    ),
    "Accept": "code reason file",
    "CommandCheck": "name run profile suite requires platform inputs env timeout",
    "Expect": "agents permissions",
    "ExpectedAgent": "mode model effort delegates_to",
    "ExpectedPermission": "agent action resource effect",
    "Render": "check write",
    "Installer": (
        "install name scope dry_run verify update uninstall upgrade_from stdin env mocks also_writes requires "
        "platform timeout"
    ),
    "MockAnswer": "args stdout stderr exit",
    "EarlierRelease": "ref path install",
    "Release": "version tag docs notes profiles platforms",
    "VersionSource": "file key pattern",
    "Notes": "file sections pinned",
    "Rules": (
        "root roles route never completion progress correlation questions fallback max_open disjoint_writers budget "
        "handoff restart dispatch own"
    ),
    "Role": "delegates_to actions entry writes grant needs_approval consultations after fields verdicts",
    "Budget": "children roles retries questions",
    "Handoff": "request joined_after",
    "Dispatch": "history",
}


def config_digest(config: Config) -> str:
    """Keys at their defaults do not count, so a release that adds a key does not change it."""
    return _digest(config, always={})


def first_config_digest(config: Config) -> str:
    """What a bundle of release 0.1.0 has for this config."""
    return _digest(config, always=_FIRST_KEYS)


def _digest(config: Config, always: Mapping[str, str]) -> str:
    return hashlib.sha256(msgspec.json.encode(_plain(config, always))).hexdigest()


def _plain(value: object, always: Mapping[str, str]) -> object:
    """Each section as a mapping of the keys that `always` gives for it, and of those that are not at their defaults."""
    if isinstance(value, list):
        return [_plain(item, always) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item, always) for key, item in value.items()}
    if not isinstance(value, msgspec.Struct):
        return value
    names = always.get(type(value).__name__, "").split() + sorted(_changed_keys(value))
    return {name: _plain(getattr(value, name), always) for name in names}


def _changed_keys(section: msgspec.Struct) -> list[str]:
    names = []
    for field in msgspec.structs.fields(section):
        default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
        if getattr(section, field.name) != default:
            names.append(field.name)
    return names
