from ghost_es import intake


def scan(entries, *, base, exclude=(), never=(), cache=None, on_progress=lambda done, total: None):
    """Lists and scans, as the command does where no document has a digest."""
    files = intake.list_files(entries, base=base, exclude=exclude, never=never)
    return intake.scan_files(files, digests=intake.Digests(base / "no digests"), on_progress=on_progress, cache=cache)
