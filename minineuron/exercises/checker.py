"""Check solutions, or the package's core modules, each in a child process.

The child is not a sandbox.
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from . import get_module_name
from .tasks import IMPORT_TASK, Result, Status

DEFAULT_TIMEOUT = 5.0
# The worker reports its own timeout, with a line number, unless C code holds the interpreter lock.
KILL_DELAY = 2.0
_PACKAGE_DIRECTORY = Path(__file__).absolute().parents[1]  # It can be inside a zip file.
# The script removes the package's parent directory from sys.path after the import, so that the
# files there cannot shadow a solution's imports.
_WORKER_SCRIPT = """
import importlib, sys
_, parent, package, *arguments = sys.argv
sys.path.insert(0, parent)
importlib.import_module(package)
del sys.path[0]
importlib.import_module(package + ".worker").main(*arguments)
"""


def check_solutions(
    exercise: str, paths: Sequence[str | Path], timeout: float = DEFAULT_TIMEOUT
) -> list[list[Result]]:
    """Return the results of the exercise's tasks for each file. `timeout` is in seconds."""
    module_name = get_module_name(exercise)
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        return list(pool.map(lambda path: _run_worker(module_name, Path(path), timeout), paths))


def check_core(timeout: float = DEFAULT_TIMEOUT) -> list[Result]:
    """Return a result for each check of the core modules: ops.py, value.py, net.py and so on."""
    return _run_worker("core", _PACKAGE_DIRECTORY / "ops.py", timeout)


def _run_worker(module_name: str, path: Path, timeout: float) -> list[Result]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        results_path = Path(directory, "results")
        results_path.write_text(json.dumps(Result(IMPORT_TASK, Status.CRASHED)) + "\n", "utf-8")
        command = [sys.executable, "-P", "-c", _WORKER_SCRIPT, _PACKAGE_DIRECTORY.parent]
        command += [__package__, module_name, path.absolute(), results_path, timeout]
        devnull, unfinished_status = subprocess.DEVNULL, Status.CRASHED
        try:
            subprocess.run(
                list(map(str, command)),
                stdin=devnull,
                stdout=devnull,
                stderr=devnull,
                cwd=directory,
                timeout=timeout + KILL_DELAY,
            )
        except subprocess.TimeoutExpired:
            unfinished_status = Status.TIMEOUT
        *lines, _ = results_path.read_text("utf-8").split("\n")
    results = {}
    for line in lines:
        task, status, *details = json.loads(line, object_hook=lambda tag: tuple(tag["tuple"]))
        status = unfinished_status if status == Status.CRASHED else Status(status)
        results[task] = Result(task, status, *details)
    if results[IMPORT_TASK].status == Status.PASSED:  # Report the file's import only if it fails.
        del results[IMPORT_TASK]
    return list(results.values())
