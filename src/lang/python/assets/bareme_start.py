"""Where a harness has loaded, and has seen nothing of a student's. The grader forks each run from there."""

from __future__ import annotations

import contextlib
import gc
import json
import os
from typing import Any

# As in src/run/preload/fork_server.c.
READY_FOR_RUN = 0xBA2E
SETTINGS = ".bareme/settings.json"


def wait_for_run() -> Any:
    """Returns in the folder of a run, with the settings that are there."""
    # A collection would touch all that is loaded, which each fork would then have to copy.
    gc.freeze()
    loaded_in = os.getcwd()
    with contextlib.suppress(OSError):
        os.confstr(READY_FOR_RUN)
    for name in ("HOME", "TMPDIR"):
        os.environ[name] = os.environ[name].replace(loaded_in, os.getcwd())
    with open(SETTINGS, encoding="utf-8") as file:
        settings = json.load(file)
    os.remove(SETTINGS)
    return settings
