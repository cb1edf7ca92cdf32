"""The interactive net: its state, what each key does to it, and its frame as text."""
