"""The JSON format, exports, CSV output and atomic writes."""
