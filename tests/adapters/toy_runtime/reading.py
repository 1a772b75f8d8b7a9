from pytest_olympus.pack.reading import Reading

from .codes import EMPTY


def read(tree, setup):
    files = [file for file in tree.files.values() if "toy" in file.runtimes]
    models = {file.path.stem: file.path.read_text() for file in files}
    findings = [EMPTY.error("it names no model", file.name) for file in files if not models[file.path.stem]]
    return Reading(models, loads=any(models.values()), findings=findings, declared=[file.name for file in files])
