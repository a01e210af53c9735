"""Runs before the student's program. It ends on SIGABRT after an exception that nothing caught, whatever it printed."""

import atexit
import os
import sys

# What any Python has loaded by now. An installation's `.pth` files may have loaded more.
ALWAYS_LOADED = {
    *sys.builtin_module_names,
    *("__main__", "_collections_abc", "_frozen_importlib", "_frozen_importlib_external", "_sitebuiltins", "abc", "codecs"),
    *("encodings", "genericpath", "io", "os", "posixpath", "site", "sitecustomize", "stat", "zipimport"),
}


def forget_preloaded_modules(folder: str) -> None:
    """A student's `random.py` hides the library's, as it does on their own machine."""
    preloaded = [name for name in sys.modules if name.split(".")[0] not in ALWAYS_LOADED]
    if any(file.removesuffix(".py") in preloaded for file in os.listdir(folder) if file.endswith(".py")):
        for name in preloaded:
            del sys.modules[name]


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
forget_preloaded_modules(os.path.dirname(sys.argv[0]) or ".")
atexit.register(abort_after_exception, os.getpid())
