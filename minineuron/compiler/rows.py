"""Compile a function from a row to floats, such as a net's forward pass.

An Audit checks one eager call for side effects. A second call runs on tracers, symbolic floats that
record their operations on a tape, from which the code is generated.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import Any

from ..value import Value
from .audit import Audit
from .codegen import CodeGenerator, format_block, format_python_list
from .errors import NotCompilableError, require
from .tape import Ref
from .tracing import InputPattern, create_variable_names, lock_compiler, trace
from .vector_tape import Role, VectorTape, get_scalar_budget

type CompiledRowFunction = Callable[[Sequence[Any]], list[list[float]]]


def compile_row_function(
    function: Callable[[Any], list[float]],
    parameters: list[Value],
    rows: Sequence[Any],
    allow_user_code: bool,
) -> tuple[list[float], CompiledRowFunction | NotCompilableError]:
    """Run the first row eagerly. Return its outputs, and the compiled function or the error.

    Unless `allow_user_code`, Python code from outside this package is not compilable.
    """
    audit, parameters = Audit(allow_user_code, mutable=parameters), list(dict.fromkeys(parameters))
    with lock_compiler():
        first_outputs = audit.run(function, rows[0])
        try:
            audit.check_side_effects()
            compiled = _generate_function(function, parameters, rows, audit)
            audit.restore_rng_states()
            require(compiled(rows[:1]) == [first_outputs], "the code is not deterministic")
        except NotCompilableError as error:
            return first_outputs, error
    return first_outputs, compiled


def _generate_function(
    function: Callable[[Any], list[float]],
    parameters: list[Value],
    rows: Sequence[Any],
    audit: Audit,
) -> CompiledRowFunction:
    # No parameter is updated ("frozen"). Dot products past `scalar_budget` products are vectorized.
    # `is_exact` forbids optimizations that change the rounding. `inf` is the expected row count.
    names = create_variable_names(parameters)
    variables: dict[Ref, tuple[Value, Role]] = {n: (p, "frozen") for n, p in zip(names, parameters)}
    tape = VectorTape(is_exact=True, variables=variables, scalar_budget=get_scalar_budget(inf))
    pattern = InputPattern(rows, "x")  # It unpacks a row into the variables x1, x2, ...
    inputs = pattern.create_tracers(tape)
    tracers = list(map(tape.variable, names))
    with trace(tape, audit) as enable_copy_on_write:
        enable_copy_on_write(parameters)
        for p, tracer in zip(parameters, tracers):
            p.data = tracer
        outputs = {f"o{i}": output for i, output in enumerate(function(inputs), 1)}
        is_unchanged = all(p.data is tracer for p, tracer in zip(parameters, tracers))
        require(is_unchanged, "the code changes a parameter")

    generator = CodeGenerator(tape)  # `sampling_lines` draw the function's random numbers.
    loop_body = [*tape.sampling_lines, *generator.generate_assignments(outputs)]
    loop_body.append(f"results.append({format_python_list(outputs)})")
    used = {x.ref: p for x, p in zip(tracers, parameters) if x.ref in generator.used_variables}
    body = [
        f"{format_python_list(used)} = [p.data for p in parameters]",
        "results = []",
        *format_block(f"for {pattern.unpacking_target} in rows:", loop_body),
        "return results",
    ]
    _, predict = generator.define_function("predict(parameters, rows)", body)
    return partial(predict, list(used.values()))
