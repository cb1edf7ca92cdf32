"""The commands, one module each. No other subpackage prints."""

import os
import sys


def substitute_program_name(text: str) -> str:
    """Replace `python -m minineuron` in `text` with the command that started this program."""
    path = sys.argv[0]
    name = os.path.basename(path)
    if name in ("minineuron", "minineuron.exe") and os.path.isfile(path):  # installed by pip
        return text.replace("python -m minineuron", "minineuron")
    package = getattr(sys.modules.get("__main__"), "__package__", "")
    if (name in ("minineuron", "__main__.py") and not package) or name.endswith((".pyz", ".zip")):
        return text.replace("-m minineuron", f'"{path}"' if " " in path else path)
    return text
