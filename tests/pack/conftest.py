import tempfile
from pathlib import Path

import pytest
import yaml

from pytest_olympus.pack.config.load import find_setup
from pytest_olympus.pack.reader import read_pack
from pytest_olympus.sandbox.folders import write_file


@pytest.fixture
def pack_of(tmp_path):
    """Write a pack and read it. A file is text, `{text, encoding}` or `{link}`; keywords are keys of olympus.yaml."""

    def read(files, /, **olympus):
        source = Path(tempfile.mkdtemp(dir=tmp_path))
        for name, content in (files | ({"olympus.yaml": yaml.safe_dump(olympus)} if olympus else {})).items():
            if isinstance(content, str):
                write_file(source, name, content.encode())
            elif "link" in content:
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).symlink_to(content["link"])
            else:
                write_file(source, name, content["text"].encode(content["encoding"]))
        return read_pack(find_setup(source, source))

    return read
