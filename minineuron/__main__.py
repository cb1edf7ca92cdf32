import os
import sys
from importlib import import_module

if __name__ == "__main__":
    parent, package = os.path.split(os.path.dirname(os.path.abspath(__file__)))
    if not __package__:  # run as a file: `python minineuron`, or F5 in IDLE or Thonny
        sys.path.insert(0, parent)
    import_module(package + ".cli.main").main()
