"""An experiment to hand over: as a LaTeX document with its data, as one HTML file, or as a pivoted table."""
