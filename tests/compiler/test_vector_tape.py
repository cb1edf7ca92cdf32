"""Vectorized generated code for wide nets and embedding tables, compared with eager mode.

`pick(table, i)` is a traceable `table[i]`, and `Noise` is a traceable `random.Random`.
`history.source` is the generated code, `rate` is the learning rate, and `batch` is the batch size.
"""

import signal
from functools import partial
from random import Random
from unittest import mock, skipUnless

from minineuron import (
    DivergenceError,
    Net,
    Noise,
    Optimizer,
    Value,
    compile_step,
    dot,
    grad,
    jit,
    minimize,
    ops,
    pick,
)
from minineuron.compiler import vector_tape

from ..helpers import TestCase, flatten

OPTIMIZERS = "sgd", "momentum", "adam"


def update_by_tanh(w, gradient, rate, step_count, previous=0.0):
    """A nonlinear update rule, whose new state is its `gradient` argument unchanged."""
    return w - rate * ops.tanh(gradient + previous), gradient


def create_matrix(rng, height, width):
    return [[Value(rng.gauss(0, 0.3)) for _ in range(width)] for _ in range(height)]


def create_rows(rng, row_count, width, density=1.0):
    """Return random input rows. `density` is the probability that an input is nonzero."""
    return [
        [rng.random() * (rng.random() < density) for _ in range(width)] for _ in range(row_count)
    ]


def choose_options(rng):
    return {
        "optimizer": rng.choice([*OPTIMIZERS, "sgd", update_by_tanh]),
        "batch": rng.choice([1, 1, 3]),
        "l2": rng.choice([0, 0.03]),
        "max_grad_norm": rng.choice([None, None, 0.1]),
        "rate": 0.01,
        "epochs": 27,
    }


class VectorCase(TestCase):
    def setUp(self):
        super().setUp()
        # Code is vectorized above this many multiplications, so 0 includes even small nets.
        self.enterContext(mock.patch.object(vector_tape, "MAX_SCALAR_PRODUCTS", 0))

    def assert_compiled_matches_eager(self, create_model, uses_vectors=True, **options):
        """`create_model(rng)` returns the loss, the parameters, the rows and the frozen Values."""
        results = []
        for compiled in False, True:
            loss, parameters, rows, frozen = create_model(Random(0))
            history = minimize(loss, parameters, rows, compiled=compiled, **options)
            values = flatten([parameters, frozen])
            results.append([history.losses, [v.data for v in values], [v.grad for v in frozen]])
        self.assert_close(*results, tolerance=1e-8)
        # The generated code names its weight vectors W1, W2, ...
        self.assertEqual("W1" in history.source, uses_vectors)


class WideNets(VectorCase):
    def test_random_nets_and_options_match_eager_mode(self):
        rng = Random(28)
        for index in range(30):
            sizes = [rng.randint(16, 20), *rng.choice([[3], [16, 2], [17, 16]]), rng.randint(2, 3)]
            net = Net(sizes, activation=rng.choice(["relu", "tanh"]), output="softmax", seed=index)
            rows = create_rows(rng, 7, sizes[0], density=rng.choice([1, 0.3]))
            options = choose_options(rng) | {"learn_bias": rng.random() < 0.6}
            with self.subTest(index, sizes=sizes, **options):
                eager_net, targets = net.copy(), [i % 2 for i in range(7)]
                history = net.fit(rows, targets, loss="cross-entropy", compiled=True, **options)
                eager = eager_net.fit(
                    rows, targets, loss="cross-entropy", compiled=False, **options
                )
                self.assertIn("sumprod", history.source)
                self.assert_close(history.losses, eager.losses, tolerance=1e-8)
                self.assert_close(
                    *[list(n.state_dict().values()) for n in (net, eager_net)], tolerance=1e-8
                )
                self.assert_close(net.optimizer.states, eager_net.optimizer.states, tolerance=1e-8)
                self.assertEqual(
                    net.predict(rows, compiled=True), net.predict(rows, compiled=False)
                )

    def test_jit_matches_the_eager_outputs_exactly_for_the_current_weights(self):
        net, rows = Net([20, 17, 2], activation="tanh"), create_rows(Random(1), 3, 20)
        predict = jit(net)
        for epoch in range(2):
            with self.subTest(epoch):
                self.assertEqual(list(map(predict, rows)), net.predict(rows, compiled=False))
                net.fit(rows, [[0, 1]] * 3, epochs=1)

    def test_compile_step_reads_the_current_weights_of_a_frozen_layer(self):
        rows, results = create_rows(Random(2), 4, 20), []
        for is_compiled in True, False:
            net = Net([20, 17, 1], activation="tanh")
            loss, parameters = partial(net.compute_loss, "squared"), net.layers[1].parameters()
            optimizer = Optimizer(parameters, "adam")
            step = compile_step(loss, optimizer)
            for _ in range(3):
                if is_compiled:
                    step(rows, [1] * 4)
                else:
                    minimize(
                        loss, parameters, rows, [1] * 4, epochs=1, optimizer=optimizer, batch=4
                    )
                net.layers[0].neurons[0].weights[0].data += 1
            results.append(net.weights)
        self.assert_close(*results, tolerance=1e-9)

    def test_a_patch_to_dot_takes_effect(self):
        def compute_half_dot(*args, compute=ops.dot.compute):
            return compute(*args) / 2

        net, rows = Net([20, 1]), [[0.0] * 20, [1.0] * 20]
        with mock.patch.object(ops.dot, "compute", compute_half_dot):
            self.assertEqual(net.predict(rows, compiled=True), net.predict(rows, compiled=False))

    @skipUnless(hasattr(signal, "setitimer"), "needs an interval timer")
    def test_a_keyboard_interrupt_keeps_the_completed_steps(self):
        net, rows = Net([20, 1], output="linear"), create_rows(Random(3), 50, 20)

        def interrupt_generated_code(_, frame):
            if frame.f_code.co_filename == "<minineuron>":
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                raise KeyboardInterrupt

        def start_timer(epoch):
            """A constant learning rate schedule that starts the timer in epoch 2."""
            if epoch == 2:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.01, 0.001)
            return 0.01

        previous = signal.signal(signal.SIGVTALRM, interrupt_generated_code)
        self.addCleanup(signal.signal, signal.SIGVTALRM, previous)
        with self.assertRaises(KeyboardInterrupt):
            net.fit(rows * 1000, [1] * 50_000, rate=start_timer, shuffle=False, compiled=True)
        self.assertLess(net.evaluate(rows, [1] * 50), 1e-3)
        self.assertEqual({type(p.data) for p in net.parameters()}, {float})


class SharedWeights(VectorCase):
    def assert_loss_compiles(self, compute_loss, uses_vectors, frozen_count=0):
        """`compute_loss(ws, row)` receives a matrix, whose first `frozen_count` rows are frozen."""

        def create_model(rng):
            ws = create_matrix(rng, 16, 16)
            frozen = flatten(ws[:frozen_count])
            return (
                lambda row, _: compute_loss(ws, row),
                ws[frozen_count:],
                create_rows(rng, 6, 16),
                frozen,
            )

        for rule, batch in ("sgd", 1), ("adam", 2):
            with self.subTest(rule):
                options = {"optimizer": rule, "batch": batch, "rate": 0.003, "epochs": 27}
                self.assert_compiled_matches_eager(create_model, uses_vectors, **options)

    def test_a_matrix_shared_across_time_steps_is_vectorized(self):
        def compute_loss(ws, state):
            for _ in range(3):
                state = [dot(row, state).tanh() for row in ws]
            return dot(state, state)

        self.assert_loss_compiles(compute_loss, uses_vectors=True)
        self.assert_loss_compiles(compute_loss, uses_vectors=True, frozen_count=5)

    def test_a_matrix_that_is_also_used_transposed_is_not_vectorized(self):
        def compute_loss(ws, row):
            latent = [dot(weights, row).tanh() for weights in ws]
            return sum(dot(column, latent) ** 2 for column in zip(*ws))

        self.assert_loss_compiles(compute_loss, uses_vectors=False)

    def test_weights_that_are_reused_in_other_expressions_match_eager_mode(self):
        losses = {
            "scalar": lambda ws, x: dot(ws[0], x) ** 2 + dot(ws[1], x) * ws[0][3],
            "linear": lambda ws, x: dot(ws[0], x) ** 2 + dot(ws[1], x) + ws[0][3],
            "both sides": lambda ws, x: dot(ws[0], ws[1]) * dot(x, ws[2]) + dot(ws[0], ws[0]),
            "detached": lambda ws, x: dot(ws[0], x) * dot(ws[1], [w.detach() for w in ws[0]]),
            "repeated": lambda ws, x: dot([ws[0][0]] * 16, x) ** 2 + dot(ws[1], x),
        }
        for name, compute_loss in losses.items():
            with self.subTest(name):
                self.assert_loss_compiles(compute_loss, uses_vectors=True)

    def test_a_loss_that_calls_grad_is_not_vectorized(self):
        def compute_loss(ws, row):
            xs = list(map(Value, row))
            return grad(dot(ws[0], xs).tanh(), xs[:1])[0] ** 2

        self.assert_loss_compiles(compute_loss, uses_vectors=False)


class TableLookups(VectorCase):
    def test_lookups_with_random_options_match_eager_mode(self):
        def create_model(rng):
            table, frozen = create_matrix(rng, 9, 8), create_matrix(rng, 9, 2)
            (offsets,), (ws,), noise = create_matrix(rng, 1, 20), create_matrix(rng, 1, 18), Noise()

            def compute_loss(row, _):
                xs = [*pick(table, row[0]), *pick(table, row[1]), *pick(frozen, row[1])]
                target = pick(range(20), row[0]) / 9 + noise.random()
                return (dot(ws, xs) + pick(offsets, row[1]) - target) ** 2

            rows = [[rng.randrange(9), rng.randrange(9)] for _ in range(6)] + [[4, 4]]
            return compute_loss, [table, offsets, ws], rows, []

        rng = Random(29)
        for index in range(20):
            options = choose_options(rng)
            with self.subTest(index, **options):
                self.assert_compiled_matches_eager(create_model, **options)

    def test_the_loss_reads_a_table_row_before_it_is_updated_in_place(self):
        def create_model(rng):
            table = create_matrix(rng, 8, 2)
            return lambda row, _: sum(pick(table, row[0])), table, [[1], [1], [5]], []

        self.assert_compiled_matches_eager(create_model, epochs=50)

    def test_a_table_that_is_also_the_output_layer_is_not_vectorized(self):
        def create_model(rng):
            table = create_matrix(rng, 4, 16)

            def compute_loss(row, _):
                return sum(dot(weights, pick(table, row[0])) ** 2 for weights in table)

            return compute_loss, table, [[0], [3]], []

        self.assert_compiled_matches_eager(create_model, uses_vectors=False, epochs=70, rate=0.01)

    def test_a_table_with_a_detached_row_is_not_vectorized(self):
        def create_model(rng):
            table = create_matrix(rng, 8, 2)

            def compute_loss(row, _):
                return sum(pick([[w.detach() for w in table[0]], *table[1:]], row[0])) ** 2

            return compute_loss, table, [[0], [3]], []

        options = {"epochs": 70, "rate": 0.01, "shuffle": False}
        self.assert_compiled_matches_eager(create_model, uses_vectors=False, **options)

    def test_an_update_rule_with_the_same_state_for_every_weight_matches_eager_mode(self):
        def create_model(rng):
            (table,) = create_matrix(rng, 1, 16)
            return lambda row, _: pick(table, row[0]) ** 2, table, [[1], [5]], []

        rules = {
            "state is unused": lambda w, g, rate, _, last=0.0: (w - rate * g, rate),
            "state is used": lambda w, g, rate, _, last=0.0: (w - (rate + last) * g, rate),
        }
        for name, rule in rules.items():
            with self.subTest(name):
                self.assert_compiled_matches_eager(
                    create_model, epochs=70, rate=0.01, optimizer=rule
                )

    def test_the_generated_code_does_not_grow_with_the_table(self):
        line_counts = set()
        for height in 100, 1000:
            table = create_matrix(Random(0), height, 4)
            loss = partial(lambda table, row, _: sum(pick(table, row[0])) ** 2, table)
            history = minimize(loss, table, [[3]], epochs=200, rate=0.01, compiled=True)
            line_counts.add(history.source.count("\n"))
        self.assertEqual(len(line_counts), 1)

    def test_divergence_restores_a_table_that_is_updated_in_place(self):
        table = [[Value(1.0)] for _ in range(16)]
        with self.assertRaisesRegex(DivergenceError, "epoch 17"):
            loss = lambda row, _: pick(table, row[0])[0] ** 2 / 2  # noqa: E731
            minimize(loss, table, [[2]], epochs=200, rate=1e10, compiled=True)
        self.assert_close(table[2][0].data, (1e10 - 1) ** 16)

    def test_jit_reads_the_current_data_of_a_table_row(self):
        table = create_matrix(Random(0), 10, 2)
        look_up = jit(lambda row: pick(table, row[0]))
        look_up([0])
        table[7][1].data = 5.0
        self.assertEqual(look_up([7]), [table[7][0].data, 5.0])
