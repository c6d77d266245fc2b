"""The worker: claims an experiment, launches the binary, checks its output and records the samples."""
