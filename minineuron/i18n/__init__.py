"""Translatable messages, text formatting and the Spanish catalog."""
