"""Symbolic differentiation: derivatives as graphs, formulas, derivations and the parser."""
