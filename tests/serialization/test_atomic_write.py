"""A write succeeds completely or changes nothing. VERSION_1_TEXT is a saved model's JSON."""

import os
from unittest import mock, skipIf

from minineuron import Net, load, save
from minineuron.serialization.atomic_write import write_atomically

from ..helpers import VERSION_1_TEXT, TestCase


class Writing(TestCase):
    def test_bytes_are_written_unchanged(self):
        content = "año;1,5\r\n".encode("cp1252")
        write_atomically(self.directory / "out", content, force=False)
        self.assertEqual((self.directory / "out").read_bytes(), b"a\xf1o;1,5\r\n")

    def test_a_failed_save_leaves_the_old_file_and_no_temporary_file(self):
        path = self.write_file(VERSION_1_TEXT, "net.json")
        self.assertRaisesRegex(
            ValueError, "custom activation", save, Net([1, 1], lambda z: z), path
        )
        nan_net = Net([1, 1])
        nan_net.parameters()[0].data = float("nan")
        self.assertRaisesRegex(ValueError, "finite", save, nan_net, path)
        with mock.patch("os.fsync", side_effect=OSError(28, "No space left on device")):
            self.assertRaisesRegex(OSError, "No space", save, Net([1, 1]), path)
        command = "train sine --rate 1000 --optimizer sgd --force --save"
        self.assert_command_fails("diverged", *command.split(), path)
        self.assertEqual(
            (path.read_text("utf-8"), os.listdir(self.directory)), (VERSION_1_TEXT, ["net.json"])
        )

    @skipIf(os.name == "nt", "needs POSIX modes and symlinks")
    def test_saving_keeps_the_file_mode_and_follows_a_symlink(self):
        path, link = self.write_file(VERSION_1_TEXT, "net.json"), self.directory / "link"
        path.chmod(0o600)
        link.symlink_to(path)
        save(Net([1, 1]), link)
        self.assertEqual((load(path), path.stat().st_mode & 0o777), (Net([1, 1]), 0o600))

    def test_a_full_disk_leaves_no_partial_output_file(self):
        with mock.patch("os.fsync", side_effect=OSError(28, "No space left on device")):
            self.assert_command_fails("No space", "worksheet", "--out", self.directory)
        self.assertEqual(os.listdir(self.directory), [])
