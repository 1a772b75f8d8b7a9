"""Run a Python script, and interfere just before it puts a given file in place.

    python interrupt.py fail|die|rival FILE_NAME SCRIPT [ARGUMENT ...]

`fail` is a full disk, `die` is a kill, and `rival` runs the same command a second time while the first waits.
"""

import errno
import os
import runpy
import subprocess
import sys

how, name, *command = sys.argv[1:]
pending = [name]


def interfere(event, arguments):
    if event != "os.rename" or os.path.basename(arguments[1]) not in pending:
        return
    pending.clear()
    if how == "fail":
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if how == "die":
        os._exit(9)
    subprocess.run([sys.executable, *command])


sys.addaudithook(interfere)
sys.argv = command
sys.path[0] = os.path.dirname(command[0])
runpy.run_path(command[0], run_name="__main__")
