"""Structured notes and error messages, which each interface renders in its own terms.

A `Message` is a problem followed by any number of remedies. Commands, options and paths in
either are typed values in a template string, never literal text:

    Message(t"{path} exists.", Remedy(t"Replace it with {Option('force')}."))
"""

from dataclasses import dataclass
from pathlib import PurePath
from string.templatelib import Template, convert
from typing import Self


@dataclass(frozen=True)
class Option:
    """A parameter that the user sets, by its option name without dashes: `Option("fe", "A=B")`."""

    name: str
    value: str = ""

    def __str__(self) -> str:
        return f"--{self.name} {self.value}".rstrip()


@dataclass(frozen=True)
class Command:
    """An operation that the user runs: `Command("import corpus", "PATH", options=(...))`.

    `use` names a resource that the operation must use in place of the default.
    """

    name: str
    argument: str = ""
    options: tuple[Option, ...] = ()
    use: str = ""

    def __str__(self) -> str:
        selector = Option("use", self.use) if self.use else ""
        words = ["framelex", selector, self.name, self.argument, *self.options]
        return f"`{' '.join(str(word) for word in words if word)}`"


@dataclass(frozen=True)
class ShellCommand:
    """Another program's command line, such as an installer's."""

    text: str

    def __str__(self) -> str:
        return f"`{self.text}`"


@dataclass(frozen=True)
class Markup:
    """Advice on the annotation markup, which only text interfaces ask users to type."""

    text: str

    def __str__(self) -> str:
        return self.text


type Term = Option | Command | ShellCommand | Markup
type Part = str | PurePath | Term | Remedy


class Remedy:
    """A sentence of advice. Another interface chooses its own by the terms that it names."""

    def __init__(self, text: str | Template) -> None:
        self.parts = _split_parts(text)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


class Message(str):
    """A problem and its remedies. Its string value is the command line's wording.

    An f-string or `+` keeps only that wording: nest a message or an error in a t-string.
    """

    parts: tuple[Part, ...]

    def __new__(cls, problem: str | Template, *remedies: Remedy) -> Self:
        parts = list(_split_parts(problem))
        for remedy in remedies:
            parts += [" ", remedy]
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = tuple(parts)
        return message


def _split_parts(value: object) -> tuple[Part, ...]:
    """Flatten a template, message or error into text and typed parts."""
    if isinstance(value, Message):
        return value.parts
    if isinstance(value, Exception) and value.args and isinstance(value.args[0], Message):
        return value.args[0].parts
    if isinstance(value, PurePath | Option | Command | ShellCommand | Markup | Remedy):
        return (value,)
    if not isinstance(value, Template):
        return (str(value),)
    parts: list[Part] = []
    for item in value:
        if isinstance(item, str):
            parts.append(item)
        elif item.conversion or item.format_spec:
            parts.append(format(convert(item.value, item.conversion), item.format_spec))
        else:
            parts.extend(_split_parts(item.value))
    return tuple(parts)
