import sys

from pytest_olympus.cli import main

sys.exit(main())
