"""Recalled words and their pauses, once they are in memory. `trajlift_core.files` reads them from files."""

from .sequences import SWITCHES, Entries, Recall, Recalls, check_switch_rule

__all__ = ["SWITCHES", "Entries", "Recall", "Recalls", "check_switch_rule"]
