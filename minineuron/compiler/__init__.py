"""The compiler: run ordinary code once on tracers instead of floats, and generate Python from it.

A tracer is a symbolic float that records each operation on a tape, a list of instructions.
Read tape.py, then steps.py. codegen.py turns a tape into fast Python, and audit.py looks for side
effects. backends.py and predictor.py are the interfaces, and load the rest on first use.
"""

import sys


def get_compile_threshold(batch_size: int = 1) -> int:
    """Return the row count (rows * epochs) at which eager training takes as long as compiling.

    Both times are proportional to the net's size. The constants were measured.
    """
    return 140 + 3 * (batch_size - 1)


def get_eager_reason(compiled: bool | None, row_count: int, batch_size: int = 1) -> str | None:
    """Return the reason to process `row_count` rows eagerly, or None to try compiling."""
    if compiled is not None:
        return None if compiled else "compiled=False"
    if row_count < (threshold := get_compile_threshold(batch_size)):
        return f"{row_count} rows is below the compile threshold of {threshold}"
    if sys.gettrace() or sys.monitoring.get_tool(sys.monitoring.DEBUGGER_ID):
        return "a debugger is active, and generated code would skip its breakpoints"
    return None
