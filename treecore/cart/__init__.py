"""The tree learner, in NumPy alone."""
