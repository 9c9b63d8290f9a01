"""One measured figure beside its target."""

from dataclasses import dataclass


@dataclass
class Row:
    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    @property
    def met(self):
        low = self.at_least is None or self.value >= self.at_least
        return low and (self.at_most is None or self.value <= self.at_most)

    def __str__(self):
        bounds = [
            f"{sign} {n:g}" for sign, n in ((">=", self.at_least), ("<=", self.at_most)) if n is not None
        ]
        verdict = ("ok" if self.met else "MISSED") if bounds else ""
        return f"{verdict:7}{self.name:62}{self.value:9.4g} {self.unit:6}{', '.join(bounds):10}{self.detail}"
