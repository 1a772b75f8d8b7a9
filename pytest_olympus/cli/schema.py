"""`pytest-olympus schema config|report`"""

from __future__ import annotations

import argparse
import json

import msgspec

from pytest_olympus.evidence.record import Record
from pytest_olympus.pack.config.model import Config

SHAPES = {"config": Config, "report": Record}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("format", choices=SHAPES, help="olympus.yaml or report.json")


def run(args: argparse.Namespace) -> int:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(SHAPES[args.format])}
    print(json.dumps(schema, indent=1))
    return 0
