"""--watch, which animates a run, on a pseudo-terminal.

`script` lists (output to wait for, keys to type). `descend` runs gradient descent on a formula. The
verdict is the diagnosis that ends a training report. Exit status 130 means that the user
interrupted the run.
"""

import re

from ..cases import TerminalCase


class Animation(TerminalCase):
    def test_ctrl_c_during_watch_restores_the_terminal_and_prints_the_report(self):
        status, text = self.run_in_terminal("train spiral --watch", b"epoch 3 of")
        self.assertEqual(status, 130)
        self.assertRegex(text, r"(?s)\x1b\[\?25l.*\x1b\[\d+A.*\x1b\[\?25h.*by the user.*verdict")

    def test_watch_pauses_advances_one_frame_and_saves_the_net_on_quit(self):
        path = self.directory / "net.json"
        script = [("epoch 2 of", " "), ("paused", "n"), ("paused", "q")]
        status, text = self.run_in_terminal(f"train spiral --watch --save {path}", script=script)
        paused_epochs = re.findall(r"(?s)epoch (\d+) of(?:(?!epoch \d).)*paused", text)
        first, second = map(int, paused_epochs)
        self.assertEqual((status, second - first, path.exists()), (130, 1, True))
        self.assertIn("interrupted by the user", text)

    def test_q_skips_the_rest_of_a_precomputed_animation(self):
        status, text = self.run_in_terminal("descend x^2 x=1 --watch", script=[("q quit", "q")])
        self.assertEqual(status, 0)
        self.assertIn("df/dx", text.partition("\x1b[?25h")[2])
        self.assertLess(text.count("q quit"), 10)

    def test_a_notebook_subprocess_gets_frames_without_cursor_control(self):
        status, text = self.run_in_terminal("train xor --watch", env={"JPY_PARENT_PID": "1"})
        self.assertEqual((status, text.count("epoch 1 of"), "\x1b[?25l" in text), (0, 1, False))
