"""`queenslab play`, as its user starts it."""

import os
import re
import subprocess
from contextlib import contextmanager

from support.product import COMMAND


@contextmanager
def playing(*arguments):
    """The process and its address. QUEENSLAB_PROGRAM names an installed copy to test instead."""
    program = [os.environ["QUEENSLAB_PROGRAM"]] if "QUEENSLAB_PROGRAM" in os.environ else COMMAND
    command = [*program, "play", *arguments, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
        finally:
            process.terminate()
