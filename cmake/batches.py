#!/usr/bin/env python3
"""batches.py ROOT SOURCE...: prints each source after the number of its batch.

A batch is compiled as one, so each source sees the file-local names of those before it. Two are kept
apart if a name that is local to one is declared by the other, by its headers or by the C library.
Declarations are found by their place at the start of a line, which clang-format guarantees.
"""

import re
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

LINES_IN_A_BATCH = 3500  # larger batches save little, and leave cores idle

COMMENT_OR_STRING = re.compile(
    r'//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'', re.DOTALL)
INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)
UNNAMED_NAMESPACE = re.compile(r"^namespace \{$.*?^\}  // namespace$", re.MULTILINE | re.DOTALL)
TEMPLATE_ARGUMENTS = re.compile(r"<[^<>\n]*>")
DECLARATION = re.compile(
    r"^(?:(?:struct|class|union|enum class) (\w+)"
    r"|(?!namespace|using \w+::)(?=[\w\[])(?:\[\[\w+\]\] )?[\w:*& ]*?(?<![\w:])(\w+)(?:[({;\[]| =))", re.MULTILINE)
TYPE_DEFINITION = re.compile(r"^(?:struct|class|enum class) (\w+)[^;\n]*\{", re.MULTILINE)
FREE_CALL = re.compile(r"(?<![\w.:>])(\w+)\(")
C_HEADER = re.compile(r"^#include <(\w+\.h|sys/\w+\.h|cstd(io|lib)|cstring|csignal)>", re.MULTILINE)
MACRO = re.compile(r"[A-Z_]+")
# These bring in names that no line declares.
OPEN_ENDED = re.compile(r"^(#define|using namespace|using enum|enum (?!class))", re.MULTILINE)


def code_of(text: str) -> str:
    return COMMENT_OR_STRING.sub("", text)


def declared_in(text: str) -> set[str]:
    code, found = code_of(text), 1
    while found:
        code, found = TEMPLATE_ARGUMENTS.subn("", code)
    names = {kind or other for kind, other in DECLARATION.findall(code)}
    return {name for name in names if not MACRO.fullmatch(name)} - {"operator", "static_assert"}


@dataclass(frozen=True)
class Header:
    name: str
    declared: frozenset[str]
    types: frozenset[str]


@cache
def header_and_its_includes(root: Path, name: str) -> set[Header]:
    text = (root / name).read_text(encoding="utf-8") if (root / name).exists() else ""
    own = Header(name, frozenset(declared_in(text)), frozenset(TYPE_DEFINITION.findall(text)))
    return {own} | headers_of(root, text)


def headers_of(root: Path, text: str) -> set[Header]:
    return set().union(*(header_and_its_includes(root, name) for name in INCLUDE.findall(text)))


@dataclass
class Batch:
    paths: list[str]
    lines: int
    local: set[str]
    visible: set[str]
    homes: dict[str, str]  # the header that defines each type

    def takes(self, other: "Batch", most_lines: int) -> bool:
        return (self.lines + other.lines <= most_lines and self.local.isdisjoint(other.visible)
                and other.local.isdisjoint(self.visible)
                and all(self.homes.get(name, home) == home for name, home in other.homes.items()))

    def add(self, other: "Batch") -> None:
        self.paths += other.paths
        self.lines += other.lines
        self.local |= other.local
        self.visible |= other.visible
        self.homes |= other.homes


def batch_of_one(root: Path, path: str) -> Batch:
    text = Path(path).read_text(encoding="utf-8")
    code, own = code_of(text), declared_in(text)
    headers = sorted(headers_of(root, text), key=lambda header: header.name)
    included = set().union(*(header.declared for header in headers))
    from_c = set(FREE_CALL.findall(code)) if C_HEADER.search(text) else set()
    return Batch(paths=[path],
                 lines=sys.maxsize if OPEN_ENDED.search(code) else text.count("\n"),
                 local=(own - included) | declared_in("\n".join(UNNAMED_NAMESPACE.findall(text))),
                 visible=own | included | from_c,
                 homes={name: header.name for header in headers for name in header.types})


def batches_of(root: Path, paths: list[str], most_lines: int) -> list[list[str]]:
    batches: list[Batch] = []
    for path in sorted(paths):
        source = batch_of_one(root, path)
        home = next((batch for batch in batches if batch.takes(source, most_lines)), None)
        if home:
            home.add(source)
        else:
            batches.append(source)
    return [batch.paths for batch in batches]


if __name__ == "__main__":
    for number, members in enumerate(batches_of(Path(sys.argv[1]), sys.argv[2:], LINES_IN_A_BATCH)):
        for member in members:
            print(number, member)
