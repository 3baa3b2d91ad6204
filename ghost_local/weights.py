"""From the `model` setting to a GGUF file on this machine."""

import fcntl
import re
import shutil
from contextlib import suppress
from pathlib import Path

from ghost_es.adapters.models.embedder import cache_folder
from ghost_es.core.config import DEFAULT_MODELS, DEMONSTRATION
from ghost_es.core.errors import Fault, UsageError
from ghost_es.core.progress import Reporter
from ghost_es.storage.home import Home

DEFAULT_MODEL = DEFAULT_MODELS[DEMONSTRATION]
READY_MADE = {DEFAULT_MODEL: "ggml-org/SmolLM3-3B-GGUF"}
REVISIONS = {
    DEFAULT_MODEL: "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    READY_MADE[DEFAULT_MODEL]: "4965cb60b150737b68a0408c36aeefb65078f894",
}
PREFERRED_QUANTS = ("q4_0", "q4_k_m", "q8_0")  # quickest on a CPU first
ON_THE_HUB = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?::(?P<file>[\w./-]+))?")
SHRINKS_BY = 3  # 16-bit weights to about 5 bits


def is_at_hand(model: str, home: Home) -> bool:
    return home.path(model).is_file() or (cache_folder(model) / "model.gguf").is_file()


def locate(model: str, home: Home, reporter: Reporter) -> Path:
    """`model` is a GGUF file, "owner/repo", or "owner/repo:part-of-a-file-name"."""
    if home.path(model).is_file():
        return home.path(model)
    named = ON_THE_HUB.fullmatch(model)
    if not named or named["repo"].endswith(".gguf"):
        raise UsageError(
            f'The model "{model}" is neither a file nor a Hugging Face repository.\n'
            f'Set model to the path of a GGUF file, or to a name such as "{DEFAULT_MODEL}".'
        )
    folder = cache_folder(model)
    weights, downloads = folder / "model.gguf", folder / "downloads"
    if not weights.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not weights.exists():
                downloads.mkdir(exist_ok=True)
                _obtain(named["repo"], named["file"], downloads, reporter).replace(weights)
                shutil.rmtree(downloads)
    return weights


def _obtain(repo: str, wanted: str | None, folder: Path, reporter: Reporter) -> Path:
    from ghost_es.adapters.models import hub

    if repo in READY_MADE:
        with suppress(hub.Unavailable):
            return _obtain(READY_MADE[repo], wanted, folder, reporter)
    remote = hub.Repository(repo, REVISIONS.get(repo))
    if name := _best_gguf(remote.files, wanted):
        remote.download([name], folder, reporter)
        return folder / Path(name).name
    shards = [name for name in remote.files if name.endswith(".safetensors") and "/" not in name]
    if wanted or not shards:
        raise Fault(f"{repo} has no GGUF file{f' like {wanted}' if wanted else ''}.\nSet model to one that has.")

    from ghost_local import convert

    remote.download(["config.json"], folder, Reporter())
    convert.check_supported(folder, repo)
    remote.download(["tokenizer.json", *shards], folder, reporter, spare_bytes=remote.bytes_in(shards) // SHRINKS_BY)
    with reporter.bar("Converting to GGUF") as advance:
        return convert.to_gguf(folder, advance)


def _best_gguf(names: list[str], wanted: str | None) -> str | None:
    whole = [name for name in names if name.endswith(".gguf") and not re.search(r"mmproj|-\d+-of-\d+", name)]
    preferences = (wanted.lower(),) if wanted else (*PREFERRED_QUANTS, "")
    return next((name for part in preferences for name in whole if part in name.lower()), None)
