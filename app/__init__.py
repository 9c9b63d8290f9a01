"""The explainer app."""
