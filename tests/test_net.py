"""`Neuron`, `Layer`, `Net` (an MLP) and their base class `Module`.

A `Value` is a scalar with autograd. A row is one input vector, and `rate` is the learning rate.
"""

import copy
import json
import math
import pickle
from collections import deque
from dataclasses import dataclass

from minineuron import Layer, Module, Net, Neuron, Value, export, load, save

from .helpers import BINARY_ROWS, XOR, TestCase, execute_module, run_python, sigmoid
from .optional_libraries import needs_pandas


class NeuronsAndLayers(TestCase):
    def test_a_neuron_computes_its_output_from_assigned_weights(self):
        neuron = Neuron(2)
        neuron.set_weights([2, -3], bias=-3)
        self.assert_close(neuron([-1, -2]).data, sigmoid(1))

    def test_a_softmax_layer_computes_its_outputs_from_assigned_weights(self):
        layer = Layer(1, 2, activation="softmax")
        layer.neurons[0].set_weights([1000])
        layer.neurons[1].set_weights([1000], bias=math.log(3))
        self.assert_close([output.data for output in layer([1])], [0.25, 0.75])

    def test_an_activation_may_return_a_constant(self):
        net = Net.from_weights(
            [[[1], [-1]], [[1, 1]]], activation=lambda z: max(z, 0), output="linear"
        )
        net.fit([[2]], [0], epochs=1, rate=0.1)
        self.assert_close(net.weights, [0.6, -1, 0.6, 1])

    def test_a_net_with_an_activation_for_each_layer_saves_and_exports(self):
        net = Net.from_weights([[[1]], [[-2]], [[3]]], activation=["relu", "leaky-relu"])
        save(net, self.directory / "net.json")
        self.assertEqual(load(self.directory / "net.json"), net)
        self.assert_close(
            [net.predict([[5]]), execute_module(export(net))["predict"]([5])], [-0.3, -0.3]
        )


class Copies(TestCase):
    def test_a_deep_copy_and_an_unpickled_copy_are_equal_and_independent(self):
        net = Net([2, 3, 1], activation="relu")
        copies = {"deepcopy": copy.deepcopy(net), "pickle": pickle.loads(pickle.dumps(net))}
        for name, net_copy in copies.items():
            with self.subTest(name):
                self.assertEqual(net_copy, net)
                net_copy.fit(BINARY_ROWS, XOR)
                self.assertNotEqual(net_copy, net)

    def test_a_copy_is_independent_and_preserves_parameter_sharing(self):
        net = Net([2, 2, 1])
        net.layers[0].neurons[1].bias = net.layers[0].neurons[0].bias
        net_copy = net.copy()
        self.assertEqual(net_copy, net)
        self.assertIs(*(neuron.bias for neuron in net_copy.layers[0].neurons))
        self.assertTrue(set(net_copy.parameters()).isdisjoint(net.parameters()))

    def test_nets_compare_by_value_so_they_are_unhashable(self):
        self.assertRaises(TypeError, hash, Net([1, 1]))


class Seeds(TestCase):
    def test_repr_recreates_a_net_with_the_default_seed(self):
        for net in Net([2, 2], output="softmax"), Net([2, 3, 1], "relu"):
            with self.subTest(net):
                self.assertEqual(eval(repr(net)), net)

    def test_unseeded_neurons_and_layers_differ(self):
        self.assertEqual(len({repr(Neuron(2)) for _ in range(3)}), 3)
        self.assertNotEqual(Layer(2, 2).weights, Layer(2, 2).weights)

    def test_an_unseeded_script_is_reproducible(self):
        script = "from minineuron import *; print(Neuron(2), Layer(2, 2).weights)"
        self.assertEqual(run_python("-c", script), run_python("-c", script))


class NestedModule(Module):
    def __init__(self):
        self.layer, self.gain = Layer(2, 1, activation="tanh", seed=1), Value(1.0)
        self.extras = {"tied": self.gain, "table": [[Value(2.0)], (Value(3.0),)]}
        self.layer.parent, self.computed, self.constant = self, self.gain * 2, 0.5


class Modules(TestCase):
    def test_parameters_lists_each_leaf_value_in_the_attributes_once(self):
        neuron = "layer.neurons.0"
        expected = [f"{neuron}.weights.0", f"{neuron}.weights.1", f"{neuron}.bias", "gain"]
        expected += ["extras.table.0.0", "extras.table.1.0"]
        model = NestedModule()
        self.assertEqual(list(model.named_parameters()), expected)
        self.assertEqual([p.data for p in model.parameters()[2:]], [0, 1, 2, 3])

    def test_zero_grad_resets_the_gradients(self):
        model = NestedModule()
        model.computed.backward()
        model.zero_grad()
        self.assertEqual(model.gain.grad, 0)

    def test_a_state_dict_is_loaded_in_place_through_json(self):
        source, net = Net([2, 3, 1], seed=1), Net([2, 3, 1], seed=2)
        parameters = net.parameters()
        net.load_state_dict(json.loads(json.dumps(source.state_dict())))
        self.assertEqual(net.weights, source.weights)
        self.assertEqual(set(net.parameters()), set(parameters))

    def test_a_mismatched_state_dict_raises_and_changes_nothing(self):
        net, state = Net([2, 2, 1]), Net([2, 2, 1], seed=1).state_dict()
        last_path = list(state)[-1]
        for pattern, invalid in [
            ("missing from the state", Net([2, 3]).state_dict()),  # It also has 9 parameters.
            ("'extra' is missing from this model", state | {"extra": 1.0}),
            ("finite", state | {last_path: math.nan}),
            ("expected a number", state | {last_path: "1"}),
        ]:
            with self.subTest(pattern):
                with self.assertRaisesRegex((ValueError, TypeError), pattern):
                    net.load_state_dict(invalid)
                self.assertEqual(net, Net([2, 2, 1]))

    def test_a_value_attribute_of_a_subclass_is_trained(self):
        class Scaled(Net):
            def __call__(self, row):
                return [self.gain * output for output in super().__call__(row)]

        net = Scaled.from_weights([[[2]]], output="linear")
        net.gain = Value(1.0)
        net.fit([[1]], [0], epochs=1, rate=0.1)
        self.assert_close(net.gain.data, 1 - 0.1 * 2 * 2)


class InputHandling(TestCase):
    def test_the_error_for_a_wrong_size_gives_its_location(self):
        net = Net([2, 1, 1])
        self.assertRaisesRegex(ValueError, "2 inputs, but got 3", net, [1, 2, 3])
        with self.assertRaisesRegex(ValueError, "row 2: expected 2 inputs, but got 1"):
            net.predict([[1, 2], [1]])
        with self.assertRaisesRegex(ValueError, "layer 2, neuron 1"):
            Net.from_weights([[[1], [2]], [[1]]])

    def test_a_neuron_rejects_the_softmax_activation(self):
        self.assertRaisesRegex(ValueError, "use it in a Layer", Neuron, 2, activation="softmax")

    def test_a_dict_as_a_row_raises(self):
        for model in Net([2, 1]), Layer(2, 1), Neuron(2):
            with self.subTest(model=model):
                self.assertRaisesRegex(TypeError, "not a dict", model, {0: 5, 1: 7})

    def test_a_constant_bias_gives_the_same_result_for_any_row_count(self):
        net = Net.from_weights([[[2]]], output="linear")
        net.layers[0].neurons[0].bias = 0.5
        for row_count in 1, 139, 140, 1000:  # From 140 rows, `predict` runs generated code.
            with self.subTest(row_count=row_count):
                self.assertEqual(net.predict([[1]] * row_count), [[2.5]] * row_count)
        net.fit([[1]] * 200, [1] * 200, l2=1e-9)
        self.assert_close([net.weights, net.biases], [0.5, 0.5], tolerance=1e-6)

    @needs_pandas
    def test_the_columns_of_a_data_frame_are_matched_by_name(self):
        import pandas as pd

        frame, net = pd.DataFrame(BINARY_ROWS, columns=["a", "b"]), Net([2, 1])
        net.fit(frame, [0, 0, 1, 1])
        swapped, expected = frame[["b", "a"]], net.predict(BINARY_ROWS)
        self.assertEqual(net.predict(swapped), expected)
        self.assertEqual(net.predict([row for _, row in swapped.iterrows()]), expected)
        with self.assertRaisesRegex(ValueError, r"trained on the columns \['a', 'b'\]"):
            net.predict(frame.rename(columns={"a": "c"}))


class ParameterContainers(TestCase):
    @needs_pandas
    def test_a_module_finds_parameters_in_slots_arrays_and_deques(self):
        import numpy as np

        @dataclass(slots=True)
        class Model(Module):
            array: object
            queue: object

        model = Model(np.array([[Value(1)], [Value(2)]]), deque([Value(3)]))
        self.assertEqual(model.state_dict(), {"array.0.0": 1, "array.1.0": 2, "queue.0": 3})
