"""The key latency and frame rate of the playground, a terminal UI that shows a net as it trains."""

import time
from statistics import median

from minineuron import dataset
from minineuron.playground.frame import render_frame
from minineuron.playground.keys import handle_key
from minineuron.playground.state import Playground, Settings, prepare_data
from minineuron.render.screen import Screen

SCREEN = Screen(80, 24, color=True)  # 80 columns and 24 rows
# These edit a weight (+, Left), select the next one (Tab), advance one phase of a training step
# (s), train for one epoch (n) and show the next example (e).
KEYS = ["+", "Tab", "Left", "s", "s", "s", "n", "e"] * 25
FRAME_COUNT = 60


def create_playground(settings):
    return Playground(settings, lambda name: prepare_data(dataset(name)))


def measure_key_press(playground, key):
    """Return the milliseconds from `key` to the text of the next frame."""
    start = time.perf_counter()
    handle_key(playground, key)
    render_frame(playground, SCREEN)
    return 1000 * (time.perf_counter() - start)


def measure_frame_rate(playground):
    """Return the frames per second while running, including the time to compile."""
    handle_key(playground, " ")  # Space starts the training.
    start = time.perf_counter()
    for _ in range(FRAME_COUNT):
        playground.advance_frame()
        render_frame(playground, SCREEN)
    return FRAME_COUNT / (time.perf_counter() - start)


def main():
    playground = create_playground(Settings("xor"))
    render_frame(playground, SCREEN)
    times = [measure_key_press(playground, key) for key in KEYS]
    print(
        f"In the playground, a key press on XOR redraws in {median(times):.0f} ms "
        f"(the median; the maximum is {max(times):.0f} ms). The target is under 50 ms."
    )
    frame_rate = measure_frame_rate(create_playground(Settings("moons", (8, 8), "tanh", "adam")))
    print(
        f"A 2-8-8-1 net trains on the `moons` dataset at {frame_rate:.0f} frames per second, "
        "one epoch each. The target is 10 or more."
    )
