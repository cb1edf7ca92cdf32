"""Compiled training matches eager training, also for edited, subclassed or patched code.

`compiled=True` runs generated code, False runs eagerly, and None (the default) chooses one.
`history.source` is the generated code, and `why_plain` is the reason that a run was eager, or None.
`rate` is the learning rate, and `batch` is the batch size.
"""

from random import Random
from unittest import mock

from minineuron import Net, Neuron, Value, dot, export, losses, minimize, ops, save, training

from ..cases import BackendComparisonCase, EditedCodeCase
from ..helpers import BINARY_ROWS, XOR, create_random_net_and_options, run_python
from ..models import MODELS, create_minimize_arguments


class CompiledMatchesEager(BackendComparisonCase):
    def test_short_runs_match_exactly(self):
        rng = Random(4)
        for index in range(150):
            net, kwargs = create_random_net_and_options(rng)
            with self.subTest(index):
                self.assertEqual(*self.fit_compiled_and_eager(net, **kwargs, epochs=3))
                self.assertEqual(*(net.predict(kwargs["rows"], compiled=c) for c in (True, False)))

    def test_long_runs_match_up_to_rounding(self):
        rng = Random(5)
        for index in range(25):
            net, kwargs = create_random_net_and_options(rng)
            with self.subTest(index):
                results = self.fit_compiled_and_eager(net, **kwargs | {"rate": 0.003}, epochs=61)
                self.assert_close(*results, tolerance=1e-9)

    def test_a_custom_activation_loss_and_update_rule_match_eager_mode(self):
        def update_by_rmsprop(w, grad, rate, step_count, mean_square=1.0):
            mean_square = 0.9 * mean_square + 0.1 * grad**2
            return w - rate * grad / ops.sqrt(mean_square), mean_square

        def compute_loss(outputs, targets):
            return abs(outputs[0] - targets[0] + 0.01) ** Value(1.5)

        net = Net([2, 3, 1], activation=lambda z: Value(1.1) * z * Value.sigmoid(z))
        options = {"loss": compute_loss, "optimizer": update_by_rmsprop}
        self.assert_close(
            *self.fit_compiled_and_eager(net, rows=BINARY_ROWS, targets=XOR, **options)
        )

    def test_custom_models_match_eager_mode(self):
        for name, create_model in MODELS.items():
            with self.subTest(name):
                args, eager_args = (
                    create_minimize_arguments(create_model, dot, Value) for _ in range(2)
                )
                history = minimize(*args, epochs=2, rate=0.01, compiled=True)
                eager_history = minimize(*eager_args, epochs=2, rate=0.01, compiled=False)
                weights = [[p.data for p in params] for _, params, *_ in (args, eager_args)]
                self.assertTrue(history.source)
                self.assert_close(*weights, tolerance=1e-9)
                self.assert_close(history.losses, eager_history.losses, tolerance=1e-9)

    def test_a_loss_that_triggers_a_lazy_import_compiles(self):
        script = (
            "import minineuron as mn\nw = mn.Value(1)\n"
            "def loss(row, _):\n x = mn.Value(row[0]); return mn.grad(w * x * x, [x])[0] ** 2\n"
            "print(mn.minimize(loss, [w], [[1]], compiled=True).why_plain)"
        )
        self.assertEqual(run_python("-c", script), (0, "None\n", ""))


class EditedCode(EditedCodeCase):
    def test_a_branch_in_the_neuron_falls_back_to_eager_mode(self):
        def activate(self, z):
            return z if z.data > 0 else 0.1 * z

        self.assert_edit_changes_training(
            lambda net: mock.patch.object(Neuron, "activate", activate), is_compilable=False
        )

    def test_a_patched_operation_derivative_rule_or_loss_is_compiled(self):
        for target, name, replacement in [
            (ops, "relu", ops.tanh),
            (ops.relu, "derivatives", lambda x, y: [0.5]),
            (ops.relu, "compute", lambda x: x if x > 0 else 0.2 * x),
            (losses, "squared", lambda o, t: (o[0] - t[0]) ** 4),
            (Value, "__rmul__", lambda self, a: self * (a / 2)),
        ]:
            with self.subTest(name):
                patch = mock.patch.object(target, name, replacement)
                self.assert_edit_changes_training(lambda _, p=patch: p, is_compilable=True)

    def test_patching_one_neuron_or_layer_changes_only_that_net(self):
        def patch_neuron(net):
            net.layers[0].neurons[1].activate = lambda z: z.tanh() + 1

        def patch_layer(net):
            class DoubledLayer(type(net.layers[0])):
                def __call__(self, inputs):
                    return [2 * y for y in super().__call__(inputs)]

            net.layers[0].__class__ = DoubledLayer

        before = self.assert_compiled_matches_eager()
        for edit in patch_neuron, patch_layer:
            with self.subTest(edit.__name__):
                self.assert_edit_changes_training(edit, is_compilable=True)
        self.assertEqual(self.assert_compiled_matches_eager(), before)

    def test_shared_weights_compile(self):
        def tie_weights(net):
            first, second = net.layers[0].neurons[:2]
            second.weights = first.weights

        self.assert_edit_changes_training(tie_weights, is_compilable=True)

    def test_a_step_that_a_single_row_trace_cannot_capture_falls_back_to_eager_mode(self):
        def take_weighted_step(compute_loss, batch, optimizer, *_):
            optimizer.zero_grad()
            for i, (row, targets) in enumerate(batch):
                loss = compute_loss(row, targets)
                loss.backward(1 / (i + 1))
            optimizer.step()
            return loss.data

        def take_step_without_zero_grad(compute_loss, batch, optimizer, *_):
            for row, targets in batch:
                compute_loss(row, targets).backward(0.01)
            optimizer.step()
            return 1.0

        for step, reason in [
            (take_weighted_step, "same arithmetic for every row"),
            (take_step_without_zero_grad, "not zeroed"),
        ]:
            with self.subTest(reason):
                patch = mock.patch.object(training, "step", step)
                self.assert_edit_changes_training(
                    lambda _, p=patch: p, is_compilable=False, batch=2
                )
                with patch, self.assertRaisesRegex(ValueError, reason):
                    Net([2, 2, 1]).fit(BINARY_ROWS, XOR, batch=2, compiled=True)

    def test_a_callback_that_mutates_the_net_or_the_update_rule_takes_effect(self):
        def train(edit, compiled):
            net, scale = Net([2, 3, 1], activation="tanh"), [1.0]

            def update_by_scaled_sgd(w, grad, rate, step_count):
                return (w - scale[0] * rate * grad,)

            def edit_in_epoch_20(history):
                if history.epochs == 20:
                    edit(net.layers[0].neurons[0], scale)

            options = {"optimizer": update_by_scaled_sgd, "callback": edit_in_epoch_20}
            return net.fit(
                BINARY_ROWS,
                XOR,
                epochs=60,
                rate=0.1,
                learn_bias=False,
                compiled=compiled,
                **options,
            ).losses

        for name, edit in {
            "activation": lambda neuron, _: setattr(neuron, "activation", "relu"),
            "weight": lambda neuron, _: neuron.weights.__setitem__(0, neuron.weights[0].detach()),
            "data of a weight": lambda neuron, _: setattr(neuron.weights[0], "data", 2.0),
            "data of a frozen bias": lambda neuron, _: setattr(neuron.bias, "data", 0.5),
            "closure of the rule": lambda _, scale: scale.__setitem__(0, 0.1),
        }.items():
            with self.subTest(name):
                expected = train(edit, compiled=False)
                self.assertNotEqual(expected, train(lambda *_: None, compiled=False))
                for compiled in None, True:
                    with self.subTest(name, compiled=compiled):
                        self.assert_close(train(edit, compiled=compiled), expected, tolerance=1e-9)

    def test_a_reverted_patch_does_not_affect_later_training(self):
        def fit_under_patch(net):
            with mock.patch.object(Value, "__sub__", lambda a, b: a + b * -0.5):
                net.fit(BINARY_ROWS, XOR, epochs=40, rate=0.01)

        self.assert_compiled_matches_eager(fit_under_patch, is_compilable=True)

    def test_a_subclass_trains_its_own_forward_pass_and_cannot_be_saved_as_a_net(self):
        class InvertedNet(Net):
            def __call__(self, row):
                return [1 - output for output in super().__call__(row)]

        net = InvertedNet([2, 4, 1], activation="tanh", output="sigmoid")
        self.assertNotEqual(net, Net([2, 4, 1], activation="tanh", output="sigmoid"))
        history = net.fit(
            BINARY_ROWS, XOR, epochs=500, rate=0.2, loss="cross-entropy", compiled=True
        )
        self.assertTrue(history.source)
        self.assert_close(net.predict(BINARY_ROWS), XOR, tolerance=0.1)
        self.assertRaisesRegex(ValueError, "custom", save, net, self.directory / "net.json")
        self.assertRaisesRegex(ValueError, "custom", export, net)
