"""Stage 4: from the code and the evidence to a draft of six sections."""

from msgspec.structs import replace

from ghost_es import prompts
from ghost_es.core import events as e
from ghost_es.core.errors import AttemptFailed
from ghost_es.core.text import keep_ends, redact
from ghost_es.pipeline import Run, StageModel
from ghost_es.pipeline.distil.material import Material, material_of, opening_of, shown
from ghost_es.ports.models import Models

TRIES = 3
MAX_DRAFT_CHARS = 60_000


def distil(run: Run, models: Models) -> None:
    history, makers = run.history, run.workspace.settings.gates["score"]
    last, waiting = history.turned_down, history.draft
    if last and history.drafts_turned_down >= TRIES:
        raise AttemptFailed(*last.findings)
    if waiting and waiting.makers == makers and run.home.is_as_logged(waiting.file):
        file = waiting.file  # an interrupted run paid for it
    else:
        distiller = StageModel(run.workspace, models, run.config.distil, run.budget("distil"))
        room = distiller.room_chars()
        turned_down, objections = (run.text_if_kept(last.file), last.objections) if last else ("", ())
        with run.reporter.step("Distilling the memory"):
            text = write_draft(distiller, material_of(run), room, turned_down, objections)
        file = run.save_numbered("written", text)
    run.log.append(e.DraftWritten(key=run.key, run=run.id, file=file, makers=makers))


def write_draft(
    distiller: StageModel, material: Material, room: int, turned_down: str, objections: tuple[e.Objection, ...]
) -> str:
    facts = {
        "idea": material.idea,
        "grounds": material.grounds,
        "meaning": e.MEANING[material.grounds.verdict],
        "opening": opening_of(material, objections),
        "turned_down": keep_ends(turned_down, room // 3),
    }
    room -= len(prompts.render("distil", material="", **facts))
    ask = prompts.ask("distil", "distil", material=shown(material, max(room, 1000), with_talk=True), **facts)
    return redact(distiller.say(replace(ask, temperature=0.6 if turned_down else 0.0))[:MAX_DRAFT_CHARS])
