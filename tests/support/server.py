"""`queenslab play`, as its user starts it."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from support.product import COMMAND

_HOMES = "XDG_CONFIG_HOME", "APPDATA", *["HOME"] * (sys.platform == "darwin")


@contextmanager
def playing(*arguments, home=None):
    """The process and its address. QUEENSLAB_PROGRAM names an installed copy to test instead.

    The last game is kept under `home`, which is by default a new folder.
    """
    program = [os.environ["QUEENSLAB_PROGRAM"]] if "QUEENSLAB_PROGRAM" in os.environ else COMMAND
    command = [*program, "play", *arguments, "--port", "0", "--no-browser"]
    with (
        TemporaryDirectory() as new,
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | dict.fromkeys(_HOMES, str(home or new)),
        ) as process,
    ):
        try:
            yield process, re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
        finally:
            process.terminate()
