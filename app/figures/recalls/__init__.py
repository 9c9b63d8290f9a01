"""The figures that describe and test the recalls of a study."""
