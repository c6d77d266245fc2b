# Other libraries, as implementations.
