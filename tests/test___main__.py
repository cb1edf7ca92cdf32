"""The ways to launch the package.

With no arguments it runs the `lesson` command, which prints a net (its output neuron is O1) for 10
epochs of backpropagation. LESSON_REFERENCE holds the expected output and loss of each epoch.
"""

import compileall
import os
import re
import shutil
import zipapp
import zipfile

from .helpers import FLOWERS_PATH, LESSON_REFERENCE, ROOT, TestCase, run_python


class EntryPoints(TestCase):
    def assert_lesson_output(self, text):
        self.assert_fits_width(text)
        self.assertEqual(text.count("(O1)"), 10)
        printed = re.findall(r"output +(\S+)\n error +(\S+)", text)
        self.assert_close(
            [list(map(float, pair)) for pair in printed], LESSON_REFERENCE, tolerance=2e-15
        )

    def test_the_package_runs_from_a_read_only_directory_and_from_a_zip(self):
        copy = shutil.copytree(ROOT / "minineuron", self.directory / "read_only" / "minineuron")
        with zipfile.ZipFile(self.directory / "app.zip", "w") as archive:
            for path in copy.rglob("*.py"):
                archive.write(path, path.relative_to(copy.parent))
        for path in copy, *copy.rglob("*"):
            path.chmod(0o555)
        self.assert_lesson_output(run_python("-B", "-S", "-m", "minineuron", cwd=copy.parent).out)
        zip_options = {"cwd": self.directory, "PYTHONPATH": str(self.directory / "app.zip")}
        self.assert_lesson_output(run_python("-S", "-m", "minineuron", **zip_options).out)
        for arguments in ["train", FLOWERS_PATH, "--save", "n.json"], ["export", "n.json"]:
            with self.subTest(arguments[0]):
                result = run_python("-S", "-m", "minineuron", *arguments, **zip_options)
                self.assertEqual((result.status, result.err), (0, ""))

    def test_suggested_commands_use_the_entry_point_that_was_run(self):
        shutil.copytree(ROOT / "minineuron", self.directory / "source" / "minineuron")
        zipapp.create_archive(
            self.directory / "source", self.directory / "mn.pyz", main="minineuron.cli.main:main"
        )
        for entry_point in (
            "minineuron",
            os.path.join("minineuron", "__main__.py"),
            self.directory / "mn.pyz",
        ):
            with self.subTest(entry_point):
                text = run_python(entry_point, COLUMNS="200").out
                self.assertIn("0.598774051047897", text)  # the output in the last epoch
                self.assertIn(f"python {entry_point} --explain", text)

    def test_a_bytecode_only_copy_can_export(self):
        copy = shutil.copytree(ROOT / "minineuron", self.directory / "minineuron")
        compileall.compile_dir(copy, quiet=1, legacy=True)
        for path in list(copy.rglob("*.py")):
            path.unlink()
        model_path = ROOT / "tests/version1.json"
        result = run_python("-m", "minineuron", "export", model_path, cwd=self.directory)
        self.assertIn("def predict", result.out)
