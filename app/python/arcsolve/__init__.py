"""Shortest wins, unsolvability proofs and graded recordings for wa30 and m0r0."""

from . import _type_errors  # noqa: F401 (first, as it wraps the functions that the others import)
from ._analysis import AlwaysProof, Analysis, analyse, prove_always
from ._compare import Comparison, compare
from ._core import (
    NO_WIN,
    Batch,
    FrameReading,
    InputError,
    Position,
    __version__,
    levels,
    load,
    parse,
)
from ._levels import export, generate
from ._oracle import Answer, Answers, Oracle
from ._results import GradeProgress, Progress, Proof, Report, Solution, Verdict
from ._searches import check, grade, prove, read_frame, solve
from ._toolkit import to_toolkit
from ._tracker import Tracker

__all__ = [
    "NO_WIN",
    "AlwaysProof",
    "Analysis",
    "Answer",
    "Answers",
    "Batch",
    "Comparison",
    "FrameReading",
    "GradeProgress",
    "InputError",
    "Oracle",
    "Position",
    "Progress",
    "Proof",
    "Report",
    "Solution",
    "Tracker",
    "Verdict",
    "__version__",
    "analyse",
    "check",
    "compare",
    "export",
    "generate",
    "grade",
    "levels",
    "load",
    "parse",
    "prove",
    "prove_always",
    "read_frame",
    "solve",
    "to_toolkit",
]
