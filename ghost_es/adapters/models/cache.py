"""Where downloaded models are kept. Every home shares them."""

import re
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(model: str) -> Path:
    return user_cache_path("ghost-es") / "models" / re.sub("[/:]", "--", model)
