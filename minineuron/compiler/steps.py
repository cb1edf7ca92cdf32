"""Compile the training step, by running the one in training.py on tracers (symbolic floats).

The first step runs eagerly, under an audit. If that finds no side effect, step_tracer.py runs a
second step on tracers and generates code from it. That code must then reproduce the eager step.
The option `is_required` means compiled=True, and `is_exact` requires bit-identical results.
"""

import math
from collections.abc import Sequence
from contextlib import suppress

from .. import training
from ..training import Example
from .audit import Audit
from .errors import NotCompilableError, require
from .state import CompileOptions, Program, TrainingStep, create_checkpoint, get_state
from .step_tracer import StepTracer
from .tape import Tape
from .tracing import lock_compiler


def compile_program(
    step: TrainingStep, examples: Sequence[Example], batch_size: int, options: CompileOptions
) -> tuple[float, Program | NotCompilableError]:
    """Take the first step eagerly. Return its loss, and the Program or the reason for having none.

    If there is a Program, that step is undone, so that all steps of a run use the same arithmetic.
    """
    loss, optimizer, l2, penalized = step
    batch, restore_initial_state = examples[:batch_size], create_checkpoint(optimizer)
    audit = Audit(allow_user_code=options.is_required, mutable=[*optimizer.parameters, loss])

    def generate_verified_program(step_tracer: StepTracer, tape: Tape) -> Program:
        """Generate a Program, and verify that it reproduces the eager step on the first batch."""
        program = step_tracer.generate_program(tape, is_batched=batch_size > 1)
        try:
            restore_initial_state()
            audit.restore_rng_states()
            is_equal = _reproduces_step(program, batch, first_loss, expected)
        finally:
            restore_post_step_state()
        require(is_equal, "the code does not do the same arithmetic for every row")
        return program

    with lock_compiler():
        audited_batch = audit.restrict_to_first_row(batch)  # Later rows run, but unaudited.
        first_loss = audit.run(training.step, loss, audited_batch, optimizer, l2, penalized)
        restore_post_step_state, expected = create_checkpoint(optimizer), get_state(optimizer)
        try:
            audit.check_side_effects()
            step_tracer, program = StepTracer(step, examples, options, audit), None
            with suppress(NotCompilableError):  # The fallback, scalar code, supports more.
                if tape := step_tracer.create_vector_tape():  # It stores weights in lists.
                    program = generate_verified_program(step_tracer, tape)
            program = program or generate_verified_program(step_tracer, Tape(options.is_exact))
        except NotCompilableError as error:
            return first_loss, error
    restore_initial_state()
    audit.restore_rng_states()
    optimizer.zero_grad()
    return first_loss, program


def _reproduces_step(
    program: Program, batch: Sequence[Example], loss: float, expected: list[float]
) -> bool:
    parameters, state = program.optimizer.parameters, program.read_state()
    tolerance = 1e-6 * max(abs(p.data - weight) for p, weight in zip(parameters, expected))
    if not math.isfinite(loss + tolerance):
        return True  # The caller reports the divergence.
    try:
        actual_loss = program.run(state, batch, len(batch))
    except ArithmeticError, ValueError:
        return False
    program.write_state(state)
    return math.isclose(actual_loss, loss, abs_tol=1e-12) and all(
        math.isclose(p.data, weight, abs_tol=tolerance) for p, weight in zip(parameters, expected)
    )
