"""Create the playground, a terminal UI for editing and training a net, and press its keys."""

from minineuron import dataset
from minineuron.playground.keys import handle_key
from minineuron.playground.state import Playground, Settings, prepare_data

# Keys that enter nine parameters: "=" starts typing, and "w" selects the next parameter. The hidden
# neurons compute OR and AND, and the output is the first and not the second.
XOR_SOLUTION = [*"=6w6w-3w6w6w-9w8w-8w-4", "Enter"]


def create_playground(name="xor", keys=(), table=None, **settings):
    playground = Playground(
        Settings(name, **settings),
        lambda chosen: prepare_data(table if table and chosen == name else dataset(chosen)),
    )
    return press_keys(playground, keys)


def press_keys(playground, keys):
    for key in keys:
        handle_key(playground, key)
    return playground


def get_weights(playground):
    return [p.data for p in playground.parameters]
