"""Key handling in the playground, a terminal UI for editing and training a net.

w and j select the next weight and neuron; + - > < change the weight by 0.1 or 1, and = starts
typing it. l raises the learning rate; h and u add a hidden layer and a neuron; a, o and d select
the next activation, optimizer and dataset. Uppercase reverses each of these. n trains one epoch, r
restores the initial weights, and R samples new ones.
"""

from ..helpers import TestCase
from .helpers import create_playground, get_weights


class Weights(TestCase):
    def test_selection_follows_the_diagram_and_wraps(self):
        cases = {"": "w1", "w": "w3", "ww": "b1", "W": "b3", "wj": "w2", "J": "w5", "jjj": "w1"}
        cases |= {("Tab", "Down", "Tab", "Up"): "b1", ("Shift-Tab",): "b3"}
        for keys, expected in cases.items():
            with self.subTest(keys):
                self.assertEqual(create_playground(keys=keys).selected_parameter.name, expected)

    def test_increments_accumulate_no_rounding_error(self):
        playground = create_playground(keys=[*"ww++++->><", "Right", "Right", "Left"])
        self.assertEqual(playground.selected_parameter.data, 2.3)

    def test_a_typed_number_sets_the_selected_weight_unless_canceled(self):
        cases = [
            ([*"-2.5", "Enter"], -2.5),
            ([*"1e-3", "Enter"], 0.001),
            ([*"12", "Backspace", "5", "Enter"], 15),
            (["7", "Escape"], 0),
            (["Enter"], 0),
            ("7l", 7),
        ]
        for keys, expected in cases:
            with self.subTest(keys):
                playground = create_playground(keys=[*"ww=", *keys])
                self.assertEqual(playground.selected_parameter.data, expected)
                self.assertEqual((playground.typed_text, playground.error_message), (None, ""))

    def test_an_invalid_number_changes_nothing(self):
        for text, expected in {
            "1,5": "not a number",
            "--": "not a number",
            "1e9": "between",
        }.items():
            with self.subTest(text):
                playground = create_playground(keys=["=", *text, "Enter"])
                self.assertIn(expected, playground.error_message)
                self.assertEqual(get_weights(playground), get_weights(create_playground()))


class SettingsKeys(TestCase):
    def test_l_steps_the_learning_rate_within_its_limits(self):
        cases = {"l": 0.5, "LL": 0.05, "l" * 30: 500, "L" * 30: 1e-4, "lo": 0.025, "lr": 0.5}
        for keys, expected in cases.items():
            with self.subTest(keys):
                self.assertEqual(create_playground(keys=keys).optimizer.rate, expected)

    def test_h_and_u_add_and_remove_hidden_layers_and_neurons(self):
        cases = {"u": [3], "U": [1], "H": [], "Hh": [2], "uh": [3, 3], "hu": [3, 2], "hWuu": [2, 4]}
        for keys, expected in cases.items():
            with self.subTest(keys):
                self.assertEqual(create_playground(keys=keys).net.sizes, [2, *expected, 1])

    def test_exceeding_a_limit_or_an_unknown_key_sets_an_error_message(self):
        cases = {"UU": "1 to 16", "HH": "0 to 6", "h" * 6: "0 to 6", "Hu": "h adds", "5": "nothing"}
        for keys, expected in cases.items():
            with self.subTest(keys):
                self.assertIn(expected, create_playground(keys=keys).error_message)

    def test_changing_the_activation_or_the_optimizer_keeps_the_weights(self):
        playground = create_playground(keys="naO")
        self.assertEqual(get_weights(playground), get_weights(create_playground(keys="n")))
        self.assertEqual([x.activation for x in playground.net.layers], ["tanh", "sigmoid"])
        self.assertEqual(playground.optimizer.rule.__name__, "adam")

    def test_the_dataset_determines_the_inputs_and_the_output(self):
        net = create_playground(keys="D").net
        self.assertEqual((net.sizes, net.output), ([1, 2, 1], "linear"))

    def test_reset_restores_the_initial_weights_or_samples_new_ones(self):
        initial = get_weights(create_playground())
        self.assertEqual(get_weights(create_playground(keys="n+r")), initial)
        self.assertNotEqual(get_weights(create_playground(keys="R")), initial)
