"""The two ways to run training steps, eager and compiled, behind one interface."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf

from .. import training
from ..training import Example
from . import get_compile_threshold, get_eager_reason
from .state import CompileOptions, Program, State, TrainingStep, create_checkpoint
lazy from .steps import compile_program


class EagerBackend:
    """Runs `training.step` as it is written, on the model's Values (autograd scalars)."""

    def __init__(self, step: TrainingStep, eager_reason: str | None = None):
        self.step, self.eager_reason = step, eager_reason
        self.source: str | None = None

    def train(self, examples: Sequence[Example], batch_size: int) -> float:
        """Take a step for each batch. Return the summed loss, or inf after an overflow."""
        try:
            return self._take_steps(examples, batch_size, 0.0)
        except OverflowError:
            return inf

    def _take_steps(self, examples: Sequence[Example], batch_size: int, total_loss: float) -> float:
        loss, optimizer, l2, penalized = self.step
        for start in range(0, len(examples), batch_size):
            batch = examples[start : start + batch_size]
            total_loss += training.step(loss, batch, optimizer, l2, penalized)
        return total_loss

    def sum_parameters(self) -> float:
        """Return a sum that is finite only if every parameter is."""
        return sum([p.data for p in self.step.optimizer.parameters])

    def create_checkpoint(self) -> Callable[[], None]:
        """Return a function that restores the current parameters and optimizer state."""
        return create_checkpoint(self.step.optimizer)

    def flush(self) -> None:
        """Copy any buffered weights and optimizer state to the Values and the optimizer."""

    def invalidate(self) -> None:
        """Discard any generated code, because the traced code may have changed."""


class CompiledBackend(EagerBackend):
    """Compiles the step on first use, and falls back to eager execution if that fails.

    The latest weights stay in `_state` until `flush` writes them to the Values.
    """

    def __init__(self, step: TrainingStep, options: CompileOptions):
        super().__init__(step)
        self._options = options
        self._program: Program | None = None  # the generated training loop
        self._state: State | None = None  # None if the Values hold the latest weights

    def _take_steps(self, examples: Sequence[Example], batch_size: int, total_loss: float) -> float:
        if not self._program and not self.eager_reason:
            restore_checkpoint = self.create_checkpoint()
            first_loss, result = compile_program(self.step, examples, batch_size, self._options)
            if not isinstance(result, Exception):
                self._program, self.source = result, result.source
            elif self._options.is_required:
                restore_checkpoint()
                raise result
            else:  # The first step has already run eagerly, so skip its batch.
                self.eager_reason, self.source = result.reason, None
                total_loss, examples = first_loss, examples[batch_size:]
        if self._program:
            previous_state = self._state or self._program.read_state()
            self._state = self._program.copy_state(previous_state)
            try:
                return self._program.run(self._state, examples, batch_size)
            except (ArithmeticError, ValueError) as error:
                # Run these examples again eagerly, as that error names the failing operation.
                self._write_back_state(self._program, previous_state)
                # Code that rereads the untrained Values in each call is kept for later calls.
                if not self._options.reloads_frozen:
                    self._program, self.eager_reason = None, f"the compiled code raised {error!r}"
        return super()._take_steps(examples, batch_size, total_loss)

    def sum_parameters(self) -> float:
        if self._program and self._state:
            return self._program.sum_state(self._state)
        return super().sum_parameters()

    def create_checkpoint(self) -> Callable[[], None]:
        if not self._program:
            return super().create_checkpoint()
        self._state = self._state or self._program.read_state()
        return partial(self._write_back_state, self._program, self._state)

    def _write_back_state(self, program: Program, state: State) -> None:
        program.write_state(state)
        self._state = None

    def flush(self) -> None:
        if self._program and self._state:
            self._write_back_state(self._program, self._state)

    def invalidate(self) -> None:
        self.flush()
        self._program = None


def create_backend(
    step: TrainingStep, row_count: int, batch_size: int, compiled: bool | None, is_exact: bool
) -> EagerBackend:
    """Choose the backend for a run of `row_count` rows.

    compiled=None decides by `row_count`. With `is_exact`, or in a short run, compiled results equal
    eager ones bit for bit.
    """
    if reason := get_eager_reason(compiled, row_count, batch_size):
        return EagerBackend(step, reason)
    is_short = row_count < get_compile_threshold(batch_size)
    return CompiledBackend(step, CompileOptions(bool(compiled), is_exact or is_short, row_count))
