"""A student's choices, and everything that follows from them."""
