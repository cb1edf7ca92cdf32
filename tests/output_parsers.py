"""Parse what the package prints or exports, independently of the code that produced it."""

import re
from itertools import combinations
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"  # the namespace prefix of each tag


def interpolate_ticks(ticks, position):
    """Convert a screen `position` to a data coordinate. Each tick is (position, coordinate)."""
    (first, low), (last, high) = ticks[0], ticks[-1]
    return low + (high - low) * (float(position) - first) / (last - first)


class Plot:
    """A text plot, whose coordinates are recovered from its tick labels alone.

    Columns 0 to 6 hold the y tick labels. Column 7 is the y axis, with a + at each tick.
    """

    def __init__(self, text, title=""):
        lines = text[text.index(title) :].split("\n")
        axis = next(i for i, line in enumerate(lines) if re.match(r" {7}\+[-+]+$", line))
        self.lines = [line.ljust(200) for line in lines[:axis] if line[7:8] in ("|", "+")]
        # `x_ticks` and `y_ticks` hold the (position, coordinate) of each tick.
        self.y_ticks = [(r, float(s[:7])) for r, s in enumerate(self.lines) if s[7] == "+"]
        columns = [c for c, character in enumerate(lines[axis]) if character == "+" and c > 7]
        self.x_ticks = list(zip(columns, map(float, lines[axis + 1].split())))

    def find_markers(self, marker):
        """Return the coordinates of each cell that contains `marker`."""
        cells = [(r, c) for r, s in enumerate(self.lines) for c in range(8, 200) if s[c] == marker]
        return [
            (interpolate_ticks(self.x_ticks, c), interpolate_ticks(self.y_ticks, r))
            for r, c in cells
        ]

    def has_marker(self, marker, x, y):
        """Return whether `marker` is within one cell of (`x`, `y`)."""
        width, height = (
            abs(interpolate_ticks(ticks, 1) - interpolate_ticks(ticks, 0))
            for ticks in (self.x_ticks, self.y_ticks)
        )
        points = self.find_markers(marker)
        return any(abs(a - x) <= 1.1 * width and abs(b - y) <= 1.1 * height for a, b in points)


class SvgPlot:
    """One panel of an SVG plot, whose coordinates are recovered from its tick labels alone."""

    def __init__(self, svg, panel=0):
        axes = ElementTree.fromstring(svg).findall(f"{SVG}g/{SVG}g")[panel]
        self.content = axes.find(f"{SVG}svg")
        *labels, x_title, y_title = axes.findall(f"{SVG}text")
        self.names, self.x_ticks, self.y_ticks = (x_title.text, y_title.text), [], []
        for label in labels:
            if label.get("text-anchor") == "end":
                self.y_ticks.append((float(label.get("y")) - 8, float(label.text)))
            else:
                self.x_ticks.append((float(label.get("x")), float(label.text)))

    def convert_to_data(self, x, y):
        """Return the data coordinates of the pixel (`x`, `y`)."""
        return interpolate_ticks(self.x_ticks, x), interpolate_ticks(self.y_ticks, y)

    def find_markers(self, tag, attribute="stroke"):
        """Return the coordinates of each data marker: a `tag` whose `attribute` is white."""
        markers = [e for e in self.content.iter(SVG + tag) if e.get(attribute) == "white"]
        return [self.convert_to_data(*parse_numbers(e.get("transform"))[:2]) for e in markers]

    def find_strokes(self):
        return [e for e in self.content.iter(f"{SVG}path") if e.get("fill") == "none"]

    def find_lines(self):
        """Return the coordinates of the vertices of each stroke."""
        vertices = [re.findall(r"(-?[\d.]+) (-?[\d.]+)", e.get("d")) for e in self.find_strokes()]
        return [[self.convert_to_data(*vertex) for vertex in line] for line in vertices]


def parse_numbers(text):
    return list(map(float, re.findall(r"-?[\d.]+", text)))


def find_elements(svg, tag):
    return list(ElementTree.fromstring(svg).iter(SVG + tag))


def find_texts(svg):
    return [element.text for element in find_elements(svg, "text")]


def find_text_layout_errors(svg):
    """Return the pairs of texts that overlap, and the texts that extend outside the document."""
    root, boxes = ElementTree.fromstring(svg), []

    def add_boxes(element, x, y):
        if element.tag == f"{SVG}g":
            dx, dy = parse_numbers(element.get("transform"))
            x, y = x + dx, y + dy
        if element.tag == f"{SVG}text" and not element.get("transform"):
            size = float(element.get("font-size", root.get("font-size")))
            width = 0.57 * size * len(element.text)  # A character is about 0.57 em wide.
            shift = width * ["start", "middle", "end"].index(element.get("text-anchor")) / 2
            left, bottom = x + float(element.get("x")) - shift, y + float(element.get("y"))
            boxes.append((left, left + width, bottom - size, bottom, element.text))
        for child in element:
            add_boxes(child, x, y)

    add_boxes(root, 0, 0)
    width, height = float(root.get("width")), float(root.get("height"))
    outside = [b[4] for b in boxes if b[0] < 0 or b[1] > width or b[2] < 0 or b[3] > height]
    return outside + [
        (a[4], b[4])
        for a, b in combinations(boxes, 2)
        if a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3]
    ]


def parse_equations(text):
    """Return each indented `name = ... = result` line, unwrapped and split at the = signs."""
    joined = re.sub(r"\n {4,}", " ", text[text.index("forward\n") :])
    return [line.strip().split(" = ") for line in joined.split("\n") if line.startswith("  ")]


LEFT, RIGHT, UP, DOWN = (0, -1), (0, 1), (-1, 0), (1, 0)
# The directions that each junction character connects in a text diagram of a net.
JUNCTIONS = {"+": [LEFT, RIGHT, UP, DOWN], ".": [LEFT, RIGHT, DOWN], "'": [LEFT, RIGHT, UP]}
# A weight or bias label, such as "w1 = 0.5".
PARAMETER_LABEL = r"([wb]\d+) = +(-?[\d.]+(?:e[-+]\d+)?)"


def find_connected_nodes(lines, row, column, direction):
    """Return the names of the nodes reached by following an edge from a cell in `direction`."""
    names, visited, stack = set(), set(), [(row, column, direction)]
    while stack:
        r, c, direction = state = stack.pop()
        if state in visited or not (0 <= r < len(lines) and 0 <= c < len(lines[r])):
            continue
        visited.add(state)
        character, directions = lines[r][c], []
        if character == ")" and direction == LEFT:
            names.add(re.search(r"\((\w+)\)$", lines[r][: c + 1])[1])
        elif character == ">" and direction == RIGHT:
            names.add(re.match(r">\((\w+)\)", lines[r][c:])[1])
        elif character == "|" or (character == "-" and direction in (LEFT, RIGHT)):
            directions = [direction]  # A | that crosses a - is not a junction.
        elif (-direction[0], -direction[1]) in JUNCTIONS.get(character, ()):
            directions = JUNCTIONS[character]
        stack += [(r + dr, c + dc, (dr, dc)) for dr, dc in directions]
    return names


def parse_text_edges(diagram):
    """Return, by weight name, its value and the nodes to its left and to its right."""
    lines = re.sub(r"-?\d+\.\d+", lambda number: "#" * len(number[0]), diagram).split("\n")
    return {
        match[1]: (
            float(match[2]),
            find_connected_nodes(lines, row, match.start() - 2, LEFT),
            find_connected_nodes(lines, row, match.end() + 1, RIGHT),
        )
        for row, line in enumerate(diagram.split("\n"))
        for match in re.finditer(PARAMETER_LABEL, line)
    }


def strip_axes(plot):
    """Return the lines inside the axes of a text plot."""
    lines = [line for line in plot.split("\n") if line[7:8] in ("|", "+")]
    return [line[8:] for line in lines if "+---" not in line[6:11]]
