"""The compiler's audit detects state and side effects, which generated code would omit.

`compiled=True` runs generated code, False runs eagerly, and None (the default) chooses one.
`history.source` is the generated code, or None after an eager run. `rate` is the learning rate.
"""

import contextlib
import cProfile
import functools
import io
import itertools
import random
from random import Random

from minineuron import Net, Value, losses, minimize

from ..cases import EditedCodeCase
from ..helpers import BINARY_ROWS, LINE_ROWS, LINE_TARGETS, XOR, TestCase

# Each factory returns a stateful function. Its result, the gain, is a scale factor for the loss.


def create_gain_with_list_state(rng):
    indices, gains = [0], [rng.random() for _ in range(4)]

    def get_gain():
        indices[0] = (indices[0] + 1) % 4
        return gains[indices[0]]

    return get_gain


def create_gain_with_nonlocal_state(rng):
    call_count, threshold = 0, rng.randrange(400)

    def get_gain():
        nonlocal call_count
        call_count += 1
        return 1.0 if call_count < threshold else 0.3

    return get_gain


def create_gain_with_class_state(rng):
    class DecayingGain:
        gain, decay = 1.0, rng.uniform(0.99, 1)

        def __call__(self):
            DecayingGain.gain *= self.decay
            return self.gain

    return DecayingGain()


def create_gain_from_iterator(rng):
    gains = iter([rng.random() for _ in range(5000)])
    return lambda: next(gains)


def create_random_gain(rng):
    return Random(rng.random()).random


GAIN_FACTORIES = [
    create_gain_with_list_state,
    create_gain_with_nonlocal_state,
    create_gain_with_class_state,
    create_gain_from_iterator,
    create_random_gain,
]


def fit_line(get_gain, epochs=100, **options):
    """Return w and the losses after fitting y = w*x, with each loss scaled by `get_gain()`."""
    w = Value(0.0)

    def compute_loss(row, targets):
        return get_gain() * (w * row[0] - targets[0]) ** 2

    history = minimize(
        compute_loss, [w], LINE_ROWS, LINE_TARGETS, epochs=epochs, rate=0.01, **options
    )
    return w.data, history.losses


class SideEffects(TestCase):
    def test_a_side_effect_occurs_once_for_each_row(self):
        recorded, counter = [], itertools.count()

        def record_output(outputs, targets):
            recorded.append(outputs[0].data)
            return losses.squared(outputs, targets)

        def advance_counter(outputs, targets):
            return losses.squared(outputs, targets) * (next(counter) < 100)

        def print_marker(outputs, targets):
            print("row")
            return losses.squared(outputs, targets)

        stdout = io.StringIO()
        for loss in record_output, advance_counter, print_marker:
            with self.subTest(loss.__name__), contextlib.redirect_stdout(stdout):
                self.assertIsNone(Net([2, 1]).fit(BINARY_ROWS, XOR, epochs=50, loss=loss).source)
        self.assertEqual([len(recorded), next(counter), stdout.getvalue().count("row")], [200] * 3)
        self.assertEqual(set(map(type, recorded)), {float})

    def test_a_loss_may_store_its_last_target(self):
        w, stored = Value(0), {}

        def compute_loss(row, targets):
            stored["target"] = targets[0]
            return (w * row[0] - targets[0]) ** 2

        minimize(compute_loss, [w], [[1]], [3], epochs=500)
        self.assertEqual((round(w, 6), type(stored["target"])), (3, int))

    def test_a_loss_that_writes_to_a_file_writes_every_line(self):
        with open(self.directory / "log", "w") as log:
            fit_line(lambda: log.write("\n"), epochs=125)
        self.assertEqual((self.directory / "log").read_text(), "\n" * 500)

    def test_an_active_profiler_is_restored(self):
        with cProfile.Profile() as profile:
            self.assertTrue(Net([2, 2, 1]).fit(BINARY_ROWS, XOR, epochs=500, rate=0.01).source)
            XOR.count(1)  # The profiler must record this call.
        self.assertIn("count", str([entry.code for entry in profile.getstats()]))


class StatefulNets(EditedCodeCase):
    def test_an_activation_that_reads_a_generator_or_the_epoch_count_runs_eagerly(self):
        def create_generator_net():
            gains = (1 / (1 + i // 200) for i in range(10**6))
            return Net([2, 3, 1], activation=lambda z: z.tanh() * next(gains))

        def create_epoch_count_net():
            def activate(z):
                return z.tanh() / (1 + net.optimizer.epoch_state.epoch_count)

            net = Net([2, 3, 1], activation=activate)
            return net

        for create_net in create_generator_net, create_epoch_count_net:
            with self.subTest(create_net.__name__):
                self.assert_compiled_matches_eager(is_compilable=False, create_net=create_net)

    def test_a_net_that_stores_its_last_output_predicts_as_in_eager_mode(self):
        class RecurrentNet(Net):
            last_output = 0.0

            def __call__(self, row):
                outputs = super().__call__([row[0], self.last_output])
                # For the first row this assigns 0.0 again, so the state appears to be constant.
                self.last_output = outputs[0].data
                return outputs

        nets = [RecurrentNet.from_weights([[[1, 0.5]]], output="relu") for _ in range(2)]
        for net in nets:
            net.predict([[0, 0]])
        rows = [[0, 0], [1, 0]] * 40
        self.assertEqual(nets[0].predict(rows), nets[1].predict(rows, compiled=False))

    def test_dropout_runs_eagerly_by_default_and_raises_under_compiled_true(self):
        def create_dropout_net(create_rng):
            rng = create_rng()
            return Net(
                [2, 2, 1], activation=lambda z: z.relu() * (rng.random() > 0.1), output="linear"
            )

        for name, create_rng in {"local": lambda: Random(1), "global": lambda: random}.items():
            create_net = functools.partial(create_dropout_net, create_rng)
            with self.subTest(name):
                self.assert_compiled_matches_eager(is_compilable=False, create_net=create_net)
            for seed in range(20):
                with self.subTest(name, seed=seed):
                    random.seed(seed)
                    with self.assertRaisesRegex(ValueError, r"test_audit.py, line \d+.*random"):
                        create_net().fit(BINARY_ROWS, XOR, compiled=True)
                    with self.assertRaisesRegex(ValueError, "random"):
                        create_net().predict(BINARY_ROWS, compiled=True)


class StatefulLosses(TestCase):
    def test_the_default_mode_matches_eager_mode_for_random_stateful_losses(self):
        rng = Random(24)
        for seed in range(40):
            factories, options = rng.sample(GAIN_FACTORIES, 2), {"batch": rng.choice([1, 2, 4])}
            options.update(shuffle=rng.random() < 0.5, optimizer=rng.choice(["sgd", "adam"]))
            with self.subTest(seed, **options):
                results = []
                for compiled in None, False:
                    f, g = (create_gain(Random(seed)) for create_gain in factories)
                    results.append(
                        fit_line(lambda f=f, g=g: f() * g(), compiled=compiled, **options)
                    )
                self.assertEqual(*results)

    def test_compiled_true_raises_with_the_location_of_the_state(self):
        pattern = r"test_audit.py, line \d+: the code (changes|calls|draws)"
        for create_gain in GAIN_FACTORIES:
            with self.subTest(create_gain.__name__), self.assertRaisesRegex(ValueError, pattern):
                fit_line(create_gain(Random(0)), compiled=True)

    def test_a_loss_may_catch_its_own_exceptions(self):
        def train(compiled):
            w = Value(1)

            def compute_loss(row, targets):
                try:
                    return (w / row[0] - targets[0]) ** 2
                except ZeroDivisionError:
                    return w * 0

            rows, options = [[1], [2], [3], [4], [0]], {"epochs": 40, "shuffle": False}
            return minimize(compute_loss, [w], rows, [1] * 5, compiled=compiled, **options).losses

        self.assert_close(train(compiled=None), train(compiled=False))

    def test_a_callback_may_clear_a_cache_or_set_a_class_attribute(self):
        def train(compiled):
            class Settings:
                gain = 1.0

            get_cached_gain = functools.lru_cache(lambda: Settings.gain)

            def update_gain(history):
                Settings.gain = 1 / history.epochs
                get_cached_gain.cache_clear()

            return fit_line(
                lambda: get_cached_gain() * Settings().gain, compiled=compiled, callback=update_gain
            )

        self.assertEqual(train(compiled=None), train(compiled=False))
