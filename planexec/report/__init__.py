"""Reports: references filled in from results, and every figure traced to its source."""

from planexec.report.moves import moved
from planexec.report.rendering import Framing, plain_template, render
from planexec.report.results import Source

__all__ = ["Framing", "Source", "moved", "plain_template", "render"]
