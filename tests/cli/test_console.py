"""ANSI escape codes, with and without a terminal.

--watch animates training, `lesson` prints each epoch of a small net, and `playground` is a terminal
UI. IDLE is the IDE that ships with Python.
"""

import contextlib
import io
import os
import re
from unittest import mock

from minineuron.cli.main import run

from ..cases import TerminalCase
from ..helpers import TestCase

COLOR, CURSOR_UP = r"\x1b\[[\d;]+m", r"\x1b\[\d+A"


class WithoutTerminal(TestCase):
    def test_the_idle_shell_gets_no_escape_codes_although_isatty_is_true(self):
        class IdleStream(io.StringIO):
            def isatty(self):
                return True

        with contextlib.redirect_stdout(IdleStream()) as out, mock.patch("sys.stderr", out):
            self.assertEqual([run([]), run(["train", "xor", "--watch"])], [0, 0])
        self.assertNotRegex(out.getvalue(), "[\x1b\r]")

    def test_force_color_adds_colors_and_nothing_else(self):
        for command in "lesson", "train xor --watch", "playground":
            with self.subTest(command):
                expected = self.run_successfully(*command.split())
                with mock.patch.dict(os.environ, FORCE_COLOR="1", NO_COLOR=""):
                    text = self.run_successfully(*command.split())
                self.assertRegex(text, COLOR)
                self.assertEqual(re.sub(COLOR, "", text).split(), expected.split())


class Terminal(TerminalCase):
    def test_no_color_disables_escape_codes_but_not_the_progress_bar(self):
        status, text = self.run_in_terminal("train xor", env={"NO_COLOR": "1"})
        self.assertEqual((status, "\x1b" in text, "\r [...." in text), (0, False, True))

    def test_no_color_overrides_force_color_and_keeps_cursor_movement(self):
        env = {"NO_COLOR": "1", "FORCE_COLOR": "1"}
        _, text = self.run_in_terminal("train xor --epochs 3 --watch", env=env)
        self.assertRegex(text, CURSOR_UP)
        self.assertNotRegex(text, COLOR)
