"""The figures that explain the method, on a list of words and one recall of it."""
