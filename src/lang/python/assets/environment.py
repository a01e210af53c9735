"""Prints, as JSON, a Python that has the requirements: this one, or one in the cache that adds to it.

Called as `environment.py CACHE [REQUIREMENT...]`, outside the sandbox. It reads nothing of a student's.
"""

from __future__ import annotations

import hashlib
import importlib
import importlib.metadata
import json
import os
import re
import site
import subprocess
import sys
import tempfile
from pathlib import Path


def is_installed(requirement: str) -> bool:
    name = re.split(r"[^\w.-]", requirement)[0]
    try:
        version = importlib.metadata.version(name)
    except (importlib.metadata.PackageNotFoundError, ValueError):
        return False
    if name == requirement:
        return True
    for module in ("packaging.requirements", "pip._vendor.packaging.requirements"):
        try:
            parsed = importlib.import_module(module).Requirement(requirement)
        except (ImportError, ValueError):
            continue
        return not parsed.extras and parsed.specifier.contains(version, prereleases=True)
    return False


def run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False)
    if done.returncode != 0:
        lines = (done.stdout + done.stderr).strip().splitlines()
        sys.exit(next((line for line in lines if line.startswith("ERROR")), " ".join(lines[:3])))


def install(folder: Path, missing: list[str], own_folders: list[str]) -> None:
    """Makes a virtual environment that sees the packages of this Python, behind those that it lacks."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        run(sys.executable, "-m", "venv", "--without-pip", draft)
        packages = next(draft.glob("lib/*/site-packages"))
        if missing:
            with_pip: str | Path = sys.executable
            if not is_installed("pip"):
                run(sys.executable, "-m", "venv", Path(scratch, "pip"))
                with_pip = Path(scratch, "pip/bin/python")
            run(with_pip, "-m", "pip", "install", "--quiet", "--no-input", "--target", packages, "--", *missing)
        lines = [f"import site; site.addsitedir({own!r})\n" for own in own_folders]
        (packages / "bareme.pth").write_text("".join(lines), encoding="utf-8")
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # Or else another grader was quicker.
                raise


def main(cache: str, *requirements: str) -> None:
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE and requirements else []
    user = [folder for folder in user if os.path.isdir(folder)]
    folders = user + [folder for folder in site.getsitepackages() if os.path.isdir(folder)]
    missing = sorted(one for one in requirements if not is_installed(one))
    executable, readable = sys.executable, [*folders, os.path.join(sys.prefix, "pyvenv.cfg"), os.path.dirname(os.__file__)]
    if missing or user:
        key = repr((sys.executable, sys.version, missing, folders))
        overlay = Path(cache, hashlib.sha256(key.encode()).hexdigest()[:16])
        if not overlay.is_dir():
            install(overlay, missing, folders)
        executable = str(overlay / "bin" / "python3")
        readable.append(str(overlay))
    print(json.dumps({"executable": executable, "readable": readable}))


if __name__ == "__main__":
    main(*sys.argv[1:])
