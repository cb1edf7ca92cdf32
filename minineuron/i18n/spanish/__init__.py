"""The Spanish catalog: a translation for each message template."""

from . import arguments, exercises, figures, formulas, lessons, playground, tables, worksheets

_MODULES = arguments, exercises, figures, formulas, lessons, playground, tables, worksheets
CATALOG = {**module.CATALOG for module in _MODULES}
