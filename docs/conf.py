"""The site: the manual, and proof pages made from the claims as they are checked."""

import logging
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
# The theme's colour package turns on INFO logging for everyone.
logging.getLogger("jax").setLevel(logging.WARNING)

project = html_title = "ole-companion"
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx.ext.mathjax",
    "sphinx-mathjax-offline",
    "_site",
]
exclude_patterns = ["_site", "examples", "generated/parts"]
myst_enable_extensions = ["dollarmath", "colon_fence"]
myst_heading_anchors = 3
# Generated pages hold code as raw HTML, in which Sphinx would curl the quotes.
smartquotes = False
default_role = "literal"
autodoc_typehints = "none"
napoleon_use_ivar = True
# As plain text: otherwise all before a colon is taken for a type.
napoleon_custom_sections = ["Returns"]

html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_js_files = ["site.js"]
html_show_copyright = html_copy_source = html_use_index = html_domain_indices = False
# Search summaries are fetched, which a page opened from a file cannot do.
html_show_search_summary = False
mathjax3_config = {"options": {"enableMenu": False}}
