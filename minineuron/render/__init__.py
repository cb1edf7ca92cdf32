"""Network diagrams and plots, as text and SVG. Nothing here prints."""
