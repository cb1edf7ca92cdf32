import contextlib
import errno
import io
from unittest import mock

from minineuron.cli.main import run
from minineuron.cli.output import write_output

from ..helpers import TestCase, run_python


class Streams(TestCase):
    def test_bytes_reach_standard_output_unchanged_and_in_order(self):
        stream = io.TextIOWrapper(io.BytesIO(), "utf-8")
        with contextlib.redirect_stdout(stream):
            print("first", end="")
            write_output(b"a\xf1o\r\n", path=None, force=False)
        self.assertEqual(stream.buffer.getvalue(), b"firsta\xf1o\r\n")

    def test_a_non_ascii_column_name_is_escaped_on_an_ascii_console(self):
        path = self.write_file("año,y\n1.5,a\n2.5,b\n")
        result = run_python("-m", "minineuron", "train", path, PYTHONIOENCODING="ascii")
        self.assertEqual((result.status, result.err, "a\\xf1o" in result.out), (0, "", True))

    def test_run_accepts_a_command_string_and_writes_under_50_lines_at_a_time(self):
        writes = []  # The shell of IDLE, Python's IDE, collapses a write of 50 or more lines.
        with contextlib.redirect_stdout(mock.Mock(write=writes.append, spec=["write", "flush"])):
            self.assertEqual(run('train xor --full --feature "x1 * x2"'), 0)
        self.assertGreater("".join(writes).count("\n"), 60)
        self.assertLess(max(text.count("\n") for text in writes), 50)

    def test_the_net_is_saved_if_stdout_is_none_or_a_closed_windows_pipe(self):
        closed = mock.Mock(spec=["write", "flush"])
        closed.write.side_effect = closed.flush.side_effect = OSError(errno.EINVAL, "Invalid")
        for name, stream in ("none", None), ("closed", closed):
            with self.subTest(name):
                with contextlib.redirect_stdout(stream):
                    self.assertEqual(run(["train", "xor", "--save", str(self.directory / name)]), 0)
                self.assertTrue((self.directory / name).exists())
