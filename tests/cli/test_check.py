"""The `check` command, which tests a student's solution to a programming exercise.

A task is one function or class of the exercise, and a mistake is a known bug that `check` names,
such as wrong-tie (> instead of >=). With no arguments, `check` tests the package's core modules,
which implement the algorithms. `create_solution` applies (old, new) edits to a correct solution.
"""

import json
import shutil
import zipapp

from ..exercises.solutions import create_solution
from ..helpers import ROOT, TestCase, run_command, run_python


class Check(TestCase):
    def setUp(self):
        super().setUp()
        self.correct_path = self.write_file(create_solution("perceptron"), "correct.py")
        wrong_source = create_solution("perceptron", (">= 0", "> 0"))
        self.wrong_path = self.write_file(wrong_source, "wrong.py")

    def test_a_correct_solution_has_exit_status_0(self):
        text = self.run_successfully("check", "perceptron", self.correct_path)
        self.assertRegex(text, r"passed +predict\n passed +update_parameters\n\n.* 2 of 2")

    def test_a_failure_shows_the_input_the_expected_and_actual_values_and_the_mistake(self):
        result = run_command("check", "perceptron", self.wrong_path)
        self.assertEqual(result.status, 1)
        self.assert_fits_width(result.out)
        pattern = r"failed +predict\n +input +predict\(.*\n +expected +1\n +actual +0\n.*exactly 0"
        self.assertRegex(result.out, pattern)

    def test_only_the_first_failure_has_details(self):
        text = run_command("check", "perceptron", self.wrong_path).out
        self.assertIn(" failed       update_parameters\n\nTasks passed: 0 of 2.", text)

    def test_the_report_is_translated_and_the_json_is_not(self):
        arguments = "check", "perceptron", self.wrong_path
        self.assertRegex(run_command(*arguments, "--lang", "es").out, "esperado +1(?s:.*)umbral")
        records = [run_command(*arguments, "--json", "--lang", x).out for x in ("en", "es")]
        self.assertEqual(*records)

    def test_several_files_get_a_row_each_and_wildcards_are_expanded(self):
        result = run_command("check", "perceptron", self.directory / "*.py", columns=200)
        self.assertEqual(result.status, 1)
        self.assertRegex(result.out, r"correct.py +2/2\n.*wrong.py +0/2 +predict: wrong-tie\n")

    def test_the_json_has_the_details_of_each_file(self):
        result = run_command("check", "perceptron", self.correct_path, self.wrong_path, "--json")
        record = json.loads(result.out)
        self.assertEqual([x["passed"] for x in (record, *record["files"])], [False, True, False])
        task = record["files"][1]["tasks"][0]
        self.assertEqual((task["status"], task["expected"], task["actual"]), ("failed", 1, 0))
        self.assertEqual([mistake["name"] for mistake in task["mistakes"]], ["wrong-tie"])

    def test_control_characters_from_a_solution_are_escaped(self):
        source = "def predict(*args):\n    print('\\x1b[2J')\n    raise ValueError('\\x1b[2J')"
        text = run_command("check", "perceptron", self.write_file(source, "escape.py")).out
        self.assert_fits_width(text)
        self.assertRegex(text, r"escape.py, line 3(?s:.*)printed +\\x1b(?s:.*)ValueError: \\x1b")

    def test_a_missing_function_is_named_with_its_near_match(self):
        source = create_solution("perceptron").replace(
            "def update_parameters", "def update_paramters"
        )
        path = self.write_file(source, "misspelled.py")
        pattern = (
            r"'update_parameters' is not defined\n +near match update_paramters\n.*no function"
        )
        self.assertRegex(run_command("check", "perceptron", path).out, pattern)
        pattern = r"'Neuron' is not defined\n +hint .*no function"
        self.assertRegex(run_command("check", "net", path).out, pattern)

    def test_tuples_and_lists_are_printed_with_their_own_brackets(self):
        path = self.write_file(
            create_solution("perceptron", ("new_weights, b", "*new_weights, b")), "flat.py"
        )
        pattern = r"expected +\(\[\S+\], \S+\)\n +actual +\([^][]+\)\n"
        self.assertRegex(run_command("check", "perceptron", path).out, pattern)

    def test_the_report_of_an_infinite_loop_that_prints_fits_24_lines(self):
        source = create_solution("autodiff", ("visit(self)", "while True: print(1)"))
        text = run_command(
            "check", "autodiff", self.write_file(source, "loop.py"), "--timeout", 2
        ).out
        self.assertRegex(text, r"timeout +backward")
        self.assertLess(len(text.splitlines()), 24)

    def test_invalid_arguments_are_rejected(self):
        for pattern, *arguments in [
            ("unknown exercise", self.correct_path),
            ("name the file", "perceptron"),
            ("absent.py is not a file", "perceptron", "absent.py"),
            ("is not a file", "perceptron", self.directory),
            ("--timeout must be", "--timeout", 0),
        ]:
            with self.subTest(pattern):
                self.assert_command_fails(pattern, "check", *arguments)

    def test_without_arguments_the_core_modules_are_checked(self):
        self.assertRegex(
            self.run_successfully("check"), r"\A.* core modules passed: (\d\d) of \1\.\n\Z"
        )

    def test_a_module_beside_the_package_does_not_shadow_the_students_module(self):
        shutil.copytree(ROOT / "minineuron", self.directory / "minineuron")
        (self.directory / "student").mkdir()
        self.write_file("raise ImportError", "autodiff.py")
        self.write_file(create_solution("autodiff"), "student/autodiff.py")
        source = create_solution("net").replace("from minineuron", "from autodiff")
        path = self.write_file(source, "student/net.py")
        result = run_python("-m", "minineuron", "check", "net", path, cwd=self.directory)
        self.assertEqual(result.status, 0, result)

    def test_exercise_and_check_run_from_a_zip_and_from_a_read_only_directory(self):
        package = shutil.copytree(ROOT / "minineuron", self.directory / "lab" / "minineuron")
        zipapp.create_archive(
            package.parent, self.directory / "mn.pyz", main="minineuron.cli.main:main"
        )
        for path in package, *package.rglob("*"):
            path.chmod(0o555)
        self.write_file(create_solution("net"), "solved.py")
        commands = ["exercise", "net", "--force"], ["check", "net", "solved.py"], ["check"]
        for program in "mn.pyz", "lab/minineuron":
            for arguments in commands:
                with self.subTest(program=program, arguments=arguments):
                    result = run_python(program, *arguments, cwd=self.directory, PYTHONPATH="")
                    self.assertEqual(result.status, 0, result)
