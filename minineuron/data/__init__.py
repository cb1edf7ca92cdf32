"""Tables: readers, column selection, encoding, splits and built-in datasets."""
