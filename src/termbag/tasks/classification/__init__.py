"""Learning labels from examples."""
