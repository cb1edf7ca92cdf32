"""Reports: each command's results as text and as JSON records."""
