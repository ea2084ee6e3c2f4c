from sim.config.source import Source
from sim.engine.study import run_study
from sim.report.folders import write_files
from sim.report.formats import result_files
from tests.browser import visit  # noqa: F401

NAME = "<img src=x onerror=alert(1)> & co"


def test_the_report_stands_alone_and_opens_its_long_tables(visit, tmp_path):  # noqa: F811
    scenario = {
        "kind": "equity",
        "name": NAME,
        "players": ["25%", "QQ+"],
        "board": "Jh8h5c",
        "by": "hand",
    }
    files = result_files(run_study(Source(scenario).study()), report=True)
    write_files(tmp_path, {"report.html": files["report.html"]})
    seen = visit(tmp_path / "report.html", width=390)
    page = seen.page
    assert page.inner_text("h1") == NAME
    assert page.evaluate("[...document.images].map(it => it.naturalWidth > 0)") == [True, True]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert not page.locator("details table").is_visible()
    page.focus("summary")
    page.keyboard.press("Enter")
    assert page.locator("details table").is_visible()
    assert (seen.errors, seen.requests) == ([], [])
