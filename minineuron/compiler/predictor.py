"""Evaluate a function of Values (autograd scalars) on rows, JIT-compiled if there are enough.

>>> w = Value(2.0)
>>> predict = jit(lambda row: [w * row[0] + 1])
>>> predict([3])
[7.0]
>>> w.data = 10.0
>>> predict([3])
[31.0]
"""

from collections.abc import Callable, Sequence
from typing import Any

from ..net import Row
from ..optimizers import Parameters, flatten_parameters
from ..validation import validate_numbers
from ..value import Value, as_value
from . import get_eager_reason
lazy from .rows import CompiledRowFunction, compile_row_function
lazy from .tracing import find_all_leaf_values

type RowFunction = Callable[[Any], Value | float | Sequence[Value | float]]


class Predictor:
    """Maps rows to floats. Between calls, only the data of `get_parameters()` may change.

    `compiled` forces or disables compilation. None decides by the number of rows.
    """

    def __init__(
        self,
        function: RowFunction,
        get_parameters: Callable[[], list[Value]],
        compiled: bool | None = None,
    ):
        self._function, self._get_parameters, self._compiled = function, get_parameters, compiled
        self._program: CompiledRowFunction | None = None

    def __call__(self, rows: Sequence[Any], expected_call_count: int = 1) -> list[list[float]]:
        """Return the outputs for each row.

        `expected_call_count` is the number of such calls that would amortize the compile time.
        """
        first_outputs = []
        row_count = expected_call_count * len(rows)
        if rows and not self._program and not get_eager_reason(self._compiled, row_count):
            first_outputs, rows = [self._compile(rows)], rows[1:]
        if self._program:
            try:
                return first_outputs + self._program(rows)
            except ArithmeticError, ValueError:
                pass  # Run the rows again eagerly, as that error names the failing operation.
        return first_outputs + list(map(self._evaluate_eagerly, rows))

    def invalidate(self) -> None:
        """Discard any generated code, because the traced code may have changed."""
        self._program = None

    def _compile(self, rows: Sequence[Any]) -> list[float]:
        """Try to compile the function, and return its outputs for the first row."""
        function, parameters = self._evaluate_eagerly, self._get_parameters()
        allow_user_code = bool(self._compiled)  # whether to trace code outside this package
        first_outputs, result = compile_row_function(function, parameters, rows, allow_user_code)
        if not isinstance(result, Exception):
            self._program = result
        elif self._compiled:
            raise result
        else:
            self._compiled = False
        return first_outputs

    def _evaluate_eagerly(self, row: Any) -> list[float]:
        outputs = self._function(row)
        if isinstance(outputs, Value | float | int):
            outputs = [outputs]
        return [as_value(output).data for output in outputs]


def jit(function: RowFunction, parameters: Parameters = ()) -> Callable[[Row], list[float]]:
    """Compile a net, or any function from a row to Values, for fast calls on one row at a time.

    The function is traced once for each row length, so it must do the same arithmetic for every
    row, and have no side effects. Each call reads the current data of the Values that it uses,
    whether or not `parameters` lists them.
    """
    if not callable(function):
        raise TypeError(f"jit takes a net or a function of one row, not {function!r:.40}")
    explicit_parameters = flatten_parameters(parameters or ())
    predictors: dict[int, Predictor] = {}  # by row length

    def predict(row: Row) -> list[float]:
        numbers = validate_numbers(row, "the row")
        if len(numbers) not in predictors:
            predictors[len(numbers)] = Predictor(
                function, lambda: explicit_parameters + find_all_leaf_values(), compiled=True
            )
        return predictors[len(numbers)]([numbers])[0]

    return predict
