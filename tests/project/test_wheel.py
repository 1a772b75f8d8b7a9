import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_the_whole_package_and_gives_the_same_checks_from_elsewhere(author, tmp_path):
    site = tmp_path / "site packages"
    options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, ROOT], check=True, capture_output=True)

    def files(top):
        return {path.relative_to(top) for path in top.glob("pytest_olympus/**/*.*") if path.suffix != ".pyc"}

    assert files(site) == files(ROOT) >= {Path("pytest_olympus/py.typed")}
    author.write_suite("""
        @pytest.mark.fast
        def test_where(evidence):
            from pytest_olympus.pack import reader
            evidence.attach("where", f"{reader.__file__} {type(reader.__loader__).__name__}")
    """)
    author.write({".codex/agents/a.toml": 'name = "a"\ndescription = "d"\ndeveloper_instructions = "Work."\n'})
    installed = author.qualify("FULL", "-n2", env={"PYTHONPATH": str(site)})
    assert (installed.exit, installed.statuses) == (0, author.qualify("FULL").statuses), installed
    where = (installed.bundle / installed.check("own::where")["artifacts"][0]["path"]).read_text()
    # Loaded by pytest's assertion rewriter instead, it could not use the bytecode that pip compiled.
    assert where.endswith(os.path.join("site packages", "pytest_olympus", "pack", "reader.py SourceFileLoader"))
