"""What one part found: a table of its runs, and ratios between them that are held against targets."""

from typing import Any

from msgspec import Struct


class Ratio(Struct, frozen=True):
    name: str
    value: float
    at_most: float
    met: bool


class Findings(Struct, frozen=True):
    """Each of `rows` has the same headings. `runs` holds all that was measured."""

    method: str
    rows: list[dict[str, str]]
    ratios: list[Ratio]
    runs: dict[str, Any]


def ratio(name: str, large: float, small: float, at_most: float) -> Ratio:
    return Ratio(name, large / small, at_most, large / small <= at_most)


def report(findings: Findings) -> str:
    headings = list(findings.rows[0])
    table = [headings, *([row[heading] for heading in headings] for row in findings.rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in table]
    verdicts = [
        f"{'met   ' if each.met else 'MISSED'}  {each.name}: {each.value:.2f} times (at most {each.at_most:g})"
        for each in findings.ratios
    ]
    return "\n".join([findings.method, "", *lines, "", *verdicts, ""])
