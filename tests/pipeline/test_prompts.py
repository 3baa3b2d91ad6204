import pytest
from jinja2 import UndefinedError

from ghost_es import prompts


@pytest.mark.parametrize("template", ["build", "distil", "expand", "judge", "lesson", "read", "review", "spec"])
def test_a_name_that_a_template_is_not_given_is_an_error(template):
    with pytest.raises((UndefinedError, TypeError), match=r"[uU]ndefined"):  # the second from a filter
        prompts.render(template)
