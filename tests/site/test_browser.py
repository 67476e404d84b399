"""Looking things up on the built site."""

from urllib.parse import quote

import pytest

from proofs_checks.paper import catalogue
from proofs_checks.paper.ledger import CLAIMS

from .built import SITE, visit

pytestmark = pytest.mark.xdist_group("browser")
CROSSINGS = """() => [...document.querySelectorAll(".graph .edge")].flatMap((edge) => {
  const path = edge.querySelector("path"), ends = [edge.dataset.from, edge.dataset.to];
  const points = Array.from({ length: path.getTotalLength() }, (_, n) => path.getPointAtLength(n));
  const hit = ({ x, y, width, height }) =>
    points.some((p) => x + 1 < p.x && p.x < x + width - 1 && y + 1 < p.y && p.y < y + height - 1);
  return [...edge.closest("svg").querySelectorAll(".node")]
    .filter((node) => !ends.includes(node.dataset.id) && hit(node.getBBox()))
    .map((node) => `${ends.join(" to ")} through ${node.dataset.id}`);
})"""


def search(page, query):
    visit(page, f"search.html?q={quote(query)}")
    return page.locator("ul.search li > a")


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("Theorem 5.1", "Theorem 5.1 (refuted)"),
        ("thm 5.1", "Theorem 5.1 (refuted)"),
        ("Lemma D.3", "Lemma D.3 (proved)"),
        ("eq. E.9", "Eq. E.9 (slip"),
        ("why is Theorem 5.1 refuted", "Theorem 5.1 (refuted)"),
        ("(E.1)", "Eq. E.1, under Theorem 5.1 (refuted)"),
        ("Lai-Robbins", "Proposition I.2 (proved)"),
    ],
)
def test_a_number_of_the_paper_is_the_first_hit(page, query, title):
    assert search(page, query).first.inner_text().startswith(title)


def test_a_number_that_the_paper_lacks_is_said_to_be_missing(page):
    assert search(page, "Theorem 9.9").first.inner_text().startswith("The paper has no such")
    assert page.locator("ul.search li").count() == 1


def test_the_graph_opens_cleanly_after_a_search(page):
    search(page, "theorem graph").filter(has_text="graph").first.click()
    page.wait_for_selector("body[data-typeset] .highlighted")
    assert page.locator(".graph .node").count() > 50
    assert page.locator(".graph .highlighted").count() == 0


def test_no_arrow_passes_through_a_node(page):
    visit(page, "generated/graph.html")
    assert page.locator(".graph .edge").count() == sum(len(c.uses) for c in CLAIMS.values())
    assert page.evaluate(CROSSINGS) == []


def test_the_whole_graph_fits_a_laptop_in_legible_letters(page):
    visit(page, "generated/graph.html")
    hidden = "graphs => graphs.map((graph) => graph.scrollWidth - graph.clientWidth)"
    assert set(page.eval_on_selector_all(".graph", hidden)) == {0}
    sizes = "texts => texts.map((t) => t.getAttribute('font-size') * t.getScreenCTM().a)"
    assert min(page.eval_on_selector_all(".graph text", sizes)) >= 12


def test_a_node_lights_what_it_uses_and_what_uses_it(page):
    visit(page, "generated/graph.html")
    page.hover("[data-id='eq-E.9']")
    lit = page.eval_on_selector_all(".node.lit", "nodes => nodes.map((n) => n.dataset.id)")
    claim = CLAIMS["eq-E.9"]
    assert set(lit) == {claim.id, *claim.uses, *catalogue.used_by(claim)}


def test_on_a_phone_the_graph_opens_on_the_headline_and_a_first_tap_lights(browser):
    phone = browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True)
    visit(phone, "generated/graph.html")
    node = phone.locator("[data-id='theorem-5.1']")
    assert 0 < node.bounding_box()["x"] < 390 - node.bounding_box()["width"]
    node.tap()
    assert phone.locator(".node.lit").count() > 1
    node.tap()
    phone.wait_for_url("**/theorem-5-1.html")
    phone.close()


def test_nodes_lead_to_their_pages(page):
    visit(page, "generated/graph.html")
    read = "nodes => nodes.map((n) => [n.dataset.id, n.querySelector('a').href.baseVal])"
    for name, address in page.eval_on_selector_all(".node", read):
        assert f"<code>{name}</code>" in (SITE / "generated" / address).read_text("utf-8")
    page.click("[data-id='theorem-5.1']")
    page.wait_for_selector("body[data-typeset] .place code")
    assert page.inner_text(".place code") == "theorem-5.1"
