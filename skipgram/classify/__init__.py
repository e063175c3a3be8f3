"""Learn to label texts from examples, which may be in another language."""
