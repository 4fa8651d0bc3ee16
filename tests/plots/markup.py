"""Reading a page without a browser."""

import html
import re


def text_of(markup):
    """The words, with a space for each tag and line break."""
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def rows_of(markup, element_id=None):
    """The cells of the first table, or of the first after the element with this id."""
    start = markup.index(f'id="{element_id}"') if element_id else 0
    table = markup[start : markup.index("</table>", start)]
    rows = re.findall("<tr>(.*?)</tr>", table)
    return [list(map(text_of, re.findall("<t[hd].*?</t[hd]>", row))) for row in rows]


def code_of(markup):
    """The text of each block of code, exactly."""
    blocks = re.findall("<pre>(.*?)</pre>", markup, re.S)
    return [html.unescape(re.sub("<[^>]*>", "", block)) for block in blocks]
