"""report.zip: an experiment as a LaTeX document, with its data."""
