"""Intake finds the rejected designs in a team's documents.

    corpus -> source -> parsers -> tree -> rules -> Idea

`parsers` and `rules` are imported only when a file is not in the cache, which keeps a rescan quick.
"""

from ghost_es.intake.reading import Candidate
from ghost_es.intake.scanner import NOTHING_FOUND, Scan, Skipped, explain, scan

__all__ = ["NOTHING_FOUND", "Candidate", "Scan", "Skipped", "explain", "scan"]
