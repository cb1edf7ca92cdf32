"""Worksheets: generation, parsing, grading and rosters."""
