"""Rendered frames of the playground, a terminal UI for editing and training a net.

Keys: n trains one epoch, s advances one phase (forward, backward, update), = starts typing a
weight, w selects the next weight, J selects the previous neuron, and ? shows the help. XOR_SOLUTION
is the keys that enter weights which solve XOR. In a plot, X marks a misclassified row.
"""

import random
import re

from minineuron import Table
from minineuron.i18n.messages import use_locale
from minineuron.playground.frame import render_frame
from minineuron.render.screen import Screen

from ..helpers import TestCase
from .helpers import XOR_SOLUTION, create_playground, press_keys

KEYS = [*" nsssseEwWjJ+-<>=19lllLaAoOdDhHuuUrR?", "Enter", "Escape"]


def render_after_keys(keys="", name="xor", width=80, height=24, **settings):
    return render_frame(create_playground(name, keys, **settings), Screen(width, height))


class Frames(TestCase):
    def test_every_weight_and_both_plots_are_visible_in_each_phase(self):
        for language in "en", "es":
            for keys in "", "s", "ss", "sss", "=":
                with self.subTest(language=language, keys=keys), use_locale(language):
                    frame = render_after_keys(keys)
                    self.assertEqual(len(set(re.findall(r"\b[wb]\d\b", frame))), 9)
                    self.assertEqual(frame.count("       +-----"), 2)  # each plot's x-axis

    def test_an_edit_updates_the_decision_boundary_and_the_outputs(self):
        self.assertEqual(len(re.findall(r"\bX\b", render_after_keys())), 3)  # One is in the legend.
        frame = render_after_keys(XOR_SOLUTION)
        self.assertNotRegex(frame, r"\bX\b")
        self.assertIn("0,1  1  0.9624", frame)

    def test_the_plots_keep_their_height_when_a_row_is_misclassified(self):
        for language in "en", "es":
            with self.subTest(language), use_locale(language):
                frames = render_after_keys(), render_after_keys(XOR_SOLUTION)
                lines = [frame.split("\n")[-5] for frame in frames]
                self.assertEqual([line.count("       +-----") for line in lines], [2, 2])

    def test_the_backward_pass_and_the_update_show_their_numbers(self):
        # At the output, dE/dz = output - target, and the change is -0.25 times that.
        self.assertIn("b3 [0.0260]", render_after_keys([*XOR_SOLUTION, *"ss"]))
        self.assertIn("b3 (-0.0065)", render_after_keys([*XOR_SOLUTION, *"sss"]))

    def test_a_large_net_shows_each_weight_when_it_is_selected(self):
        playground = create_playground(hidden=(16, 1), keys="ss" + "J" * 2)
        for _ in range(19):
            with self.subTest(playground.selected_parameter.name):
                frame = render_frame(playground, Screen(80, 24))
                self.assertRegex(frame, rf"> *{playground.selected_parameter.name} = [^<]*\]<")
            press_keys(playground, "w")

    def test_a_larger_screen_has_larger_plots(self):
        small, large = (render_after_keys(width=w, height=h) for w, h in [(80, 24), (120, 40)])
        self.assertGreater(large.count("."), 4 * small.count("."))

    def test_the_plot_type_depends_on_the_inputs_and_the_target(self):
        rows = [[i / 7, i * i % 11 / 3] for i in range(40)]
        cases = [
            ("prediction", Table(["a", "y"], [[a, a * a] for a, _ in rows])),
            ("prediction", Table(["a", "y"], [[a, "pq"[a > 2]] for a, _ in rows])),
            ("boundary", Table(["a", "b", "y"], [[a, b, "pqr"[int(b) % 3]] for a, b in rows])),
            ("target  ", Table(["a", "b", "y"], [[a, b, a + b] for a, b in rows])),
        ]
        for expected, table in cases:
            with self.subTest(expected):
                self.assertIn(expected, render_after_keys("n", "table", table=table))

    def test_divergence_shows_a_message(self):
        frame = render_after_keys("n", "sine", activation="linear", rate=50)
        self.assertIn("diverged. Press r", frame)

    def test_the_help_fits_and_lists_the_keys(self):
        for language in "en", "es":
            with self.subTest(language), use_locale(language):
                lines = render_after_keys("?").split("\n")
                self.assertLessEqual(len(lines), 24)
                listed = {*line[:20].split() for line in lines}
                self.assertEqual(set("nseEwWjJ+-<>=lLaAoOdDhHuUrR?q") - listed, set())

    def test_random_keys_always_fill_the_screen_exactly(self):
        for seed, name in enumerate(["xor", "xor", "sine", "flowers", "parity", "xor"]):
            rng, playground = random.Random(seed), create_playground(name)
            for key in rng.choices(KEYS, k=40):
                screen = Screen(rng.choice([40, 61, 80, 80, 130]), rng.choice([12, 24, 24, 40]))
                with self.subTest(seed=seed, key=key), use_locale(rng.choice(["en", "es"])):
                    press_keys(playground, [key]).advance_frame()
                    frame = render_frame(playground, screen)
                    lines = frame.split("\n")
                    self.assertLessEqual(max(map(len, lines)), screen.width, frame)
                    self.assertTrue(playground.shows_help or len(lines) == screen.height, frame)
