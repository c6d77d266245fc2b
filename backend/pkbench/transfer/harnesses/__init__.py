"""The output of other benchmark harnesses. Each module has `recognises(text, options)` and `read(text, options)`."""
