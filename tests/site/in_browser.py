"""Every page of the site, at desktop and phone width. Run with `make browser-test`."""

from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest

from .built import SITE, visit

PAGES = sorted(
    str(page.relative_to(SITE)) for page in SITE.rglob("*.html") if "_static" not in page.parts
)

LAYOUT = """() => {
  const article = document.querySelector("article").getBoundingClientRect();
  const faults = [];
  for (const formula of document.querySelectorAll("article mjx-math")) {
    const column = formula.closest(".table-wrapper, .math-wrapper") ? null : article;
    const shown = formula.parentElement.textContent.slice(0, 60);
    if (column && formula.getBoundingClientRect().right > column.right + 1)
      faults.push("overflows: " + shown);
    if (parseFloat(formula.style.fontSize || 100) < 55) faults.push("too small: " + shown);
  }
  for (const span of document.querySelectorAll("article .math"))
    if (!span.querySelector("mjx-math")) faults.push("unrendered: " + span.textContent);
  for (const error of document.querySelectorAll("mjx-merror, mjx-mtext[style*='red']"))
    faults.push("TeX error: " + error.textContent);
  for (const label of document.querySelectorAll(".graph text"))
    if (label.getAttribute("font-size") * label.getScreenCTM().a < 12)
      faults.push("illegible: " + label.textContent);
  for (const image of document.images) if (!image.naturalWidth) faults.push("no " + image.src);
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  return faults;
}"""
LINKS = """() => [...new Set([...document.querySelectorAll("a[href]")]
  .map((a) => new URL(a.getAttribute("href"), location.href).href))]"""


def test_the_site_is_built():
    assert "index.html" in PAGES


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("Theorem 5.1 refuted", "theorem-5-1"),
        ("lai_robbins", "prop-i-2"),
        ("Theorem 9.9", "inventory"),
    ],
)
def test_the_first_hit_opens_without_a_script_error(page, query, name):
    visit(page, f"search.html?q={query}")
    page.locator("ul.search li > a").first.click()
    page.wait_for_url(f"**/generated/{name}.html*")
    page.wait_for_selector("body[data-typeset]")


def test_a_lemma_is_one_click_from_the_step_that_uses_it(page):
    visit(page, "generated/lemma-d-3.html")
    page.click("ol.steps a:has-text('Pinsker')")
    page.wait_for_url("**/shared-pinsker*")
    assert page.locator("ol.steps").count() == 1


def test_no_plot_is_white_in_the_dark(page):
    page.emulate_media(color_scheme="dark")
    visit(page, "index.html")
    assert "invert" in page.eval_on_selector("article img", "img => getComputedStyle(img).filter")
    visit(page, "generated/lemma-d-3.html")
    assert page.locator("img.plot:visible").get_attribute("src").endswith("-dark.svg")


@pytest.mark.parametrize("name", PAGES)
def test_page_is_typeset_fits_and_has_no_dead_link(page, name):
    visit(page, name)
    if name != "search.html":
        assert page.evaluate(LAYOUT) == []
        page.set_viewport_size({"width": 375, "height": 700})
        page.evaluate("fitFormulas()")
        assert page.evaluate(LAYOUT) == []
    for link in map(urlsplit, page.evaluate(LINKS)):
        if link.scheme == "file":
            target = Path(url2pathname(link.path))
            assert target.is_file(), link.path
            assert not link.fragment or f'id="{unquote(link.fragment)}"' in target.read_text(
                "utf-8"
            )
