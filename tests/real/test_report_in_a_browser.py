"""The report in Debian's Chromium. Without it, these fail."""

import shutil

import pytest
from freezegun import freeze_time
from playwright.sync_api import sync_playwright
from report.test_report import HOSTILE, stock

from ghost_es.core.marks import BANNER, MARK

pytestmark = pytest.mark.real

KEEP_TO_ITSELF = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
OPEN_EVERYTHING = "document.querySelectorAll('details').forEach(fold => fold.open = true)"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "Install Chromium first: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=KEEP_TO_ITSELF)


@pytest.fixture
def visit(shop, browser):
    """Every visit must make no request but for the file, and raise no error, which includes the policy's refusals."""
    requests, errors, url = [], [], (shop.home / "report.html").as_uri()

    def visit(**options):
        shop.json("report")
        page = browser.new_page(offline=True, **options)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(url)
        return page

    visit.errors = errors
    yield visit
    for context in browser.contexts:
        context.close()
    assert (set(requests), errors) == ({url}, [])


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
        page.get_by_role("searchbox").fill(query)
        page.keyboard.press("Enter")
        assert titles(page) == expected

    assert page.get_by_role("status").inner_text() == "0 of 3"
    assert page.get_by_text("No memory matches").is_visible()


def test_filters_combine(three, visit):
    page = visit()
    clicks = {"faded": ["Polling"], "refuted": [], "wrong": ["Batching"], "any standing": ["Batching", "Sharding"]}

    for choice, expected in clicks.items():
        page.get_by_role("search").get_by_text(choice, exact=True).click()
        assert titles(page) == expected


def test_a_keyboard_is_enough(three, visit):
    page = visit()

    for key in ["Tab"] * 7 + ["ArrowRight", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)

    assert titles(page) == ["Polling"]
    assert page.locator(".memory:visible article").is_visible()


def test_it_can_be_read_without_javascript(three, visit):
    page = visit(java_script_enabled=False)

    page.locator(".memory summary").last.click()

    assert titles(page) == ["Batching", "Sharding", "Polling"]
    assert all(summary.startswith(BANNER) for summary in page.locator(".memory summary").all_inner_texts())
    assert page.locator(".memory article").last.is_visible()
    assert page.locator("#filters").is_hidden()


def test_hostile_text_runs_nothing(shop, visit):
    stock(shop, HOSTILE, text=HOSTILE)
    page = visit()

    page.evaluate(OPEN_EVERYTHING)
    page.get_by_role("searchbox").fill("<img src=x")

    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 1]
    assert "</script><script>" in titles(page)[0]


def test_the_policy_would_stop_a_script_that_got_in(shop, visit):
    page, file = visit(), shop.home / "report.html"
    file.write_text(file.read_text().replace("<main>", "<main><script>window.ran = 1</script>"))

    page.reload()

    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in visit.errors.pop()


def test_a_few_copied_words_carry_the_banner_and_the_mark(shop, visit):
    stock(shop, "Sharding", text="One shard took most of it. The rest idled.")
    page = visit()

    page.locator(".prose p").last.evaluate(
        "last => getSelection().setBaseAndExtent(last.previousElementSibling.lastChild, 5, last.lastChild, 9)"
    )

    assert list(filter(None, copied(page).splitlines())) == [
        BANNER,
        f"{MARK} shard took most of it.",
        f"{MARK} The rest",
    ]


def test_the_marks_are_text_on_every_line(shop, visit):
    shop.json("run")
    page = visit(java_script_enabled=False)

    lines = [
        line for text in page.locator(".synthetic:visible").all_inner_texts() for line in text.splitlines() if line
    ]

    assert len(lines) > 15 and all(line.startswith(f"{MARK} ") for line in lines)


def test_a_copied_command_is_left_as_it_is(three, visit):
    page = visit()

    page.locator("footer code").select_text()

    assert copied(page) == "ghost-es report"


def test_it_follows_the_colour_scheme(three, visit):
    def brightness(page, property):
        colour = page.evaluate(f"getComputedStyle(document.body).{property}")
        return sum(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) / 3

    light, dark = visit(color_scheme="light"), visit(color_scheme="dark")

    assert brightness(light, "backgroundColor") > 200 > 60 > brightness(light, "color")
    assert brightness(dark, "backgroundColor") < 60 < 200 < brightness(dark, "color")


def test_nothing_is_wider_than_a_phone(shop, three, visit):
    shop.idea("x" * 200)
    shop.json("queue")
    stock(shop, "W" * 300, text="w" * 3000, verdict="inconclusive", charges=[123_456_789])
    page = visit(viewport={"width": 360, "height": 740})

    page.evaluate(OPEN_EVERYTHING)

    # Panels clip, so the page's own width would not show what is cut off.
    rights = "[...document.querySelectorAll('body *')].map(part => part.getBoundingClientRect().right)"
    assert max(page.evaluate(rights)) <= 360
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_ten_years_of_runs_can_be_searched_and_followed(shop, visit):
    runs = stock(shop, *(f"Design-{number:04}" for number in range(1200)), charges=[500_000])
    page = visit()

    page.get_by_role("button", name="Show more").click()
    assert len(titles(page)) == 40

    page.get_by_role("searchbox").fill("design-0007")
    page.locator(".memory:visible summary").click()
    page.locator(f"#memory-{runs[7]} a").click()
    assert page.locator(f"#run-{runs[7]} ol").is_visible()

    page.locator("[type=search]").fill("nothing like it")
    page.locator(f"#run-{runs[7]} a").click()
    assert page.locator(f"#memory-{runs[7]} article").is_visible()
