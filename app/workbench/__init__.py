"""Loading a visitor's own data, handing results back, and training in the background."""
