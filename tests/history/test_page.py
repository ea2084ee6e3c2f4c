"""Drives the page in headless Chromium."""

import pytest

from sim.history.result import History, Request, review_files
from sim.history.sample import sample_text
from sim.history.views.page import page as page_of
from tests.browser import visit  # noqa: F401
from tests.history.writing import STEAL, stars

# ruff: noqa: F811

HOSTILE = "</script><img src=x onerror=alert(1)>"
LONG = 320


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A page with a long session and then one of a single hand, and the rows of its hands."""
    folder = tmp_path_factory.mktemp("page")
    last = stars(STEAL, time="2026/01/01 0:00:00 ET").replace("Hero", HOSTILE)
    (folder / "hands.txt").write_text(sample_text(LONG) + last)
    review = review_files(folder / "hands.txt", Request.checked(None, 4, all_in_ev=False))
    (folder / "report.html").write_bytes(page_of(review))
    return folder / "report.html", History(review).to_dict()["tables"]["hands"]


def details(page):
    number, outcome, stack = (page.inner_text(it) for it in ("#number", "#outcome", "#stack"))
    return int(number), outcome, float(stack.lstrip("$").replace(",", ""))


def expected(hand):
    return hand["number"], hand["outcome"], float(hand["stack"])


def centre_of(page, row, place):
    """Where a hand is on the screen, going by the stack line, which spans the row's hands."""
    svg = page.locator(".row:visible").nth(row)
    svg.scroll_into_view_if_needed()
    left, width, top = svg.locator(".stack").evaluate(
        "line => ['left', 'width', 'top'].map(it => line.getBoundingClientRect()[it])"
    )
    return left + width * (place + 0.5) / int(svg.get_attribute("data-count")), top


def test_hovering_shows_the_hand_under_the_pointer(visit, saved):
    path, hands = saved
    seen = visit(path, height=1500)
    for row, place in ((0, 0), (0, 149), (1, 17), (2, 19)):
        seen.page.mouse.move(*centre_of(seen.page, row, place))
        assert details(seen.page) == expected(hands[150 * row + place])
    assert (seen.errors, seen.requests) == ([], [])


def test_keys_move_along_rows_and_across_sessions(visit, saved):
    path, hands = saved
    seen = visit(path)
    steps = [("ArrowRight", 0), ("ArrowLeft", 0), ("ArrowRight", 1), ("ArrowDown", 151)]
    steps += [("ArrowUp", 1), ("End", LONG), ("ArrowRight", LONG), ("ArrowLeft", LONG - 1)]
    for key, index in [*steps, ("Home", 0)]:
        seen.page.keyboard.press(key)
        assert details(seen.page) == expected(hands[index]), key
    shown = seen.page.locator("#cards .card").all_inner_texts()
    assert " ".join(shown).translate(str.maketrans("♣♦♥♠", "cdhs")) == hands[0]["cards"]
    assert HOSTILE in seen.page.inner_text("#charts")
    assert (seen.errors, seen.requests) == ([], [])


def test_a_phone_can_tap_and_never_has_thin_bars_or_a_wide_page(visit, saved):
    path, hands = saved
    seen = visit(path, width=360, height=1500, touch=True)
    page = seen.page
    page.touchscreen.tap(*centre_of(page, 1, 7))
    assert details(page) == expected(hands[57])
    for width in (320, 965, 966):
        page.set_viewport_size({"width": width, "height": 800})
        bar = page.locator(".row:visible .other").first.evaluate(
            "path => path.getAttribute('d').match(/h([\\d.]+)/)[1] * path.getScreenCTM().a"
        )
        assert bar >= 4
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert (seen.errors, seen.requests) == ([], [])


def test_the_browser_fixture_notices_errors_and_requests(visit, tmp_path):
    (tmp_path / "bad.html").write_text("<img src='other.png'><script>throw Error('oops')</script>")
    seen = visit(tmp_path / "bad.html")
    assert any("oops" in error for error in seen.errors)
    assert seen.requests == [(tmp_path / "other.png").as_uri()]
