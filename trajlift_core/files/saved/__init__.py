"""The versioned files that the package writes: settings, and the results of `lift` and `summary`."""
