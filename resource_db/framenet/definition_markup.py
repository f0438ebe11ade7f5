"""Reading and rewriting FrameNet's definition markup, which is often not well-formed."""

import html
import re
from collections.abc import Mapping

# After an example may come its full stop, or a row of dots that aligns a second layer's label.
_EXAMPLE = re.compile(
    r"<ex\s*>(.*?)(?:</ex\s*>|$)(?:(?:\s*\.)+(?:\s*<fex[^<>]*>[^<>]*</fex>)*)?", re.DOTALL
)
_NULL_INSTANTIATION = re.compile(r"<fex[^<>]*>\s*([CDI]NI)\s*</fex>")
_LABEL_NAME = re.compile(r'(?<=<fex name=")[^"<>]*')
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


def _strip_tags(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", markup)).split())


def extract_definition_text(markup: str) -> str:
    """Return the definition in `markup` as plain text, without its examples."""
    return _strip_tags(_EXAMPLE.sub(" ", markup))


def extract_definition_examples(markup: str) -> list[str]:
    """Return the examples in `markup` as plain text, with null instantiations as `[DNI]`."""
    examples = (_NULL_INSTANTIATION.sub(r" [\1] ", example) for example in _EXAMPLE.findall(markup))
    return [text for example in examples if (text := _strip_tags(example))]


def format_markup(definition: str, examples: str = "") -> str:
    """Return the markup of the plain text `definition`, followed by the markup `examples`."""
    return f"<def-root>{html.escape(definition, quote=False)}{examples}</def-root>"


def replace_definition_text(markup: str, definition: str) -> str:
    """Return markup with the plain text `definition` and the examples of `markup`."""
    examples = _EXAMPLE.findall(markup.replace("</def-root>", ""))
    return format_markup(definition, "".join(f"\n<ex>{example}</ex>" for example in examples))


def rename_example_labels(markup: str, new_names: Mapping[str, str]) -> str:
    """Return `markup` with the FE labels of its examples renamed according to `new_names`."""
    return _LABEL_NAME.sub(
        lambda match: html.escape(new_names.get(match[0], "")) or match[0], markup
    )
