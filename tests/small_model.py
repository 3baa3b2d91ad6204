"""A scripted stand-in for the local seat's model. The rig that measures its code is the real one."""

from workshop import draft

from ghost_local import piecewise
from ghost_local.runtime import SmallModel

FLOATS = "def total(amounts, rate):\n    return round(sum(map(float, amounts)) * float(rate), 2)"
FILE_EACH = """
class Store:
    def __init__(self, folder):
        self.folder = pathlib.Path(folder)
    def put(self, key, value):
        (self.folder / key).write_text(json.dumps(value))
    def get(self, key):
        return json.loads((self.folder / key).read_text()) if (self.folder / key).exists() else None
    def close(self):
        pass
"""
MEMORY = draft(
    what_surprised="Each small record took a whole block, so disk use was the real cost of separate files.",
    kill_verdict="Reading a record by key opens one file, however many others the directory holds.",
)


def small_model(*designs, product="none", subject="storage", memory=MEMORY):
    """Writes the designs in turn, and the last one from then on."""
    left = list(designs or [FILE_EACH])

    def answer(prompt):
        if "a brand" in prompt:
            return "brand" if f'is "{product}"' in prompt else "term"
        if "Which subject" in prompt:
            return f"<think>Not a queue.</think>{subject}"
        if "Write short Python" in prompt:
            trial = "Add amounts as floats" in prompt
            return f"Here it is:\n```python\n{FLOATS if trial else left.pop(0) if left[1:] else left[0]}\n```\nEnjoy!"
        return memory if "six sections" in prompt else "Unusual: it has no index."

    return answer


def stand_in(model, set_attribute=setattr):
    """Makes the function `model(prompt)` the local model of this process. It writes whole answers, unsteered."""
    set_attribute(SmallModel, "_complete", lambda _, ask: model(ask.prompt))
    set_attribute(SmallModel, "prepare", lambda _: None)
    set_attribute(piecewise, "draft", lambda *_, **__: model("six sections"))
