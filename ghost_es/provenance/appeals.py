"""An appeal that a ghost opened rests on its memory's review."""

from ghost_es.storage.workspace import Workspace


def edited_under_appeal(workspace: Workspace) -> set[str]:
    """The runs that an appeal rests on, and whose memory is no longer the one that was reviewed."""
    appeals = (standing.appeal for standing in workspace.log.state.rejections.appealed())
    if not (runs := [appeal.run for appeal in appeals if appeal and appeal.run]):
        return set()
    from ghost_es.provenance.placement import edited_among  # which tick and status seldom need

    return edited_among(workspace, runs)
