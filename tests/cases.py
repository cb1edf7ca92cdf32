"""Base classes with the assertions that several test modules share.

`compiled=True` runs generated code, False runs eagerly, and None (the default) chooses one.
`history.source` is the generated code, or None after an eager run. `rate` is the learning rate.
"""

import contextlib
import copy
import os
import random
import re
import select
import signal
import subprocess
import sys
import time
from unittest import skipIf
lazy import termios

from minineuron import Net, training

from .helpers import BINARY_ROWS, ROOT, XOR, TestCase, flatten

TIMEOUT_SECONDS = 60


@skipIf(os.name == "nt", "needs pipes, signals and a pseudo-terminal")
class TerminalCase(TestCase):
    """Runs commands in a subprocess, on pipes or on a pseudo-terminal."""

    def start_process(self, line, env=(), python_arguments=("-m", "minineuron"), **streams):
        """Start the command `line` in a subprocess. `streams` are its stdin, stdout and stderr."""
        color_env = {"NO_COLOR": "", "FORCE_COLOR": ""}
        env = {**os.environ, "TERM": "xterm", "COLUMNS": "80", **color_env, **dict(env)}

        def enable_sigint():  # A test run in the background inherits SIG_IGN.
            signal.signal(signal.SIGINT, signal.default_int_handler)

        arguments = [sys.executable, *python_arguments, *line.split()]
        streams = {"stdin": subprocess.DEVNULL, **streams}
        child = subprocess.Popen(arguments, cwd=ROOT, env=env, preexec_fn=enable_sigint, **streams)
        self.addCleanup(child.kill)
        return child

    def run_in_terminal(self, line, interrupt_at=None, script=(), **options):
        """Return the exit status and the output. Assert that the terminal mode was restored.

        Each (expected, action) of `script` waits for that text, and then types `action`, or
        resizes the terminal to it if it is (rows, columns). SIGINT is sent after that, once the
        output contains the bytes `interrupt_at`.
        """
        controller, terminal = os.openpty()
        for descriptor in controller, terminal:
            self.addCleanup(os.close, descriptor)
        termios.tcsetwinsize(terminal, (24, 80))
        original_mode, output = termios.tcgetattr(terminal), bytearray()
        child = self.start_process(
            line, stdin=terminal, stdout=terminal, stderr=terminal, **options
        )

        def read_until(expected):
            start, deadline = len(output), time.monotonic() + TIMEOUT_SECONDS
            while expected is None or expected not in output[start:]:
                self.assertLess(time.monotonic(), deadline, output[-3000:])
                has_exited = child.poll() is not None
                if select.select([controller], [], [], 0.05)[0]:
                    output.extend(os.read(controller, 65536))
                elif has_exited:
                    return self.assertIsNone(expected, output[-3000:])

        for expected, action in script:
            read_until(expected.encode())
            if isinstance(action, str):
                os.write(controller, action.encode())
            else:
                termios.tcsetwinsize(terminal, action)
        if interrupt_at:
            read_until(interrupt_at)
            child.send_signal(signal.SIGINT)
        read_until(None)
        self.assertEqual(termios.tcgetattr(terminal), original_mode)
        return child.wait(), output.decode()


class BackendComparisonCase(TestCase):
    """Compares compiled training with eager training."""

    def fit_compiled_and_eager(self, net, **options):
        """Train `net` compiled and a copy eagerly. Return the parameters and losses of each."""
        eager_net = copy.deepcopy(net)
        history = net.fit(**options, compiled=True)
        eager_history = eager_net.fit(**options, compiled=False)
        self.assertTrue(history.source and eager_history.source is None)
        return (
            [net.weights, net.biases, history.losses],
            [eager_net.weights, eager_net.biases, eager_history.losses],
        )


class EditedCodeCase(TestCase):
    """Checks that the default `fit` runs code that was edited after an earlier call."""

    def assert_compiled_matches_eager(
        self,
        edit=lambda net: None,
        *,
        is_compilable=None,
        create_net=lambda: Net([2, 4, 1], "relu"),
        **options,
    ):
        """Compare compiled=None with eager mode after `edit(net)`, which may return a patcher.

        If `is_compilable` is True, compiled=True must match too. If it is False, compiled=None must
        run eagerly. Return the eager losses, predictions and weights.
        """
        results = []
        for compiled in [False, None, True] if is_compilable else [False, None]:
            with self.subTest(compiled=compiled):
                random.seed(0)
                net, rows = create_net(), BINARY_ROWS * 30
                net.fit(BINARY_ROWS, XOR, epochs=30, rate=0.01, compiled=compiled, **options)
                net.predict(rows, compiled=compiled)
                with edit(net) or contextlib.nullcontext():
                    history = net.fit(
                        BINARY_ROWS, XOR, epochs=40, rate=0.05, compiled=compiled, **options
                    )
                    outputs = net.predict(rows, compiled=compiled)
                    results.append([history.losses, outputs, net.weights])
                self.assert_close(results[-1], results[0], tolerance=1e-9)
                if compiled or is_compilable is False:
                    self.assertEqual(bool(history.source), bool(compiled))
        return results[0]

    def assert_edit_changes_training(self, edit, *, is_compilable, **options):
        """Assert that `edit` changes the losses, and equally in compiled and eager runs."""
        edited = self.assert_compiled_matches_eager(edit, is_compilable=is_compilable, **options)
        self.assertNotEqual(edited[0], self.assert_compiled_matches_eager(**options)[0])


def run_residual_forward_pass(net, row):
    hidden = [h + x for h, x in zip(net.layers[0](row), row)]
    return net.layers[1](hidden)


def take_clipped_step(compute_loss, batch, optimizer, *_):
    optimizer.zero_grad()
    loss = compute_loss(*batch[0])
    loss.backward()
    for p in optimizer.parameters:
        p.grad = max(-0.01, min(0.01, p.grad))
    optimizer.step()
    return loss.data


class EditedNetCase(TestCase):
    """`EDITS` holds `mock.patch.object` arguments that replace the forward pass and the step."""

    EDITS = (Net, "__call__", run_residual_forward_pass), (training, "step", take_clipped_step)


class OneWeightCase(TestCase):
    """Trains y = w*x from w = 1 toward the target 0. For the row x = 1, the gradient is w."""

    def fit_one_weight(self, rows=([1],), **options):
        """Return w after training at learning rate 0.1. Compiled and eager runs must agree."""
        weights, options = [], options | {"rate": 0.1, "learn_bias": False, "shuffle": False}
        for compiled in False, True:
            net = Net.from_weights([[[1]]], output="linear")
            net.fit(rows, [0] * len(rows), compiled=compiled, **options)
            weights += flatten(net.weights)
        self.assertEqual(*weights)
        return weights[0]


SEEDS = range(5)


def parse_advised_value(flag, advice):
    """Return the number that follows `flag` in the text `advice`."""
    return float(re.search(rf"{flag}:? (\d+(\.\d+)?)", advice)[1])


class AdviceCase(TestCase):
    """Checks that the hyperparameter advice printed after a training run improves the result."""

    def assert_true_for_majority(self, is_improved):
        """Assert that `is_improved(seed)` is true for a majority of SEEDS."""
        results = [is_improved(seed) for seed in SEEDS]
        self.assertGreater(sum(results), len(results) / 2, results)
