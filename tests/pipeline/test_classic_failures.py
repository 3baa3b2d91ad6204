"""The four ways that such a pipeline is known to go wrong, each through real subprocesses."""

from workshop import EXPERIMENT, SECTIONS, draft


def test_a_seat_that_talks_and_writes_no_file_fails(shop):
    shop.seat("echo 'I built it, and every test passes.'; echo lookup_us=3; echo verdict=confirmed; mkdir src")

    result = shop.json("run", code=1)

    assert result["outcome"] == "failed"
    assert "wrote no files" in result["reason"]
    assert shop.prompts("distil") == []
    assert shop.memories() == []


def test_control_codes_and_status_lines_stay_in_the_raw_log(shop):
    noise = (
        r"\033[2J\033]0;agent\007\033[1;32mtimed the lookups\033[0m\n"
        r"⠋ Compiling\r⠙ Compiling\r\033[Kwrote design.py\n"
        r"✻ Pondering (esc to interrupt)\n[=====>    ] 50%%\nTokens used: 4,211\n"
        r"export API_KEY=sk-ant-abcdefghijklmnopqrstuvwx\n"
    )
    shop.seat(f"printf '{noise}'\n{EXPERIMENT}")

    ghost = shop.home / "ghosts" / shop.json("run")["run"]

    raw, (prompt,) = (ghost / "raw.log").read_bytes().decode(), shop.prompts("distil")
    for chrome in ("\x1b", "\r", "⠋", "Compiling", "esc to interrupt", "=====>", "Tokens used", "sk-ant-"):
        assert chrome in raw
        assert chrome not in prompt
    assert "timed the lookups\nwrote design.py\n" in prompt


def test_a_sound_memory_in_odd_formatting_passes(shop):
    labels = ["**1. {}:** ", "#### 2) {}\n", "__{}__\n\n", "- **{}**: ", "{}\n=====\n", "{}: "]
    parts = [label.format(name.upper()) + text for label, (name, text) in zip(labels, SECTIONS.items(), strict=True)]
    shop.distiller("```markdown\n" + "\n".join(reversed(parts)) + "\n```")

    shop.json("run")

    memory = shop.memories()[0].read_text()
    headings = [line for line in memory.splitlines() if line.startswith("## ")]
    assert headings == [f"## (synthetic) {name}" for name in SECTIONS]
    assert all(f"(synthetic) {text}\n" in memory for text in SECTIONS.values())


def test_a_well_formatted_hollow_memory_fails_after_two_more_tries(shop):
    shop.distiller(
        draft(
            what_surprised="The results were interesting and somewhat unexpected in several ways.",
            technique_emerged="A useful technique emerged from the implementation of this approach.",
            transfers_to="This could be applied to many similar problems in various domains.",
            open_questions="Further research is needed to explore this in the future.",
        )
    )

    assert shop.json("run", code=1)["outcome"] == "failed"

    first, _, last = shop.prompts("distil")
    assert "filler" not in first
    assert '"Technique emerged" is filler' in last
    assert len(shop.events("ValidationFailed")) == 1
    assert shop.memories() == []


PREAMBLE = "<think>\n## What surprised\nplan this later\n</think>\nOkay, the user wants six sections. Let me see.\n\n"


def test_a_reasoning_preamble_and_a_sign_off_are_stripped(shop):
    shop.distiller(f"{PREAMBLE}{draft()}\n---\nLet me know if you want changes!")

    shop.json("run")

    memory = shop.memories()[0].read_text()
    assert SECTIONS["What surprised"] in memory
    assert not any(stray in memory for stray in ("think", "plan this", "Okay", "Let me"))
    assert len(shop.prompts("distil")) == 1


def test_what_is_left_after_the_preamble_is_validated_again(shop):
    shop.distiller(f"<think>{draft()}</think>Here it is.\n{draft(technique_emerged=None)}")

    assert '"Technique emerged" is missing' in shop.json("run", code=1)["reason"]
