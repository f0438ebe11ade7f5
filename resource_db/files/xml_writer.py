"""Formatting XML as strings, which is much faster than building trees of six million labels."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from xml.sax.saxutils import escape

_XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
# XML cannot hold these at all. A space in their place keeps the labels' offsets.
_FORBIDDEN_CHARACTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape_text(value: str) -> str:
    """Return `value` escaped as character data."""
    return escape(_FORBIDDEN_CHARACTER.sub(" ", value), {"\r": "&#13;"})


@lru_cache(maxsize=2**14)
def quote_attribute(value: str) -> str:
    """Return `value` escaped and in double quotes."""
    escaped = escape_text(value).replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;")
    return f'"{escaped}"'


def format_attributes(attributes: Mapping[str, object]) -> str:
    """Format the `attributes` that are not None. A name may be lxml's `{namespace}name`."""
    text = ""
    for name, value in attributes.items():
        if value is None:
            continue
        if name[0] == "{":
            namespace, _, local_name = name[1:].partition("}")
            prefix = "xml" if namespace == _XML_NAMESPACE else f"n{len(text)}"
            if prefix != "xml":
                text += f" xmlns:{prefix}={quote_attribute(namespace)}"
            name = f"{prefix}:{local_name}"
        text += f" {name}={quote_attribute(str(value))}"
    return text


def format_element(tag: str, attributes: Mapping[str, object], children: Iterable[str] = ()) -> str:
    """Format the element `tag`, with `children` that are already formatted."""
    body = "".join(children)
    return f"<{tag}{format_attributes(attributes)}" + (f">\n{body}</{tag}>\n" if body else "/>\n")


def format_text_element(tag: str, content: str, **attributes: object) -> str:
    """Format the element `tag`, with `content` as its escaped text."""
    return f"<{tag}{format_attributes(attributes)}>{escape_text(content)}</{tag}>\n"
