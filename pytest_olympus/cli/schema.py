"""`pytest-olympus schema config|report`"""

from __future__ import annotations

import argparse
import json

from pytest_olympus.adoption.schemas import config_schema, report_schema

SCHEMAS = {"config": config_schema, "report": report_schema}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("format", choices=SCHEMAS, help="olympus.yaml or report.json")


def run(args: argparse.Namespace) -> int:
    print(json.dumps(SCHEMAS[args.format](), indent=1))
    return 0
