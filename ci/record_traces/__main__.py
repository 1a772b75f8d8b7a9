"""Record corpus/traces from the real runtimes. Further arguments go to pytest, such as `-k handoff`."""

import subprocess
import sys
from pathlib import Path

recorder = Path(__file__).with_name("recorder.py")
sys.exit(subprocess.call([sys.executable, "-m", "pytest", recorder, "-q", "-rs", *sys.argv[1:]]))
