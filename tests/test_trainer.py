"""`Net.fit`, and `minimize(loss, parameters, rows, targets)`, which trains on any loss function.

`rate` is the learning rate, `batch` is the batch size, and a `Value` is a scalar with autograd.
`compiled=True` runs generated code, False runs eagerly, and None (the default) chooses one.
The lesson net is the fixed 2-2-1 net of the package's tutorial, and LESSON_REFERENCE holds its
expected output and loss in each epoch.
"""

import copy
import cProfile
import math
import pickle
import random
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from inspect import signature
from itertools import product
from random import Random
from unittest import mock

from minineuron import (
    DivergenceError,
    Net,
    Optimizer,
    Value,
    compile_step,
    grad,
    losses,
    minimize,
    training,
)

from .helpers import (
    BINARY_ROWS,
    LESSON_REFERENCE,
    XOR,
    TestCase,
    create_lesson_net,
    create_line_loss,
    create_random_net_and_options,
)


def create_trained_net(seed):
    """Return a net after one compiled run and many eager ones."""
    net = Net([2, 3, 1], seed=seed)
    net.fit(BINARY_ROWS, XOR, epochs=300, rate=0.1, optimizer="adam", seed=seed)
    for _ in range(40):
        net.fit(BINARY_ROWS, XOR, epochs=1, rate=0.3)
    return net


class Reproducibility(TestCase):
    def test_training_is_independent_of_the_global_random_state(self):
        random.seed(1)
        expected, state_after_training = create_trained_net(0), random.getstate()
        random.seed(1)
        self.assertEqual(random.getstate(), state_after_training)
        random.seed(2)
        self.assertEqual(create_trained_net(0), expected)

    def test_concurrent_training_equals_sequential_training(self):
        expected = list(map(create_trained_net, range(4)))
        for executor in ThreadPoolExecutor(4), ProcessPoolExecutor(2):
            with self.subTest(type(executor).__name__), executor:
                self.assertEqual(list(executor.map(create_trained_net, range(4))), expected)

    def test_the_seed_determines_the_shuffling(self):
        results = [
            create_lesson_net().fit(BINARY_ROWS, XOR, seed=seed).losses for seed in (1, 1, 2)
        ]
        self.assertTrue(results[0] == results[1] != results[2])


class ResumedTraining(TestCase):
    def test_many_calls_equal_one_call_even_across_copies(self):
        copy_functions = Net.copy, copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))
        for rule in "sgd", "momentum", "adam":
            with self.subTest(rule):
                options = {"optimizer": rule, "rate": lambda epoch: 0.1 / epoch**0.2, "batch": 3}
                reference, net = Net([2, 3, 1]), Net([2, 3, 1])
                expected, actual = reference.fit(BINARY_ROWS, XOR, epochs=300, **options).losses, []
                for epoch in range(300):
                    if epoch % 50 == 7:
                        net = copy_functions[epoch % 3](net)
                        net.fit(BINARY_ROWS, XOR, epochs=1, rate=0)  # This must change no state.
                    actual += net.fit(BINARY_ROWS, XOR, epochs=1, **options).losses
                self.assert_close(
                    [actual, net.weights], [expected, reference.weights], tolerance=1e-9
                )

    def test_the_optimizer_state_is_reset_for_a_new_set_of_parameters(self):
        net = Net.from_weights([[[0]]], output="linear")
        net.fit([[0]], [5], epochs=3000, optimizer="adam", learn_bias=False)
        net.fit([[0]], [5], epochs=20, optimizer="adam")
        # The size of each of Adam's first steps is about the learning rate.
        self.assert_close(net.biases, 20 * 0.01, tolerance=0.005)

    def test_adam_with_one_row_per_call_learns_the_mean(self):
        net = Net([1, 1])
        for i in range(3000):
            net.fit([[1]], [i % 5 == 0], epochs=1, optimizer="adam")
        self.assert_close(net.predict([[1]]), 0.2, tolerance=0.03)

    def test_setting_the_optimizer_to_none_resets_its_state(self):
        net = Net([2, 3, 1])
        net.fit(BINARY_ROWS, XOR, optimizer="adam")
        reference, net.optimizer = Net.from_weights(net.weights, net.biases), None
        self.assertEqual(
            *(n.fit(BINARY_ROWS, XOR, optimizer="adam").losses for n in (net, reference))
        )

    def test_an_optimizer_keeps_its_state_between_calls(self):
        w = Value(1)
        optimizer = Optimizer([w], "momentum", rate=0.1)
        for _ in range(2):
            minimize(create_line_loss(w), [w], [[1]], [0], epochs=1, optimizer=optimizer)
        self.assert_close(w.data, 0.9 - 0.1 * (0.9 + 0.9))

    def test_an_optimizer_for_other_parameters_raises(self):
        with self.assertRaisesRegex(ValueError, "not among those to train"):
            Net([1, 1]).fit([[1]], [0], optimizer=Optimizer([Value(1)]))


class Fit(TestCase):
    def test_training_ends_when_the_loss_reaches_the_stop_at_threshold(self):
        history = create_lesson_net().fit([[0, 1]], [1], learn_bias=False, stop_at=0.088)
        self.assertEqual((history.status, history.epochs), ("converged", 4))

    def test_a_callback_reads_the_current_weights_and_can_stop_training(self):
        net, outputs = create_lesson_net(), []

        def record_output(history):
            outputs.extend(net.predict([[0, 1]]))
            return history.epochs == 3

        history = net.fit([[0, 1]], [1], epochs=1000, learn_bias=False, callback=record_output)
        self.assertEqual(history.status, "stopped")
        self.assert_close(outputs, [output for output, _ in LESSON_REFERENCE[1:4]])

    def test_divergence_names_the_epoch_and_leaves_finite_weights(self):
        for compiled in False, True:
            with self.subTest(compiled=compiled):
                net = Net.from_weights([[[1]]], output="linear")
                # w grows by a factor of 1e10 in each epoch, so w*w first overflows in the 17th.
                with self.assertRaisesRegex(DivergenceError, "epoch 17.*lower"):
                    net.fit([[1]], [0], epochs=100, rate=1e10, learn_bias=False, compiled=compiled)
                self.assert_close(net.weights, (1e10 - 1) ** 16)

    def test_infinite_logits_raise_divergence_error(self):
        net = Net([2, 4, 2], "linear", "softmax")
        options = {"epochs": 100, "rate": 10, "loss": "cross-entropy"}
        for compiled in False, True:
            with self.subTest(compiled), self.assertRaises(DivergenceError):
                net.copy().fit(BINARY_ROWS, XOR, compiled=compiled, **options)

    def test_a_divergence_error_is_an_arithmetic_error(self):
        self.assertIsSubclass(DivergenceError, ArithmeticError)

    def test_a_keyboard_interrupt_within_an_epoch_keeps_the_completed_steps(self):
        def compute_loss(outputs, targets):
            if outputs[0] < 0.85:
                raise KeyboardInterrupt
            return outputs[0] ** 2 / 2

        net = Net.from_weights([[[1]]], output="linear")
        with self.assertRaises(KeyboardInterrupt):
            net.fit([[1]] * 9, [0] * 9, epochs=1, rate=0.1, loss=compute_loss, learn_bias=False)
        self.assert_close(net.weights, 0.81)

    def test_an_invalid_argument_raises_and_changes_nothing(self):
        for pattern, arguments in {
            "make the output linear": {"targets": [0, 1, 1, 5]},
            "4 rows but 3 targets": {"targets": [0, 1, 1]},
            "finite": {"rows": [*BINARY_ROWS[:3], [1, math.nan]]},
            "expected a number": {"rows": [*BINARY_ROWS[:3], [1, "1"]]},
            "no rows": {"rows": [], "targets": []},
            "rate": {"rate": -1},
            "batch": {"batch": 0},
            "an integer": {"epochs": 2.5},
            "choose from sgd": {"optimizer": "adamw"},
            "choose from squared": {"loss": "mse"},
        }.items():
            with self.subTest(pattern):
                net = create_lesson_net()
                with self.assertRaisesRegex((ValueError, TypeError), pattern):
                    net.fit(**{"rows": BINARY_ROWS, "targets": XOR, **arguments})
                self.assertEqual(net, create_lesson_net())

    def test_the_gradients_of_frozen_biases_are_zeroed(self):
        net = Net([2, 2, 1])
        net.fit(BINARY_ROWS, XOR, epochs=1, learn_bias=False)
        self.assertEqual({p.grad for p in net.parameters()}, {0})


class Minimize(TestCase):
    def test_the_loss_may_contain_a_derivative(self):
        """Solve the differential equation f' = f with f(0) = 1, which needs no targets."""
        net = Net([1, 6, 1], activation="tanh", output="linear")

        def compute_loss(row, _):
            x = Value(row[0])
            (y,) = net([x])
            return (grad(y, [x])[0] - y) ** 2 + (net([0])[0] - 1) ** 2

        rows = [[i / 10] for i in range(11)]
        minimize(compute_loss, net.parameters(), rows, epochs=300, optimizer="adam", compiled=True)
        self.assert_close(net.predict([[1]]), math.e, tolerance=0.05)

    def test_a_layer_whose_parameters_are_omitted_is_frozen(self):
        def compute_loss(net, row, targets):
            return (net(row)[0] - targets[0]) ** 2

        for compiled in True, False:
            with self.subTest(compiled=compiled):
                net, initial_weights = Net([2, 3, 1]), Net([2, 3, 1]).weights
                parameters = net.layers[1].parameters()
                minimize(
                    partial(compute_loss, net), parameters, BINARY_ROWS, XOR, compiled=compiled
                )
                is_unchanged = [a == b for a, b in zip(net.weights, initial_weights)]
                self.assertEqual(is_unchanged, [True, False])
                self.assertEqual({type(p.grad) for p in net.parameters()}, {float})

    def test_a_hinge_loss_may_return_the_constant_zero(self):
        w = Value(0)
        history = minimize(lambda x, t: max(0, 1 - t[0] * w * x[0]), [w], [[1]], [1], epochs=99)
        self.assertEqual((w.data, history.losses[-1]), (1, 0))

    def test_rows_may_have_different_lengths(self):
        w, rows = Value(0), [[1], [1, 1]]
        minimize(lambda row, t: (w * sum(row) - t[0]) ** 2, [w], rows, [3, 6], epochs=99, rate=0.1)
        self.assert_close(w.data, 3)

    def test_the_learning_rate_may_be_a_schedule(self):
        options = {"epochs": 3, "rate": lambda epoch: 0.5 / epoch}
        for compiled in True, False:
            with self.subTest(compiled=compiled):
                w = Value(1)
                minimize(create_line_loss(w), [w], [[1]], [0], compiled=compiled, **options)
                self.assert_close(w.data, (1 - 0.5) * (1 - 0.25) * (1 - 0.5 / 3))

    def test_the_error_for_a_negative_scheduled_rate_names_the_epoch(self):
        w = Value(1)
        with self.assertRaisesRegex(ValueError, "epoch 1"):
            minimize(create_line_loss(w), [w], [[1]], [0], epochs=3, rate=lambda _: -1)

    def test_parameters_may_be_in_nested_lists(self):
        """`penalized` lists the parameters to which the L2 penalty applies."""
        a, b, c = Value(1), Value(1), Value(1)
        options = {"rows": [[]], "epochs": 1, "rate": 0.5, "l2": 1}
        minimize(lambda *_: a + b + c, [[a, (b,)], c], penalized=[[a]], **options)
        self.assertEqual([a, b, c], [0, 0.5, 0.5])


class CallOptions(TestCase):
    def test_an_option_of_one_call_does_not_persist_in_the_optimizer(self):
        for options in {"rate": 0}, {"rate": 0.9}, {"l2": 0.5}, {"max_grad_norm": 1e-3}:
            with self.subTest(**options):
                w = Value(1)
                optimizer = Optimizer([w], rate=0.5)
                minimize(create_line_loss(w), [w], [[1]], [0], optimizer=optimizer, **options)
                w.data, w.grad = 1.0, 1.0
                optimizer.step()
                self.assertEqual(w.data, 0.5)

    def test_a_pytorch_option_name_raises_with_the_correct_name_and_changes_nothing(self):
        net = Net([2, 1])
        net.fit(BINARY_ROWS, XOR, optimizer="adam")
        state = net.optimizer.state_dict()
        synonyms = {"lr": "rate", "learning_rate": "rate", "batch_size": "batch"}
        for synonym, name in (synonyms | {"weight_decay": "l2"}).items():
            with self.subTest(synonym), self.assertRaisesRegex(TypeError, f"fit.*'{name}'"):
                net.fit(BINARY_ROWS, XOR, **{synonym: 1})
        self.assertRaises(ValueError, net.fit, BINARY_ROWS, XOR, batch=0)
        self.assertEqual(net.optimizer.state_dict(), state)

    def test_the_signature_of_fit_lists_every_option_of_minimize(self):
        missing = signature(minimize).parameters.keys() - signature(Net.fit).parameters.keys()
        self.assertEqual(missing, {"parameters", "penalized"})

    def test_a_loss_that_depends_on_no_parameter_raises(self):
        w, other = Value(1), Value(2)
        functions = {"other": lambda x, _: other * x[0], "detached": lambda x, _: w.detach() * x[0]}
        for (name, loss), compiled in product(functions.items(), (None, True)):
            with self.subTest(name, compiled=compiled):
                with self.assertRaisesRegex(ValueError, "depends on none"):
                    minimize(loss, [w], [[1]], epochs=100, compiled=compiled)
                self.assertEqual((w.data, other.data, other.grad), (1, 2, 0))

    def test_a_hinge_loss_that_is_zero_on_some_or_all_rows_still_trains(self):
        w = Value(0.5)

        def compute_hinge_loss(row, _):
            return max(0, 1 - w * row[0])

        for _ in range(2):
            minimize(compute_hinge_loss, [w], [[4], [1]], shuffle=False)
        self.assertEqual(w.data, 1)


class ValidationSet(TestCase):
    def fit_to_target_4(self, **options):
        """Halve the distance from w to 4 in each epoch: w is 2, 3, 3.5, 3.75, ..."""
        w = Value(0)
        loss, validation = create_line_loss(w), ([[1]], [3.1])
        return w, minimize(loss, [w], [[1]], [4], rate=0.5, validation=validation, **options)

    def test_the_loss_is_measured_after_each_epochs_updates(self):
        for compiled in False, True:
            with self.subTest(compiled=compiled):
                w, history = self.fit_to_target_4(epochs=3, compiled=compiled)
                self.assert_close(history.validation_losses, [0.605, 0.005, 0.08])
                self.assertEqual(w.data, 3.5)

    def test_early_stopping_restores_the_best_parameters(self):
        # The status "limit" means that the run reached `epochs`.
        for epochs, expected in (100, ("stopped", 5)), (3, ("limit", 3)):
            with self.subTest(epochs=epochs):
                w, history = self.fit_to_target_4(epochs=epochs, early_stopping_epochs=3)
                self.assertEqual((w.data, history.status, history.epochs), (3, *expected))

    def test_early_stopping_needs_a_validation_set(self):
        with self.assertRaisesRegex(ValueError, "needs validation"):
            Net([2, 1]).fit(BINARY_ROWS, XOR, early_stopping_epochs=3)

    def test_a_run_with_validation_and_gradient_clipping_is_compiled(self):
        options = {"validation": (BINARY_ROWS, XOR), "max_grad_norm": 0.01, "epochs": 100}
        with mock.patch.object(losses, "squared", wraps=losses.squared) as squared:
            eager = Net([2, 3, 1]).fit(BINARY_ROWS, XOR, compiled=False, **options)
        self.assertEqual(squared.call_count, 800)  # 100 epochs of 4 training and 4 validation rows
        with cProfile.Profile() as profile:
            history = Net([2, 3, 1]).fit(BINARY_ROWS, XOR, **options)
        counts = {entry.code: entry.callcount for entry in profile.getstats()}
        self.assertLess(counts[losses.squared.__code__], 10)
        self.assert_close(history.validation_losses, eager.validation_losses)

    def test_evaluate_returns_the_mean_loss_and_changes_nothing(self):
        net = Net.from_weights([[[2]]], output="linear")
        for copy_count in 1, 200:
            with self.subTest(copy_count=copy_count):
                loss = net.evaluate([[1], [2]] * copy_count, [0, 0] * copy_count)
                self.assert_close(loss, (2 + 8) / 2)
        self.assertEqual((net.weights, net.optimizer), ([[[2]]], None))


class CompileStep(TestCase):
    """`compile_step` returns step(rows, targets), which updates once and returns the mean loss."""

    def test_the_compiled_step_equals_the_eager_step_for_any_batch_size(self):
        rng = Random(31)
        for index in range(20):
            with self.subTest(index):
                net, kwargs = create_random_net_and_options(rng)
                nets, max_grad_norm = [net, net.copy()], rng.choice([None, 0.1])
                loss, eager_loss = (partial(n.compute_loss, kwargs["loss"]) for n in nets)
                optimizer, eager_optimizer = (
                    Optimizer(n.parameters(), kwargs["optimizer"], max_grad_norm=max_grad_norm)
                    for n in nets
                )
                step = compile_step(loss, optimizer)
                for batch_size in 1, 3, 1, 7, 2:
                    rows, targets = kwargs["rows"][:batch_size], kwargs["targets"][:batch_size]
                    total = training.step(eager_loss, list(zip(rows, targets)), eager_optimizer)
                    with self.subTest(index, batch_size=batch_size):
                        self.assert_close(step(rows, targets), total / batch_size, tolerance=1e-9)
                    optimizer.rate = eager_optimizer.rate = optimizer.rate / 2
                self.assert_close(*[n.weights for n in nets], tolerance=1e-9)

    def test_the_step_reads_the_current_data_of_frozen_values(self):
        w, target = Value(0), Value(1)
        step = compile_step(lambda row, _: (w - target.detach()) ** 2, Optimizer([w], rate=0.5))
        for data in 1.0, 5.0, -2.0:
            with self.subTest(data):
                target.data = data
                step([[]])
                self.assertEqual(w.data, data)

    def test_divergence_leaves_the_parameters_unchanged(self):
        w = Value(1)
        step = compile_step(create_line_loss(w), Optimizer([w], rate=0.5))
        step([[1]], [0])
        self.assertRaises(DivergenceError, step, [[1e200]], [0])
        self.assertEqual(w.data, 0.5)


class InterruptedRuns(TestCase):
    def test_early_stopping_restores_the_best_parameters_after_an_exception(self):
        def raise_interrupt(history):
            if history.epochs == 4:
                raise KeyboardInterrupt

        w = Value(0)  # It becomes 2, 3, 3.5 and 3.75.
        options = {"rate": 0.5, "validation": ([[1]], [3.1]), "early_stopping_epochs": 9}
        with self.assertRaises(KeyboardInterrupt):
            minimize(create_line_loss(w), [w], [[1]], [4], callback=raise_interrupt, **options)
        self.assertEqual(w.data, 3)

    def test_a_copy_made_in_a_callback_does_not_keep_the_max_grad_norm_of_the_call(self):
        net, copies = Net([2, 1]), []
        net.fit(BINARY_ROWS, XOR, max_grad_norm=1e-9, callback=lambda _: copies.append(net.copy()))
        self.assertIsNone(copies[0].optimizer.max_grad_norm)


class InvalidArguments(TestCase):
    def test_the_error_for_an_invalid_validation_set_names_the_argument(self):
        with self.assertRaisesRegex(ValueError, "in validation=.*expected 2 inputs, but got 1"):
            Net([2, 1]).fit(BINARY_ROWS, XOR, validation=([[1]], [0]))

    def test_compile_step_rejects_a_loss_without_parameters(self):
        other = Value(2)
        step = compile_step(lambda row, _: other * row[0], Optimizer([Value(1)]))
        self.assertRaisesRegex(ValueError, "depends on none", step, [[1]])
