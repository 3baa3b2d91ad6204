"""Pure work that every run would repeat, done once."""

from functools import lru_cache

import chardet
import jinja2

from ghost_es.core import secrets, text


def remembering(function, key):
    results = {}

    def remembered(*arguments, **options):
        if (asked := key(*arguments, **options)) not in results:
            results[asked] = function(*arguments, **options)
        return results[asked]

    return remembered


# These are pure, and are given the same few documents, prompts and templates by hundreds of tests.
secrets.redact = text.redact = lru_cache(maxsize=4096)(secrets.redact)
chardet.detect = remembering(chardet.detect, lambda content, **options: (content, repr(options)))
jinja2.Environment.compile = remembering(
    jinja2.Environment.compile,
    lambda environment, source, name=None, filename=None, **_: (source, filename or environment),
)
