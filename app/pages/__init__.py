"""The HTML of the pages, with the tour and the exercises."""
