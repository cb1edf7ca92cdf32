from unittest import mock

from minineuron.cli import keyboard

from ..helpers import TestCase


class Keys(TestCase):
    def test_escape_sequences_are_single_keys(self):
        reader = keyboard.Keyboard(lambda _: "a\x1b[A\x1bOD\x1b[Z\t\x1b[15~\r\n\x1b", True)
        expected = ["a", "Up", "Left", "Shift-Tab", "Tab", "\x1b[15~", "Enter", "Escape"]
        self.assertEqual(reader.read_keys(), expected)

    def test_the_windows_console_returns_the_same_key_names(self):
        pending = list("+\xe0H\x00\x0f\x00;\r")
        msvcrt = mock.Mock(kbhit=lambda: bool(pending), getwch=lambda: pending.pop(0))
        reader = keyboard.Keyboard(keyboard._read_windows_console, True)
        with mock.patch("sys.platform", "win32"), mock.patch.dict(vars(keyboard), msvcrt=msvcrt):
            keys = [reader.read_keys(timeout=0.01) for _ in range(2)]
        self.assertEqual(keys, [["+", "Up", "Shift-Tab", "Enter"], []])
