# The fixed-width path.
