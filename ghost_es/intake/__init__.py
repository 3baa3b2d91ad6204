"""Intake finds the rejected designs in a team's documents.

    corpus -> source -> parsers -> tree -> rules -> Idea

`parsers` and `rules` are imported only when a file is not in the cache, which keeps a rescan quick.
"""

from ghost_es.intake.corpus import File
from ghost_es.intake.digests import Digests
from ghost_es.intake.scanner import NOTHING_FOUND, ONLY_ENGLISH, Scan, Skipped, explain, list_files, scan, scan_files
from ghost_es.intake.source import Candidate

__all__ = [
    "NOTHING_FOUND",
    "ONLY_ENGLISH",
    "Candidate",
    "Digests",
    "File",
    "Scan",
    "Skipped",
    "explain",
    "list_files",
    "scan",
    "scan_files",
]
