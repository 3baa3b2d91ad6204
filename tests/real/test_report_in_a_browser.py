"""The report in Debian's Chromium. Without it, these fail."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from freezegun import freeze_time
from playwright.sync_api import sync_playwright
from report.test_report import HOSTILE, stock
from repositories import commit, git
from teams import MEASURES, TITLE, leaves, reviews, writes
from workshop import EXPERIMENT, draft

from ghost_es.core import events as e
from ghost_es.core.marks import BANNER, MARK
from ghost_es.storage.home import Home
from ghost_es.wiring import open_home

pytestmark = pytest.mark.real

KEEP_TO_ITSELF = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
OPEN_EVERYTHING = "document.querySelectorAll('details').forEach(fold => fold.open = true)"
PHONE = {"width": 360, "height": 740}
TAKEAWAY = "Reading one file by name stayed fast, and only listing the folder was slow."
MEASURED = "files=20000 lookup_us=14 listing_ms=310"
DECLINE = f"It would take {'a cluster and ' * 35}a licence that nobody has."


class LivedIn(NamedTuple):
    report: Path
    run: str
    key: str
    commit: str
    folder: Path  # which holds the home, the documents and the code


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "Install Chromium first: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=KEEP_TO_ITSELF)


@pytest.fixture
def look_at(browser):
    """Every visit must make no request but for the file, and raise no error, which includes the policy's refusals."""
    requests, errors, urls = [], [], set()

    def look_at(report, fragment="", **options):
        urls.add(report.as_uri())
        page = browser.new_page(offline=True, **options)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(report.as_uri() + fragment)
        return page

    look_at.errors = errors
    yield look_at
    for context in browser.contexts:
        context.close()
    assert (set(requests), errors) == (urls, [])


@pytest.fixture
def visit(shop, look_at):
    return lambda **options: look_at(Path(shop.json("report")["report"]), **options)


@pytest.fixture(scope="module")
def made_once():
    return []


@pytest.fixture
def lived_in(request, made_once, tmp_path_factory):
    if not made_once:
        made = live_in(request.getfixturevalue("shop"), request.getfixturevalue("team"))
        kept = shutil.copy(made.report, tmp_path_factory.mktemp("report"))  # its home goes when this test ends
        made_once.append(made._replace(report=Path(kept)))
    return made_once[0]


def live_in(shop, team):
    """A paid run that found a bug and was retested, a decline, 25 later memories of an older format, and a queue."""
    shop.configure(f'corpus = ["{shop.home}/docs"]', build=f'source = "{team}"')
    design = "Design: Each event would get its own file.\n> Write each event to a file of its own"
    shop.expander(f"echo 'Title: One file for each event\n{design}\nExperiment: time a lookup.'")
    shop.seat(EXPERIMENT + writes("run.sh", MEASURES) + leaves() + """echo '{"cost_usd": 0.42}'""")
    cited = "Opening one file by name stayed at 14 us with 20000 files [E1]."
    shop.distiller(f"## Takeaway\n{TAKEAWAY}\n\n{draft(what_surprised=cited)}")
    reviews(shop)
    ran = shop.json("run")
    commit(team, "Raise the rate", {"rates.py": "RATE = 2\n"})
    shop.json("retest")
    shop.idea("beta")
    shop.expander(f"echo 'Declined: {DECLINE}'")
    assert shop.outcome("run") == "declined"
    for number in range(30):
        shop.idea(f"waiter{number:02}")
    worthy = e.IdeaAppraised(
        key=shop.key("waiter00"), kind="rejected", worth=8, reason="A claim of speed.", appraiser=""
    )
    open_home(Home(shop.home)).log.append(worthy)
    stock(shop, *(f"Later-{number}" for number in range(25)))
    report = Path(shop.json("report")["report"])
    return LivedIn(report, ran["run"], ran["key"], git(team, "rev-parse", "HEAD"), shop.home.parent)


@pytest.fixture
def three(shop):
    """One that has faded, one that is current, and one marked wrong."""
    with freeze_time("2020-01-01"):
        stock(shop, "Polling", text="The café's table was read each second.")
    stock(shop, "Sharding", verdict="refuted", text="One shard took most of the table.", charges=[1_250_000])
    shop.json("feedback", *stock(shop, "Batching", verdict="refuted"), "wrong")


def titles(page):
    return [title.removeprefix(f"{MARK} ") for title in page.locator(".memory:visible h3").all_text_contents()]


def copied(page):
    page.keyboard.press("ControlOrMeta+C")
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.locator("textarea").last.press("ControlOrMeta+V")
    return page.locator("textarea").last.input_value()


def test_search_needs_every_word_and_minds_no_case_or_accent(three, visit):
    page = visit()
    found = {
        "TABLE": ["Sharding", "Polling"],
        "table cafe": ["Polling"],
        "verdict=refuted held": ["Batching"],
        ".*": [],
    }

    for query, expected in found.items():
        page.get_by_label("Search memories").fill(query)
        page.keyboard.press("Enter")
        assert titles(page) == expected

    assert page.locator("#memories").get_by_role("status").inner_text() == "0 of 3"
    assert page.get_by_text("No memory matches").is_visible()


def test_filters_combine(three, visit):
    page = visit()
    clicks = {"faded": ["Polling"], "refuted": [], "wrong": ["Batching"], "any standing": ["Batching", "Sharding"]}

    for choice, expected in clicks.items():
        page.get_by_role("search").get_by_text(choice, exact=True).click()
        assert titles(page) == expected


def test_a_keyboard_is_enough(three, visit):
    page = visit()
    page.get_by_label("Search memories").focus()

    for key in ["Tab", "ArrowRight", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)

    assert titles(page) == ["Polling"]
    assert page.locator(".memory:visible article").is_visible()


def test_it_can_be_read_without_javascript(three, visit):
    page = visit(java_script_enabled=False)

    page.locator(".memory > summary").last.click()

    assert titles(page) == ["Batching", "Sharding", "Polling"]
    assert all(summary.startswith(BANNER) for summary in page.locator(".memory > summary").all_inner_texts())
    assert page.locator(".memory article").last.is_visible()
    assert page.locator("form:visible").count() == 0


def test_hostile_text_runs_nothing(shop, visit):
    stock(shop, HOSTILE, text=HOSTILE)
    page = visit()

    page.evaluate(OPEN_EVERYTHING)
    page.get_by_label("Search memories").fill("<img src=x")

    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 1]
    assert "</script><script>" in titles(page)[0]


def test_the_policy_would_stop_a_script_that_got_in(shop, visit, look_at):
    page, file = visit(), shop.home / "report.html"
    file.write_text(file.read_text().replace("<main>", "<main><script>window.ran = 1</script>"))

    page.reload()

    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in look_at.errors.pop()


def test_a_few_copied_words_carry_the_banner_and_the_mark(shop, visit):
    stock(shop, "Sharding", text="One shard took most of it. The rest idled.")
    page = visit()

    page.evaluate(OPEN_EVERYTHING)
    page.locator(".sentence").last.evaluate(
        "last => getSelection().setBaseAndExtent(last.previousElementSibling.lastChild, 5, last.lastChild, 9)"
    )

    assert list(filter(None, copied(page).splitlines())) == [
        BANNER,
        f"{MARK} shard took most of it.",
        f"{MARK} The rest",
    ]


def test_the_marks_are_text_on_every_line(lived_in, look_at):
    page = look_at(lived_in.report)
    page.evaluate(OPEN_EVERYTHING)

    lines = [
        line for text in page.locator(".synthetic:visible").all_inner_texts() for line in text.splitlines() if line
    ]

    assert len(lines) > 15 and all(line.startswith(f"{MARK} ") for line in lines)


def test_a_copied_command_is_left_as_it_is(lived_in, look_at):
    page = look_at(lived_in.report)
    commands = page.locator("#attention .command")

    commands.first.click()

    assert copied(page) == f"ghost-es score {lived_in.run}"
    assert commands.all_inner_texts()[1:] == [
        f"ghost-es show {lived_in.run}",
        f"ghost-es rejections lift {lived_in.key}",
        f"ghost-es rejections uphold {lived_in.key}",
    ]


def test_it_follows_the_colour_scheme(lived_in, look_at):
    def brightness(page, property):
        colour = page.evaluate(f"getComputedStyle(document.body).{property}")
        return sum(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) / 3

    light, dark = (look_at(lived_in.report, color_scheme=scheme) for scheme in ("light", "dark"))

    assert brightness(light, "backgroundColor") > 200 > 60 > brightness(light, "color")
    assert brightness(dark, "backgroundColor") < 60 < 200 < brightness(dark, "color")


def test_nothing_is_wider_than_a_phone(shop, three, visit):
    shop.idea("x" * 200)
    shop.json("queue")
    stock(shop, "W" * 300, text="w" * 3000, verdict="inconclusive", charges=[123_456_789])
    page = visit(viewport=PHONE)

    page.evaluate(OPEN_EVERYTHING)

    # Panels clip, so the page's own width would not show what is cut off.
    rights = "[...document.querySelectorAll('body *')].map(part => part.getBoundingClientRect().right)"
    assert max(page.evaluate(rights)) <= 360
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_ten_years_of_runs_can_be_searched_and_followed(shop, visit):
    runs = stock(shop, *(f"Design-{number:04}" for number in range(1200)), charges=[500_000])
    page = visit()

    page.locator("#memories").get_by_role("button", name="Show more").click()
    assert len(titles(page)) == 40

    page.get_by_label("Search memories").fill("design-0007")
    page.locator(".memory:visible > summary").click()
    page.locator(f"#memory-{runs[7]} a").click()
    assert page.locator(f"#run-{runs[7]} table").is_visible()

    page.get_by_label("Search memories").fill("nothing like it")
    page.locator(f"#run-{runs[7]} a").click()
    assert page.locator(f"#memory-{runs[7]} article").is_visible()


def test_bugs_follow_what_needs_a_person_and_open_to_their_report(lived_in, look_at):
    page = look_at(lived_in.report)

    page.get_by_role("link", name="1 open bug").click()
    page.locator("#bugs").get_by_text(TITLE).click()

    assert page.locator("section").evaluate_all("all => all.map(each => each.id)")[:2] == ["attention", "bugs"]
    shown = page.locator("#bugs .bug").inner_text()
    assert all(part in shown for part in ("shop.py:3", "Got: 2.", "bug=present", f"commit {lived_in.commit[:12]}"))
    assert MARK not in shown


def test_a_closed_memory_gives_its_takeaway_its_verdict_and_when_it_was_last_true(lived_in, look_at):
    page = look_at(lived_in.report)
    older = page.locator(".memory").first.inner_text()

    page.get_by_label("Search memories").fill(lived_in.key)

    shown = page.locator(".memory:visible").inner_text()
    assert re.search(
        rf"{TAKEAWAY}\s+The rejection did not hold\s+reviewed\s+last true at {lived_in.commit[:12]}", shown
    )
    assert re.search(r"It held\.\s+The rejection held", older)


def test_search_finds_a_memory_by_the_title_of_its_run(lived_in, look_at):
    page = look_at(lived_in.report)

    page.get_by_label("Search memories").fill(page.locator(f"#run-{lived_in.run} .title").text_content())

    assert titles(page) == ["One file for each event"]


def test_real_charges_are_told_from_costs_that_were_not_measured(lived_in, look_at):
    page = look_at(lived_in.report, f"#run-{lived_in.run}")

    rows = [row.split("\t") for row in page.locator(f"#run-{lived_in.run} tbody tr").all_inner_texts()]

    costs = {stage: cost for stage, _, cost in rows}
    assert [costs[stage] for stage in ("expand", "build", "rerun")] == ["not measured", "$0.42", ""]
    assert all(re.fullmatch(r"\d+ (s|min)", took) for _, took, _ in rows)
    spend = page.locator("#spend").inner_text()
    assert "At least $0.42 this month" in spend and "Not measured: " in spend and "$0.00" not in spend
    assert page.locator("#spend rect.billed").count() == 1


def test_the_cited_measurements_are_shown_whole_with_a_title_and_what_is_left_out(lived_in, look_at):
    memory = look_at(lived_in.report, f"#memory-{lived_in.run}").locator(f"#memory-{lived_in.run}")

    assert re.search(rf"Measured on .*:\s+{re.escape(MARK)} E1 {MEASURED}\n", memory.inner_text())
    assert "The memory cites 1 of its 2 lines." in memory.inner_text()
    assert memory.locator("svg").count() == 0


def test_a_figures_evidence_opens_where_the_figure_is_by_keyboard_on_a_phone(lived_in, look_at):
    page = look_at(lived_in.report, f"#memory-{lived_in.run}", viewport=PHONE)
    page.keyboard.press("Tab")
    cite = page.locator(".cite > summary:focus")
    before = cite.bounding_box()

    page.keyboard.press("Enter")

    line = page.locator(".cite[open] p")
    assert line.inner_text() == f"{MARK} E1 {MEASURED}"
    assert cite.bounding_box() == before and 0 < line.bounding_box()["y"] - before["y"] < 50


def test_an_appeal_leads_to_its_memory_though_that_is_after_the_twentieth(lived_in, look_at):
    page = look_at(lived_in.report)
    memory = page.locator(f"#memory-{lived_in.run}")
    assert memory.is_hidden()

    page.get_by_role("link", name="Read its memory").click()

    assert memory.locator("article").is_visible() and 0 <= memory.bounding_box()["y"] < 100


def test_the_queue_says_what_blocks_it_and_is_searched_and_shown_a_page_at_a_time(lived_in, look_at):
    queue = look_at(lived_in.report).locator("#queue")
    ideas = queue.locator(".idea:visible")

    assert "until you have read a memory and scored it" in queue.inner_text()
    assert not re.search("next run|gate", queue.inner_text())
    assert ideas.count() == 10
    assert re.match(r"waiter00\s+A claim of speed.\s+worth 8 of 9", ideas.first.inner_text())

    queue.get_by_role("searchbox").fill("waiter29")
    assert ideas.inner_text().split("\n")[:2] == ["waiter29", "Lookups get slow in a big directory."]


@pytest.mark.parametrize("section", ["queue", "runs"])
def test_a_declines_reason_opens_in_full(lived_in, look_at, section):
    listed = look_at(lived_in.report, viewport=PHONE).locator(f"#{section}")
    listed.get_by_role("searchbox").fill("licence")
    reason = listed.locator(".gist:visible")

    reason.click()

    assert reason.inner_text().endswith(DECLINE)
    assert reason.evaluate("text => text.scrollWidth <= text.clientWidth")


def test_dragged_words_carry_the_banner_and_the_mark(lived_in, look_at):
    page = look_at(lived_in.report, f"#memory-{lived_in.run}")
    page.evaluate(
        "addEventListener('dragstart', ({dataTransfer: d}) => window.dragged = d.types.map(t => d.getData(t)))"
    )
    box = page.locator(f"#memory-{lived_in.run} .sentence").first.evaluate("""sentence => {
        getSelection().setBaseAndExtent(sentence.lastChild, 6, sentence.lastChild, 25);
        return getSelection().getRangeAt(0).getBoundingClientRect().toJSON();
    }""")

    page.mouse.move(box["x"] + 20, box["y"] + 8)
    page.mouse.down(), page.wait_for_timeout(300)  # Chromium takes a quicker move for a new selection
    page.mouse.move(box["x"] + 60, box["y"] + 90, steps=4)
    page.mouse.up()

    assert page.evaluate("window.dragged") == [f"{BANNER}\n{MARK} design was rejected"]


def test_it_says_nowhere_where_the_users_folders_are(lived_in, look_at):
    page = look_at(lived_in.report)

    assert "docs/alpha.txt" in page.content() and str(lived_in.folder) not in page.content()
