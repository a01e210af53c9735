"""Ends a program on SIGABRT after an exception that nothing caught, whatever it printed of it."""

import atexit
import os
import sys


def abort_after_exception(process: int) -> None:
    if hasattr(sys, "last_type") and os.getpid() == process:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os.abort()


sys.path.remove(os.path.dirname(__file__))
# Any Python that the program starts ends as it would alone.
del os.environ["PYTHONPATH"]
atexit.register(abort_after_exception, os.getpid())
