"""Runs `doorcard` in this process, exactly as its entry point does."""

import io
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from controller.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def doorcard(*arguments, stdin=""):
    out, err, status, mask = io.StringIO(), io.StringIO(), None, os.umask(0o022)
    with (
        patch.object(sys, "argv", ["doorcard", *map(str, arguments)]),
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as end:
            status = end.code
        finally:
            os.umask(mask)
    return Ran(status, out.getvalue(), err.getvalue())
