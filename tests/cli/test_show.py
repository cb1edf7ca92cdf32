"""The `show` command, which draws a saved net. A schema would describe its input columns."""

from minineuron import Net, save

from ..helpers import VERSION_1_PATH, TestCase, run_command


class Show(TestCase):
    def test_show_evaluates_a_net_without_a_schema_on_negative_inputs(self):
        save(Net.from_weights([[[1, 10]]], output="linear"), path := self.directory / "net.json")
        self.assertIn("-21.0000", self.run_successfully("show", path, "--input", "-1,-2"))

    def test_a_missing_input_gets_one_note(self):
        result = run_command("show", VERSION_1_PATH, "--input", "2020,")
        expected = "note: missing or unseen labels are encoded as zeros: town (1)\n"
        self.assertEqual((result.status, result.err), (0, expected))
