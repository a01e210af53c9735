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
    if any(file[:-3] in preloaded for file in os.listdir(folder) if file.endswith(".py")):
        for name in preloaded:
            del sys.modules[name]


def abort_after_exception(process: int) -> None:
    # pytest sets these too, for an exception that it caught: its frames then have a caller.
    frames = getattr(sys, "last_traceback", None)
    is_uncaught = hasattr(sys, "last_type") and (frames is None or frames.tb_frame.f_back is None)
    if is_uncaught and os.getpid() == process:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os.abort()


sys.path.remove(os.path.dirname(__file__))
# Any Python that the program starts ends as it would alone.
specs_path = os.environ.pop("PYTHONPATH").partition(":")[2]
if specs_path:
    os.environ["PYTHONPATH"] = specs_path
forget_preloaded_modules(os.path.dirname(getattr(sys, "argv", [""])[0]) or ".")
atexit.register(abort_after_exception, os.getpid())
