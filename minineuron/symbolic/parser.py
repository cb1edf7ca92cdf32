"""Parse a formula into a computation graph, by recursive descent. It is never run as Python.

    sum     = product, then any number of + or - and a product
    product = factor, then any number of * or / and a factor
    factor  = any number of + or -, then a primary, then optionally ^ and a factor
    primary = a number, a name, function(sum, ...) or (sum)

>>> parse("-x^2 + ln(y)").evaluate({"x": 3, "y": 1}).data
-9.0
"""

import math
import re
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple, NoReturn

from .. import ops
from ..i18n.messages import Message, join_messages
from ..ops import Number, Op
from ..value import Value, as_value, sort_topologically

MAX_CHARACTERS, MAX_NESTING = 10_000, 100
CONSTANTS = {"pi": math.pi, "e": math.e}
SPANISH_FUNCTION_ALIASES = {"sen": "sin"}
BINARY_OPS = {"+": ops.add, "-": ops.subtract, "*": ops.multiply, "/": ops.divide}
OPERATOR_SYMBOLS = {op: symbol for symbol, op in BINARY_OPS.items()}
# The exponent is a constant in ops.power, and a Value in ops.exponential.
OPERATOR_SYMBOLS |= {ops.negate: "-", ops.power: "**", ops.exponential: "**"}

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_SUPERSCRIPTS, _UNICODE_OPERATORS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿˣ", "−×·÷"
_TO_ASCII = str.maketrans(_SUPERSCRIPTS + _UNICODE_OPERATORS, "0123456789+-nx-**/")


class Expression(NamedTuple):
    """A graph of Values (autograd scalars), and the nodes that are its variables, by name."""

    graph: Value  # After `parse`, every node that depends on a variable holds NaN.
    variables: dict[str, Value]

    def evaluate(self, point: Mapping[str, Number]) -> Value:
        """Return a copy of the graph in which each variable is replaced by its item of `point`."""
        copies = {node: as_value(point[name]) for name, node in self.variables.items()}
        for node in sort_topologically(self.graph):
            assert node.op
            if node not in copies:
                copies[node] = _apply_op(node.op, [copies.get(arg, arg) for arg in node.args])
        return copies.get(self.graph, self.graph)


def _apply_op(op: Op, args: Sequence[Number]) -> Value:
    """Return op(*args). An error names the cause, such as an argument outside the domain."""
    try:
        return Value.apply(op, *args)
    except (ArithmeticError, ValueError) as error:
        if type(error) not in (ValueError, OverflowError, ZeroDivisionError):
            raise  # This is the compiler's NotCompilableError, a subclass of ValueError.
        inputs = [as_value(arg).data for arg in args]
        match op:
            case _ if isinstance(error, OverflowError):
                cause = Message("the result is too large for a float")
            case ops.power | ops.exponential if inputs[0] < 0:
                template = "the base {base:g} is negative, so the exponent must be an integer"
                cause = Message(template, base=inputs[0])
            case ops.power | ops.exponential | ops.divide:
                cause = Message("it divides by 0")
            case _:
                cause = Message("the argument is outside the domain of {name}", name=op.name)
        call = op.format_call(inputs)
        message = Message("{call} has no finite value: {cause}", call=call, cause=cause)
        raise type(error)(message) from None


def parse(text: str, variables: Container[str] = ()) -> Expression:
    """Parse `text`. `pi` and `e` are constants, unless they are among `variables`."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(Message("a formula may have at most {n:,} characters", n=MAX_CHARACTERS))
    parser = _Parser(text, variables)
    parser.reject_unicode_math()
    result = parser.parse_sum()
    parser.expect_token("")
    return Expression(as_value(result), parser.variables)


def _find_functions() -> dict[str, Op]:
    """Return the operations of ops.py that are written as name(...), including any added there."""
    all_ops = [op for op in vars(ops).values() if isinstance(op, Op) and op is not ops.dot]
    return {"ln": ops.log} | {op.name: op for op in all_ops if op not in OPERATOR_SYMBOLS}


class _Parser:
    def __init__(self, text: str, variable_names: Container[str]):
        self.text = text
        self.tokens = re.finditer(rf"{_NUMBER}|\w+|\*\*|\S|\Z", text)
        self.token, self.position = "", 0  # the next token, which is "" at the end, and its index
        self.depth = 0
        self.variables: dict[str, Value] = {}
        self.constants = {
            name: Value(x, name) for name, x in CONSTANTS.items() if name not in variable_names
        }
        self.consume_token()

    def parse_sum(self) -> Number:
        result = self.parse_product()
        while self.token in ("+", "-"):
            position, op = self.position, BINARY_OPS[self.consume_token()]
            result = self.apply_operator(op, result, self.parse_product(), position)
        return result

    def parse_product(self) -> Number:
        result = self.parse_factor()
        while self.token in ("*", "/"):
            position, op = self.position, BINARY_OPS[self.consume_token()]
            result = self.apply_operator(op, result, self.parse_factor(), position)
        return result

    def parse_factor(self) -> Number:
        if self.depth > MAX_NESTING:
            self.raise_error(Message("a formula may be nested at most {n} deep", n=MAX_NESTING))
        self.depth += 1
        is_negative = False
        while self.token in ("+", "-"):
            is_negative ^= self.consume_token() == "-"
        result = self.parse_primary()
        if self.token in ("^", "**"):
            position, _, exponent = self.position, self.consume_token(), self.parse_factor()
            if result is self.constants.get("e"):
                result = self.create_node(ops.exp, [exponent], position)
            else:
                op = ops.exponential if isinstance(exponent, Value) else ops.power
                result = self.apply_operator(op, result, exponent, position)
        self.depth -= 1
        return -result if is_negative else result

    def parse_primary(self) -> Number:
        position, token = self.position, self.consume_token()
        if token == "(":
            result = self.parse_sum()
            self.expect_token(")")
            return result
        if re.fullmatch(_NUMBER, token):
            if math.isinf(float(token)):
                self.raise_error(Message("this number is too large"), position)
            return float(token)
        if not token.isidentifier():
            expected = Message("expected a number, a name or a parenthesis")
            actual = Message("not {token!r}" if token else "but the formula ends", token=token)
            self.raise_error(join_messages(", ", [expected, actual]), position)
        op = _find_functions().get(SPANISH_FUNCTION_ALIASES.get(token, token))
        if self.token == "(":
            return self.parse_call(op, token, position)
        if op and re.match(r"\w", self.token):
            self.raise_error(Message("a function needs parentheses: write {name}(x)", name=token))
        if token in self.constants:
            return self.constants[token]
        return self.variables.setdefault(token, Value(math.nan, token))

    def parse_call(self, op: Op | None, name: str, position: int) -> Value:
        if op is None:
            template = "unknown function {name!r}: use * to multiply, or one of {names}"
            names = ", ".join(sorted(_find_functions()))
            self.raise_error(Message(template, name=name, names=names), position)
        args: list[Number] = []
        while not args or self.token == ",":
            self.consume_token()
            args.append(self.parse_sum())
        self.expect_token(")")
        arity = op.derivatives.__code__.co_argcount - 1  # It takes (*args, result). -1: variadic
        if arity not in (-1, len(args)):
            template = "{name} takes {arity} argument(s), not {n}"
            self.raise_error(Message(template, name=op.name, arity=arity, n=len(args)), position)
        return self.create_node(op, args, position)

    def apply_operator(self, op: Op, a: Number, b: Number, position: int) -> Number:
        """Return op(a, b), folded to a float if both operands are floats."""
        node = self.create_node(op, [a, b], position)
        return node if isinstance(a, Value) or isinstance(b, Value) else node.data

    def create_node(self, op: Op, args: list[Number], position: int) -> Value:
        try:
            node = _apply_op(op, args)
        except (ArithmeticError, ValueError) as error:
            self.raise_error(error.args[0], position)
        if any(map(math.isnan, node.saved_inputs)):  # step(NaN) is 0, which log would reject.
            node.data = math.nan
        return node

    def consume_token(self) -> str:
        token = self.token
        if match := next(self.tokens, None):
            self.token, self.position = match[0], match.start()
        return token

    def expect_token(self, expected: str) -> None:
        if self.token == expected:
            self.consume_token()
        elif not self.token:
            self.raise_error(Message("a closing parenthesis is missing"))
        elif re.match(r"[\w(]", self.token):
            self.raise_error(Message("an operator is missing here: write 2*x, not 2x"))
        else:
            self.raise_error(Message("did not expect {token!r} here", token=self.token))

    def reject_unicode_math(self) -> None:
        """Raise an error that gives the ASCII form of text such as x², if there is any."""
        pattern = rf"([a-zA-Z0-9]?)([{_SUPERSCRIPTS}]{{1,20}})|[{_UNICODE_OPERATORS}]"
        if match := re.search(pattern, self.text):
            expected = (match[2] or match[0]).translate(_TO_ASCII)
            if match[2]:
                expected = f"{match[1]}^" + (expected if expected.isalnum() else f"({expected})")
            message = Message("write {expected}, not {actual}", expected=expected, actual=match[0])
            self.raise_error(message, match.start())

    def raise_error(self, message: str, position: int | None = None) -> NoReturn:
        """Raise ValueError with `message`, above an excerpt with a caret at `position`."""
        position = self.position if position is None else position
        start = max(0, position - 50)
        excerpt = "".join(c if c.isprintable() else " " for c in self.text[start : position + 25])
        raise ValueError(join_messages("\n  ", [message, excerpt, " " * (position - start) + "^"]))
