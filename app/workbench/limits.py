"""The most that the page accepts. The library and the commands take more."""

from trajlift_core import Limits

APP_LIMITS = Limits(megabytes=15, rows=1_000_000, cells=20_000_000, words=5_000, categories=1_000)
