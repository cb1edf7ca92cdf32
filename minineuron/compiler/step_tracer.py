"""Trace `training.step` on one row, and generate the loop over batches around it.

Every parameter, input and optimizer state is a tracer, and the step's effect is the new value of
each. With batches, the step has three sections: before, inside and after its loop over rows.

A tracer is a symbolic float that records its operations on a Tape, and a Ref names a variable or
a result there. A VectorTape also stores groups of weights as lists, each traced as one Vector.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple
lazy from inspect import Parameter, signature

from .. import training
from ..ops import Number
from ..optimizers import Optimizer, Update
from ..training import Example
from ..value import Value, find_leaves
from .audit import Audit
from .codegen import CodeGenerator, format_block, format_python_list
from .errors import require
from .state import CompileOptions, Program, TrainingStep, VectorProgram, get_state, set_state
from .tape import ADD, ONE, Ref, Tape, Tracer, get_ref, replace_globals
from .tracing import InputPattern, create_variable_names, find_all_leaf_values, trace
from .vector_tape import MIN_VECTOR_LENGTH, Role, VectorTape
from .vectors import Vector, record_tuple, vectorize_rule


class Section(NamedTuple):
    """One section of the step. With batches of 1, it is the entire step."""

    lines_before: list[str]
    results: dict[str, Number]  # the new value of each variable
    lines_after: list[str]

    def format_lines(self, generator: CodeGenerator, **more_results: Number) -> list[str]:
        """Return the code that assigns `results` and `more_results`."""
        assignments = generator.generate_assignments(more_results | self.results)
        return self.lines_before + assignments + self.lines_after


class StepTracer:
    """Traces one training step, on a Tape or a VectorTape."""

    def __init__(
        self, step: TrainingStep, examples: Sequence[Example], options: CompileOptions, audit: Audit
    ):
        self._step, self._options, self._audit = step, options, audit
        # These name the numbers of a row x1, x2, ..., and those of its targets t1, t2, ...
        self._patterns = [InputPattern([x[i] for x in examples], "xt"[i]) for i in range(2)]
        self._initial_state = _get_initial_state(step.optimizer)
        parameters, penalized = step.optimizer.parameters, set(step.penalized)
        self._names = create_variable_names(parameters)
        self._variables: dict[Ref, tuple[Value, Role]] = {
            name: (p, "penalized" if p in penalized else "trained")
            for name, p in zip(self._names, parameters)
        }
        # A frozen Value is an autograd leaf that the loss may read and the optimizer never updates.
        frozen = set(find_all_leaf_values()) - set(parameters) if options.reloads_frozen else ()
        self._frozen = {f"c{i}": value for i, value in enumerate(frozen, 1)}
        self._variables |= {name: (value, "frozen") for name, value in self._frozen.items()}

    def create_vector_tape(self) -> VectorTape | None:
        """Trace the forward pass alone, and return a tape that vectorizes it, if possible."""
        # `is_exact` requires the rounding of eager code, which vectorization changes.
        if self._options.is_exact or len(self._names) < MIN_VECTOR_LENGTH:
            return None
        tape = VectorTape(is_exact=False, variables=self._variables, groups=None)
        row_count = self._options.row_count
        with self._trace(tape) as (compute_loss, example):
            groups, scalar_budget = tape.select_groups(compute_loss(*example), row_count)
        # Dot products stay scalar for the first `scalar_budget` multiplications, here 0 or inf.
        if not groups and scalar_budget:  # No weight group and no dot product is vectorized.
            return None
        return VectorTape(False, self._variables, groups, scalar_budget)

    @contextmanager
    def _trace(self, tape: Tape) -> Iterator[tuple[Callable[..., Value], Any]]:
        """Enter a trace in which each Value's data is a tracer. Yield the loss and an example."""

        def compute_loss(row: list[float], targets: list[float]) -> Value:
            loss = self._step.loss(row, targets)
            if isinstance(tape, VectorTape):
                tape.rewrite_graph(loss)
            enable_copy_on_write(find_leaves(loss))  # Frozen Values also receive gradients.
            return loss

        with trace(tape, self._audit) as enable_copy_on_write:
            enable_copy_on_write([self._step.optimizer, *[v for v, _ in self._variables.values()]])
            # The epoch count is not traced, so code that reads it must fail to compile.
            self._step.optimizer.epoch_state = None  # type: ignore[assignment]
            for name, (value, _) in self._variables.items():
                value.data = tape.variable(str(name))
            yield compute_loss, tuple(pattern.create_tracers(tape) for pattern in self._patterns)
            is_unchanged = all(get_ref(v.data) == name for name, v in self._frozen.items())
            require(is_unchanged, "the code changes a Value that is not a parameter")

    def generate_program(self, tape: Tape, is_batched: bool) -> Program:
        """Trace the entire step on `tape`, and return its generated code."""
        _, optimizer, l2, penalized = self._step
        vector_leaves = tape.leaves if isinstance(tape, VectorTape) else {}
        indices: dict[Ref, int] = {name: i for i, name in enumerate(self._names)}
        groups = [[indices.pop(ref) for ref in group] for group in vector_leaves]
        layout = _create_layout([*indices.values(), *groups], len(self._initial_state))
        weights = [*map(str, indices), *[f"W{i + 1}" for i in range(len(vector_leaves))]]
        recorder = _SectionRecorder(tape, optimizer, weights, layout)

        with self._trace(tape) as (compute_loss, example):
            if vector_leaves:  # The optimizer sees each group as one parameter.
                parameters_by_ref = {ref: self._variables[ref][0] for ref in indices}
                parameters_by_ref |= {group[0]: leaf for group, leaf in vector_leaves.items()}
                optimizer.parameters = list(parameters_by_ref.values())
                optimizer.rule = vectorize_rule(optimizer.rule)
                roles = {p: self._variables[ref][1] for ref, p in parameters_by_ref.items()}
                penalized = [p for p, role in roles.items() if role == "penalized"]
            optimizer.states = [()] * len(weights)
            batch: Any = recorder.iterate_once(example) if is_batched else [example]
            row_count = tape.variable("count") if is_batched else 1
            # A generator has no length, so inside the step, len(batch) must return `count`.
            step = replace_globals(training.step, len=lambda x: row_count if x is batch else len(x))
            recorder.begin_section()
            batch_loss = step(compute_loss, batch, optimizer, l2, penalized)
            total = tape.variable("subtotal" if is_batched else "total") + batch_loss
            recorder.end_section()
            is_complete = len(recorder.sections) == (3 if is_batched else 1)
            require(is_complete, "the step skips or repeats its loop")

        generator = CodeGenerator(tape)
        format_loop = _format_batch_loop if is_batched else _format_row_loop
        loop_prefix = f"for {', '.join(pattern.unpacking_target for pattern in self._patterns)} in"
        loop = format_loop(generator, loop_prefix, recorder, total)
        frozen = {name: v for name, v in self._frozen.items() if name in generator.used_variables}
        body = [
            f"{format_python_list(recorder.names)} = state",
            *([f"{format_python_list(frozen)} = [c.data for c in frozen]"] if frozen else []),
            "total = 0.0",
            *format_block("try:", loop),
            *format_block("finally:", [f"state[:] = {format_python_list(recorder.names)}"]),
            "return total",
        ]
        source, train = generator.define_function("train(frozen, state, examples, size)", body)
        arguments = optimizer, self._initial_state, source, partial(train, list(frozen.values()))
        return VectorProgram(*arguments, layout) if vector_leaves else Program(*arguments)


class _SectionRecorder:
    """Sets the optimizer's variables to tracers at the start of a section, and reads them after."""

    def __init__(self, tape: Tape, optimizer: Optimizer, weights: list[str], layout: list[Any]):
        self._tape, self._optimizer, self._layout = tape, optimizer, layout
        rule_states = [f"m{i + 1}" for i in range(len(layout) - len(weights) - 2)]
        self.names = [*weights, *rule_states, "rate", "step"]
        self.grad_names = [f"d{name}" for name in weights]
        self.sections: list[Section] = []

    def iterate_once(self, example: Example) -> Iterator[Example]:
        """Yield one example, and delimit the sections before, inside and after the step's loop.

        The gradients of vectors are not summed row by row. Each row appends its terms to a
        list, which is summed after the loop.
        """
        parameters = self._optimizer.parameters
        vectors = dict.fromkeys(p for p in parameters if isinstance(p.data, Vector))
        require(all(type(p.grad) is float for p in vectors), "the gradients are not zeroed")
        self.end_section(self._get_grads_by_name(vectors))
        self.begin_section()
        for p in vectors:
            p.grad = 0.0
        yield example
        term_indices: dict[Ref, int] = {}
        sums: list[Number] = [p.grad for p in vectors]
        sums = [
            grad.sum_over_batch(term_indices) if type(grad) is Vector else grad for grad in sums
        ]
        self.end_section(self._get_grads_by_name(vectors))
        if term_indices:
            before, inside = self.sections
            before.lines_after.append("batch_terms = []")
            inside.results["terms"] = Tracer(
                self._tape, record_tuple(self._tape, list(term_indices))
            )
            inside.lines_after.append("batch_terms.append(terms)")
        self.begin_section()
        for p, grad in zip(vectors, sums):
            p.grad = grad

    def _get_grads_by_name(self, excluded: Container[Value]) -> dict[str, Number]:
        pairs = zip(self.grad_names, self._optimizer.parameters)
        return {name: p.grad for name, p in pairs if p not in excluded}

    def begin_section(self) -> None:
        """Replace each weight, gradient and optimizer state by its variable."""
        set_state(self._optimizer, list(map(self._create_variable, self.names, self._layout)))
        for p, name, index in zip(self._optimizer.parameters, self.grad_names, self._layout):
            p.grad = self._create_variable(name, index)

    def _create_variable(self, name: str, index: int | list[int]) -> Number:
        if isinstance(index, int):
            return self._tape.variable(name)
        return Vector(self._tape, len(index), {name: 1.0})

    def end_section(self, grads: dict[str, Number] | None = None) -> None:
        """Append a Section that assigns `grads`, the weights and the optimizer state."""
        tape, state = self._tape, get_state(self._optimizer)
        require(len(state) == len(self.names), "the update rule's state changes in size")
        section = Section(tape.sampling_lines, grads or {}, [])  # The lines draw random numbers.
        for name, value in zip(self.names, state):
            if type(value) is not Vector:
                section.results[name] = value
            elif value.is_sparse_update(name) and not self._optimizer.states[0]:
                # With no optimizer state, nothing else refers to the list, so update it in place.
                section.results[f"change{name}"] = Tracer(tape, value.record_sparse())
                section.lines_after.append(f"add_sparse({name}, change{name})")
            else:
                section.results[name] = Tracer(tape, value.record_dense())
        self.sections.append(section)
        tape.sampling_lines = []


def _create_layout(weight_layout: list[Any], size: int) -> list[Any]:
    """Return `VectorProgram.layout`. Each weight has `size` numbers of optimizer state.

    `weight_layout` has an index for each scalar weight, and a list of indices for each vector.
    """
    count = sum(1 if type(x) is int else len(x) for x in weight_layout)
    layout = weight_layout.copy()
    for x in weight_layout:
        for start in range(count, count + size):
            layout.append(start + x * size if type(x) is int else [start + i * size for i in x])
    return [*layout, count * (1 + size), count * (1 + size) + 1]


def _get_initial_state(optimizer: Optimizer) -> Update:
    """Return the defaults of the update rule's parameters after (w, grad, rate, step_count)."""
    (state_size, *other_sizes) = set(map(len, optimizer.states))
    require(not other_sizes, "the update rule's state differs in size between parameters")
    if not state_size:
        return ()
    parameters = list(signature(optimizer.rule).parameters.values())
    initial = [p.default for p in parameters[4:] if p.kind <= Parameter.POSITIONAL_OR_KEYWORD]
    numbers = [*initial, *get_state(optimizer)]
    is_numeric = len(initial) == state_size and set(map(type, numbers)) <= {int, float}
    require(is_numeric, "the update rule's state must be numbers, each with a default value")
    return tuple(initial)


# These two functions generate the equivalent of the loop in `EagerBackend._take_steps`.


def _format_row_loop(
    generator: CodeGenerator, loop_prefix: str, recorder: _SectionRecorder, total: Number
) -> list[str]:
    (section,), after_loop = recorder.sections, []
    # If the update rule never reads the step count, as with SGD, count the steps after the loop.
    next_step = generator.tape.record(ADD, "step", ONE).ref
    is_unread = all(next_step not in args for _, args in generator.tape.instructions)
    if is_unread and get_ref(section.results["step"]) == next_step:
        del section.results["step"]
        after_loop = ["step += len(examples)"]
    lines = section.format_lines(generator, total=total)
    is_unread = generator.used_variables.isdisjoint(recorder.grad_names)
    require(is_unread, "the gradients are not zeroed")
    return format_block(f"{loop_prefix} examples:", lines) + after_loop


def _format_batch_loop(
    generator: CodeGenerator, loop_prefix: str, recorder: _SectionRecorder, total: Number
) -> list[str]:
    before, inside, after = recorder.sections
    before_lines = before.format_lines(generator)
    is_assigned = all(get_ref(before.results.get(d, 0.0)) != d for d in recorder.grad_names)
    is_unread = generator.used_variables.isdisjoint(recorder.grad_names)
    require(is_assigned and is_unread, "the gradients are not zeroed")
    body = [
        "batch = examples[start : start + size]",
        "count, subtotal = len(batch), 0.0",
        *before_lines,
        *format_block(f"{loop_prefix} batch:", inside.format_lines(generator, subtotal=total)),
        "total += subtotal",
        *after.format_lines(generator),
    ]
    return format_block("for start in range(0, len(examples), size):", body)
