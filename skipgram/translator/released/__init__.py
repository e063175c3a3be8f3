"""Open the networks and checkpoints of format 1, which release 0.1.0 wrote."""
