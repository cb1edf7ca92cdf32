"""The child process, which runs a solution and appends each Result to a file as a line of JSON.

A later line for a task replaces an earlier one. Each task is recorded as crashed before it runs,
so the file is accurate whenever the process ends. A task's cases are Python source. Their expected
results are in `task.expected`, or else come from the reference solution.
"""

import json
import os
import re
import sys
import threading
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import partial
from importlib import import_module
from pathlib import Path
from random import Random
from traceback import walk_stack, walk_tb
from types import FrameType, ModuleType

from .tasks import (
    IMPORT_TASK,
    MAX_TEXT_LENGTH,
    BoundedOutput,
    Namespace,
    Result,
    Status,
    Task,
    evaluate_case,
    get_shape,
    identify_mistakes,
    is_close,
    is_rounded,
)

# The mistakes that an exception's text identifies. Each name selects a hint in the report.
ERROR_PATTERNS = {
    "exit": "SystemExit",
    "keyboard-input": "EOFError",
    "none-result": "(Type|Attribute)Error.*NoneType",
    "number-for-value": "AttributeError: '(float|int)'.*'(data|grad|relu|backward)'",
    "list-for-number": "(Type|Attribute)Error.*'list'",
    "item-for-sequence": "TypeError: '(Value|float|int)' object is not iterable",
    "caret-for-power": r"TypeError: unsupported operand.* for \^",
    "float-only-rule": "TypeError: the derivative rule requires a float",
}


class Worker:
    """Checks the student's solution at `path` with the tasks of the module `module_name`.

    The module "core" checks this package's own source instead.
    """

    def __init__(self, module_name: str, path: Path, results_path: Path):
        self.module_name, self.path, self.results_path = module_name, path, results_path
        self.tasks: list[Task] = []
        self.reference: Namespace = {}
        self.solution: Namespace = {}
        self.current_result, self.output = Result(IMPORT_TASK, Status.CRASHED), BoundedOutput()

    def run(self) -> None:
        """Import the solution, and check each task."""
        if self._run_check(IMPORT_TASK, self._import_solution):
            has_passed = True
            for task in self.tasks:
                has_passed &= self._run_check(
                    task.name, partial(self._check_task, task, has_passed)
                )

    def exit_on_timeout(self) -> None:
        """Record the line that the main thread is running, and end the process."""
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        self._write_result(self._create_result_with_location(Status.TIMEOUT, walk_stack(frame)))
        os._exit(0)

    def _run_check(self, name: str, check: Callable[[], Result]) -> bool:
        self.current_result = Result(name, Status.CRASHED)
        self._write_result(self.current_result)
        try:
            result = check()
        except BaseException as error:  # This includes SystemExit.
            result = self._describe_error(error)
        value_module = getattr(self.solution.get("Value"), "__module__", "minineuron.value")
        uses_custom_value = self.module_name == "net" and value_module != "minineuron.value"
        if uses_custom_value and result.status in (Status.FAILED, Status.ERROR):
            result = result._replace(mistakes=[*result.mistakes, "own-value"])
        self._write_result(result)
        return result.status == Status.PASSED

    def _import_solution(self) -> Result:
        module = import_module(f".{self.module_name}", __package__)
        self.reference, is_core = vars(module), self.module_name == "core"
        source = b"" if is_core else self.path.read_bytes()
        self.tasks = module.create_tasks() if is_core else _generate_tasks(module, source)
        for task in self.tasks:
            self._write_result(Result(task.name, Status.NOT_RUN))
        self.solution = self.reference if is_core else _execute_solution(source, self.path)
        return Result(IMPORT_TASK, Status.PASSED)

    def _check_task(self, task: Task, has_passed_earlier_tasks: bool) -> Result:
        failure, actual_by_case, expected_by_case = None, {}, {}
        for case in task.cases:
            self.current_result = self.current_result._replace(input=case)
            self.output = BoundedOutput()
            # Strip the keywords from the call, so that a solution may rename its parameters.
            call = case if task.expected else re.sub(r"\b\w+=", "", case)
            try:
                actual = actual_by_case[call] = evaluate_case(call, self.solution, self.output)
            except Exception:
                if failure:  # An incorrect update often overflows on a larger case.
                    break
                raise
            expected = task.expected[case] if task.expected else evaluate_case(call, self.reference)
            expected_by_case[call] = expected
            if not failure and not is_close(actual, expected):
                output = self.output.getvalue()
                failure = Result(task.name, Status.FAILED, case, expected, actual, output=output)
        if not failure:
            return Result(task.name, Status.PASSED)
        mistakes = [] if task.expected else identify_mistakes(actual_by_case, self.reference)
        if not mistakes:
            mistakes = _identify_generic_mistakes(
                failure, [*actual_by_case.values()], [*expected_by_case.values()]
            )
        if not mistakes and task.implied_mistake and has_passed_earlier_tasks:
            mistakes = [task.implied_mistake]  # the mistake that this task is designed to detect
        return failure._replace(mistakes=mistakes)

    def _describe_error(self, error: BaseException) -> Result:
        frames = reversed(list(walk_tb(error.__traceback__)))
        result = self._create_result_with_location(Status.ERROR, frames)
        message = str(error)
        if isinstance(error, SyntaxError) and error.filename:
            result, message = result._replace(file=error.filename, line=error.lineno), error.msg
        text = f"{type(error).__name__}: {message}".removesuffix(": ")[:MAX_TEXT_LENGTH]
        mistakes = [name for name, pattern in ERROR_PATTERNS.items() if re.match(pattern, text)]
        result = result._replace(error=text, mistakes=mistakes)
        match error:
            case _ if self.module_name == "core" or isinstance(error, SyntaxError | ImportError):
                return result
            case _ if result.task == IMPORT_TASK:
                return result._replace(mistakes=[*mistakes, "top-level-code"])
            case NotImplementedError():
                return Result(result.task, Status.NOT_STARTED, file=result.file, line=result.line)
            case NameError(name=str(name)) if not result.line:  # The case itself uses the name.
                result = Result(result.task, Status.NOT_STARTED, error=text)
                similar_name = _find_similar_name(name, self.solution)
                return result._replace(mistakes=["undefined-name"], similar_name=similar_name)
            case AttributeError(name=str(name)):
                return result._replace(similar_name=_find_similar_name(name, dir(error.obj)))
        return result

    def _create_result_with_location(
        self, status: Status, frames: Iterable[tuple[FrameType, int]]
    ) -> Result:
        """Return the current result, at the first of `frames` in the solution's directory."""
        result = self.current_result._replace(status=status, output=self.output.getvalue())
        for frame, line in frames:
            if Path(frame.f_code.co_filename).parent == self.path.parent:
                return result._replace(file=frame.f_code.co_filename, line=line)
        return result

    def _write_result(self, result: Result) -> None:
        with self.results_path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(_tag_tuples(result)) + "\n")


def _tag_tuples(value: object) -> object:
    """Return `value` with each tuple as {"tuple": items}, because JSON has only lists."""
    if not isinstance(value, list | tuple):
        return value
    items = list(map(_tag_tuples, value))
    return {"tuple": items} if isinstance(value, tuple) else items


def _find_similar_name(name: str, names: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(name, names, cutoff=0.8)), None)


def _identify_generic_mistakes(
    failure: Result, actual: list[object], expected: list[object]
) -> list[str]:
    """Detect a None result, a wrong shape or rounding. The lists have one result per case."""
    if failure.actual is None:
        return ["none-result"]
    if get_shape(failure.actual) != get_shape(failure.expected):
        return ["wrong-shape"]
    is_constant = all(result == actual[0] for result in actual)  # Zeros also match a rounding.
    if is_constant or get_shape(actual) != get_shape(expected):
        return []
    return ["rounded-result"] if any(is_rounded(actual, expected, n) for n in range(8)) else []


def _generate_tasks(exercise: ModuleType, source: bytes) -> list[Task]:
    """Return the tasks with fixed cases, then with cases that change whenever `source` does."""
    tasks = []
    for fixed, varying in zip(*map(exercise.create_tasks, [Random(0), Random(source)])):
        cases = dict.fromkeys(sorted(fixed.cases, key=len) + sorted(varying.cases, key=len))
        tasks.append(fixed._replace(cases=list(cases)))
    return tasks


def _execute_solution(source: bytes, path: Path) -> Namespace:
    sys.path.append(str(path.parent))  # for `from autodiff import Value`
    sys.dont_write_bytecode = True
    module = sys.modules["solution"] = ModuleType("solution")
    module.__file__ = str(path)
    exec(compile(source, path, "exec"), vars(module))
    return vars(module)


def main(module_name: str, path: str, results_path: str, timeout: str) -> None:
    """Run a Worker for at most `timeout` seconds."""
    worker = Worker(module_name, Path(path), Path(results_path))
    timer = threading.Timer(float(timeout), worker.exit_on_timeout)
    timer.daemon = True
    timer.start()
    worker.run()
    os._exit(0)  # The solution may have started threads, which a normal exit would wait for.
