"""The scrolling page, served or offline: its HTML, its lesson and its protocol."""
