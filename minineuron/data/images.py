"""Images as rows of pixels: ASCII images of # and dots, and the built-in digits."""

import re
from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from ..i18n.messages import Message

type Bitmap = list[list[float]]

DIGIT_WIDTH, DIGIT_HEIGHT = 5, 7
_DIGITS = """
.###. ..#.. .###. ####. ...#. ##### ..##. ##### .###. .###.
#...# .##.. #...# ....# ..##. #.... .#... ....# #...# #...#
#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...#
#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .####
#...# ..#.. ..#.. ....# ##### ....# #...# .#... #...# ....#
#...# ..#.. .#... ....# ...#. #...# #...# .#... #...# ...#.
.###. .###. ##### ####. ...#. .###. .###. .#... .###. .##..

##### ..#.. ##### .###. #...# ##### ##### ##### ##### #####
#...# ..#.. ....# #...# #...# #.... #.... ....# #...# #...#
#...# ..#.. ....# ....# #...# #.... #.... ....# #...# #...#
#...# ..#.. ##### ..##. ##### ##### ##### ...#. ##### #####
#...# ..#.. #.... ....# ....# ....# #...# ...#. #...# ....#
#...# ..#.. #.... #...# ....# ....# #...# ..#.. #...# ....#
##### ..#.. ##### .###. ....# ##### ##### ..#.. ##### #####
"""


class ImageFormat(NamedTuple):
    """The dimensions of the image in each row of a table."""

    width: int
    height: int
    max_value: float = 1.0  # of a pixel


def parse_ascii_images(text: str, image_format: ImageFormat) -> list[list[float]]:
    """Return the pixels of each image in `text`. Blank lines separate them; each is centered."""
    rows, (max_width, max_height, max_value) = [], image_format
    for number, block in enumerate(re.findall(r"(?m)(?:^[^\S\n]*\S.*\n?)+", text), 1):
        bitmap = _parse_bitmap(lines := block.splitlines())
        width, height = len(bitmap[0]), len(bitmap)
        is_aligned = len({line.replace(".", "#").rstrip() for line in lines}) == 1
        if width > max_width or height > max_height or not is_aligned:
            template = "image {n} must be a full grid of # and ., at most {height} lines of {width}"
            raise ValueError(Message(template, n=number, height=max_height, width=max_width))
        left, top = (max_width - width) // 2, (max_height - height) // 2
        positions = product(range(-top, max_height - top), range(-left, max_width - left))
        rows.append([max_value * _get_pixel(bitmap, y, x) for y, x in positions])
    return rows


def generate_digits(count: int, noise: float, rng: Random) -> Iterator[list[float]]:
    """Yield rows of pixels and then the digit, with a shift of up to half a pixel and noise."""
    fonts = [list(map(str.split, block.split("\n"))) for block in _DIGITS.strip().split("\n\n")]
    for i in range(count):
        bitmap = _parse_bitmap([line[i % 10] for line in rng.choice(fonts)])
        y_shift, x_shift = rng.choice([-1, 1]), rng.choice([-1, 1])
        a, b = rng.uniform(0, 0.5), rng.uniform(0, 0.5)
        vertical, horizontal = [(0, 1 - a), (y_shift, a)], [(0, 1 - b), (x_shift, b)]
        kernel = [(dy, dx, p * q) for dx, q in horizontal for dy, p in vertical]  # bilinear
        pixels = []
        for y, x in product(range(DIGIT_HEIGHT), range(DIGIT_WIDTH)):
            value = rng.gauss(0, noise)
            for dy, dx, weight in kernel:
                value += weight * _get_pixel(bitmap, y + dy, x + dx)
            pixels.append(round(min(1.0, max(0.0, value)), 2))
        yield [*pixels, i % 10]


def _parse_bitmap(lines: list[str]) -> Bitmap:
    return [[float(symbol == "#") for symbol in line if symbol in "#."] for line in lines]


def _get_pixel(bitmap: Bitmap, y: int, x: int) -> float:
    return bitmap[y][x] if 0 <= y < len(bitmap) and 0 <= x < len(bitmap[0]) else 0.0
