"""What a machine can run, as its binary declares it."""
