"""The text and the JSON records of the commands `exercise` and `check`.

A task is one checked part of an exercise; IMPORT_TASK is the import of the student's file.
The core modules are those of this package that students edit, such as ops.py and value.py.
"""

import os
from collections.abc import Mapping, Sequence

from ..exercises import EXERCISES
from ..exercises.tasks import IMPORT_TASK, Result, Status
from ..i18n.formatting import escape_text
from ..i18n.messages import Message, gettext
from ..render.text import format_table, pad_text, wrap_text

MAX_OUTPUT_LINE_COUNT = 6  # With more, a result's heading can scroll off a 24-row screen.
STATUS_LABELS = {
    Status.PASSED: Message("passed"),
    Status.FAILED: Message("failed"),
    Status.NOT_STARTED: Message("not started"),
    Status.ERROR: Message("exception"),
    Status.TIMEOUT: Message("timeout"),
    Status.CRASHED: Message("crashed"),
    Status.NOT_RUN: Message("not run"),
}
PROBLEM_STATUSES = Status.FAILED, Status.ERROR, Status.TIMEOUT, Status.CRASHED
STATUS_HINTS: dict[Status, str] = {
    Status.TIMEOUT: Message("The time limit was reached. Look for a loop that never ends."),
    Status.CRASHED: Message("The Python process ended before this task was finished."),
}
# A description names the mistake and where to look. It never contains the corrected code.
MISTAKES: dict[str, str] = {
    "flipped-sign": Message(
        "A sign is flipped: the result points in the opposite direction. Check the order of each "
        "subtraction, and whether the update adds or subtracts."
    ),
    "flipped-threshold": Message("The comparison with the threshold is reversed."),
    "flipped-sigmoid": Message("The exponent in the sigmoid has the wrong sign."),
    "wrong-tie": Message("A sum of exactly 0 is on the wrong side of the threshold."),
    "negative-label": Message("The outputs in this exercise are 0 and 1, not -1 and 1."),
    "missing-bias": Message("A weighted sum lacks its bias."),
    "frozen-bias": Message("The bias is never updated."),
    "missing-learning-rate": Message("An update ignores the learning rate."),
    "missing-input": Message(
        "A weight's gradient or update lacks a factor: the input that the weight multiplies."
    ),
    "overwritten-sum": Message(
        "Only the last term of a sum counts. Does the loop assign with = where it must accumulate?"
    ),
    "sum-for-mean": Message("The gradient is a sum over the rows, but the loss is their mean."),
    "doubled-gradient": Message(
        "The gradient is twice its correct value. The loss has a factor of 1/2."
    ),
    "halved-gradient": Message(
        "The gradient is half its correct size. Differentiating the square cancels the 1/2 in the "
        "loss."
    ),
    "swapped-results": Message("The results for w and b are swapped."),
    "update-per-row": Message(
        "The parameters are updated after each row. This task makes one update per epoch, from all "
        "the rows."
    ),
    "epoch-count": Message("The loop runs for the wrong number of epochs. Check its range."),
    "stale-gradient": Message(
        "The gradient is computed only at the starting point. It changes with every update."
    ),
    "sequential-update": Message(
        "One parameter's update is computed after another parameter has changed. All the updates "
        "of a step must be computed from the same parameters."
    ),
    "never-zeroed": Message(
        "The gradients are not zeroed before each step, so they include those of earlier steps."
    ),
    "weight-numbering": Message(
        "w2 and w3 are swapped. The weights are numbered by input: w1 and w2 both multiply x1."
    ),
    "missing-activation": Message("A neuron does not apply its activation function."),
    "extra-activation": Message(
        "A neuron that must be linear applies ReLU. Check use_relu, also for the last layer."
    ),
    "missing-activation-derivative": Message(
        "The backward pass omits the derivative of the activation function."
    ),
    "missing-hidden-derivative": Message(
        "The backward pass omits the derivative of the hidden neurons' activation function."
    ),
    "missing-output-derivative": Message(
        "The backward pass omits the derivative of the output neuron's activation function."
    ),
    "derivative-argument": Message(
        "The sigmoid's derivative is computed from the wrong number. Distinguish a neuron's sum z "
        "from its output sigmoid(z)."
    ),
    "wrong-backward-weight": Message(
        "The backward pass uses the wrong weight. A hidden neuron's gradient is multiplied by the "
        "weight of its outgoing connection."
    ),
    "missing-backward-weight": Message(
        "The backward pass omits the weight between each hidden neuron and the output."
    ),
    "local-derivative": Message(
        "The gradient through this one operation is wrong. Check the local derivatives that it "
        "stores, their order, and that backward multiplies by them."
    ),
    "relu-tie": Message(
        "The derivative of ReLU at exactly 0 does not follow the exercise's convention."
    ),
    "zero-gradients": Message(
        "No gradient reaches the leaves. To find where it stops, print each node that backward "
        "processes, with its grad and its args."
    ),
    "missing-chain-rule": Message(
        "Each argument receives only the local derivative. The chain rule has a second factor."
    ),
    "overwritten-gradient": Message(
        "A Value that is used more than once must receive the sum of the contributions. Does "
        "backward assign with = instead of +=?"
    ),
    "backward-order": Message(
        "The backward pass is not in reverse topological order. Each node must pass its gradient on"
        " exactly once, after every node that uses it."
    ),
    "identical-weights": Message("The weights start equal. Each needs its own random number."),
    "missing-bias-parameter": Message("The parameters do not include the bias."),
    "parameter-order": Message("A neuron's parameters must list the bias last."),
    "shared-object": Message(
        "A list repeats one object. Multiplying a list does not copy its items."
    ),
    "no-update": Message(
        "The parameters do not change. Print their gradients just before the update. If all are 0, "
        "check that backward is called, after the zeroing, on a loss computed from the Values. "
        "Otherwise the update does not assign to data."
    ),
    "derivative-rule": Message(
        "This derivative rule disagrees with the finite differences of the operation's own "
        "function."
    ),
    "none-result": Message(
        "A result is None. That comes from a function that reaches no return statement, or from a"
        " method that modifies a list in place, such as reverse or append."
    ),
    "number-for-value": Message(
        "An int or a float is used where a Value is needed. Only a Value records its operations."
    ),
    "list-for-number": Message("A list may be used where one of its items is needed."),
    "exit": Message("The code exits the program. A function must return its result instead."),
    "keyboard-input": Message(
        "The code calls input(), but the checker passes data only as arguments."
    ),
    "top-level-code": Message(
        "The file's top-level code fails, so no task can run. Put your own tests under if "
        "__name__ == '__main__'."
    ),
    "undefined-name": Message(
        "The file has no function or class with this name. Check the spelling of its definition, "
        "and that the file belongs to this exercise."
    ),
    "wrong-shape": Message(
        "The result has the wrong type, length or nesting. Compare it with the expected one."
    ),
    "rounded-result": Message("The result is rounded. Return it with its full precision."),
    "early-return": Message(
        "A loop ends after its first iteration. Check the indentation of return."
    ),
    "repeated-bias": Message("The bias is added once for each input, instead of once per sum."),
    "sum-for-output": Message("The weighted sum z is used where the output y, 0 or 1, is needed."),
    "persistent-state": Message(
        "A call changes the result of the next one. Does it modify a list or a set that was "
        "created outside the call?"
    ),
    "item-for-sequence": Message(
        "A single item is used where a list or a tuple is needed. A tuple of one item needs a "
        "comma: (x,)."
    ),
    "caret-for-power": Message("In Python, the power operator is **, not ^."),
    "own-value": Message(
        "The cause can also be in your own Value. Test its file with: check autodiff autodiff.py"
    ),
    "float-only-rule": Message(
        "A derivative rule must also work on Values. Use the operations of ops.py instead of the "
        "math module, and step or sign instead of if."
    ),
}


def format_exercise_list() -> str:
    """Return the exercises, in the order of the course."""
    lines = [f" {name:<18}{gettext(summary)}" for name, summary in EXERCISES.items()]
    command = "python -m minineuron exercise perceptron"
    return "\n".join([*lines, "", gettext("To start one: {command}", command=command)])


def format_starter_confirmation(exercise: str, path: str) -> str:
    """Return the confirmation that the starter file `path` was written."""
    path = escape_text(f'"{path}"' if " " in path else path)
    text = gettext("Wrote {path}. Complete it in your editor, and check it with:", path=path)
    return f"{text}\n  python -m minineuron check {exercise} {path}"


def format_solution_results(results_by_path: Mapping[str, Sequence[Result]], width: int) -> str:
    """Return the details of a single solution, or a row for each of several."""
    if len(results_by_path) == 1:
        (results,) = results_by_path.values()
        # Later tasks build on earlier ones, so their details would mostly repeat the first's.
        first = next((r for r in results if r.status in PROBLEM_STATUSES or r.mistakes), None)
        parts = [
            (_format_result if result is first else _format_heading)(result, width)
            for result in results
            if result.status != Status.NOT_RUN
        ]
        summary = gettext("Tasks passed: {count} of {total}.", **_count_tasks(results))
        return "\n".join(parts).rstrip() + f"\n\n{summary}"
    rows = [[gettext("file"), gettext("tasks passed"), gettext("first problem")]]
    for path, results in results_by_path.items():
        score = "{count}/{total}".format(**_count_tasks(results))
        problem = next((_summarize_result(r) for r in results if r.status != Status.PASSED), "")
        rows.append([escape_text(path), score, problem])
    count = sum(map(_has_passed, results_by_path.values()))
    summary = gettext("Files passed: {count} of {total}.", count=count, total=len(rows) - 1)
    return f"{format_table(rows, width, repeated_columns=2, left_columns=3)}\n\n{summary}"


def format_core_results(results: Sequence[Result], width: int) -> str:
    """Return the first failed check of the core modules in detail, and the names of the others."""
    template = "Checks of the core modules passed: {count} of {total}."
    summary = gettext(template, **_count_tasks(results))
    if _has_passed(results):
        return summary
    first, *others = [result for result in results if result.status in PROBLEM_STATUSES]
    lines = [_format_result(first, width)]
    if others:
        lines.append(gettext("These also fail, possibly as a consequence:"))
        lines += [*[wrap_text(gettext(result.task), width, "  ") for result in others], ""]
    return "\n".join([*lines, summary])


def create_record(results: Sequence[Result]) -> dict[str, object]:
    """Return the JSON record of one solution, or of the core modules."""
    tasks = []
    for result in results:
        mistakes = [{"name": name, "description": MISTAKES[name]} for name in result.mistakes]
        tasks.append(result._asdict() | {"mistakes": mistakes})
    return {"passed": _has_passed(results), "tasks": tasks}


def create_files_record(
    exercise: str, results_by_path: Mapping[str, Sequence[Result]]
) -> dict[str, object]:
    """Return the JSON record of the solutions to an exercise."""
    files = [{"file": path} | create_record(results) for path, results in results_by_path.items()]
    return {"exercise": exercise, "passed": all(file["passed"] for file in files), "files": files}


def _has_passed(results: Sequence[Result]) -> bool:
    return all(result.status == Status.PASSED for result in results)


def _count_tasks(results: Sequence[Result]) -> dict[str, int]:
    statuses = [result.status for result in results if result.task != IMPORT_TASK]
    return {"count": statuses.count(Status.PASSED), "total": len(statuses)}


def _summarize_result(result: Result) -> str:
    error_type = escape_text(result.error or "").partition(":")[0]
    cause = ", ".join(result.mistakes) or error_type or gettext(STATUS_LABELS[result.status])
    return f"{gettext(result.task)}: {cause}"


def _format_heading(result: Result, width: int) -> str:
    label, title = gettext(STATUS_LABELS[result.status]), gettext(result.task)
    if result.file:
        name = escape_text(os.path.basename(result.file))
        title += " " + gettext("({file}, line {line})", file=name, line=result.line)
    return wrap_text(title, width, " " + pad_text(label, 13))


def _format_result(result: Result, width: int) -> str:
    output_lines = result.output.rstrip().split("\n")
    if len(output_lines) > MAX_OUTPUT_LINE_COUNT:
        output_lines[MAX_OUTPUT_LINE_COUNT - 1 :] = ["..."]
    fields = [(gettext("input"), result.input), (gettext("printed"), "\n".join(output_lines))]
    if result.status == Status.FAILED:
        fields.append((gettext("expected"), _format_value(result.expected)))
        fields.append((gettext("actual"), _format_value(result.actual)))
    fields += [(gettext("error"), result.error), (gettext("near match"), result.similar_name)]
    hints = [MISTAKES[name] for name in result.mistakes] or [STATUS_HINTS.get(result.status, "")]
    fields += [(gettext("hint"), gettext(hint)) for hint in hints]
    details = []
    for name, text in fields:
        for index, line in enumerate(text.split("\n") if text else []):
            prefix = "   " + pad_text("" if index else name, 11)
            indent = " " * (len(prefix) + 4 * (text is result.input))
            details.append(wrap_text(escape_text(line), width, prefix, indent) + "\n")
    return _format_heading(result, width) + "\n" + "".join(details)


def _format_value(value: object) -> str:
    if isinstance(value, list | tuple):
        items = ", ".join(map(_format_value, value))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    return f"{value + 0.0:.7g}" if isinstance(value, float) else str(value)
