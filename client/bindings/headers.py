#!/usr/bin/python3
"""Describes the client's public C headers, for the generators of bindings.

Import it and call read(), or run it to get the same as JSON. clang parses the headers and works
out every value, size and offset, so nothing here guesses at C.
"""
import dataclasses
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

ROOT = Path(__file__).resolve().parents[2]
HEADERS = [ROOT / "common/base/include/lockon/types.h",
           ROOT / "client/sdk/include/lockon/client.h",
           ROOT / "client/sdk/include/lockon/camera.h"]
LINUX, WINDOWS = "x86_64-linux-gnu", "x86_64-w64-mingw32"

Node = dict[str, Any]


@dataclass
class Field:
    name: str
    type: str  # as written, such as "lockon_id" or "const char *"; of an array, its element's
    count: int  # of an array's elements, or 0
    offset: int
    size: int
    doc: str


@dataclass
class Struct:
    name: str
    size: int
    fields: list[Field]
    doc: str


@dataclass
class Constant:
    name: str
    value: int
    word: str  # what the stream and the settings call it, or ""
    doc: str


@dataclass
class Enum:
    name: str  # "" for a group of constants, such as the LOCKON_BUTTON_ bits
    constants: list[Constant]
    doc: str


@dataclass
class Parameter:
    name: str  # "" in a callback
    type: str


@dataclass
class Function:
    name: str
    result: str
    parameters: list[Parameter]
    doc: str


@dataclass
class Api:
    aliases: dict[str, str]  # such as lockon_id, for uint32_t
    handles: list[str]  # the structs that are only ever pointed to
    enums: list[Enum]
    structs: list[Struct]
    callbacks: list[Function]
    functions: list[Function]


class Source:
    """The headers as one text, so that an offset in clang's tree finds the comments around it."""

    def __init__(self, headers: list[Path], target: str) -> None:
        joined = "".join(path.read_text(encoding="utf-8") for path in headers)
        self.text = re.sub(r'#include "lockon/.*', "", joined)
        self.target = target
        self.words = dict(re.findall(r'X\((LOCKON_\w+), "(\w+)"\)', self.text))

    def parse(self, extra: str = "") -> list[Node]:
        command = ["clang", f"--target={self.target}", "-ffreestanding", "-fsyntax-only",
                   "-std=c11", "-Xclang", "-ast-dump=json", "-xc", "-"]
        try:
            done = subprocess.run(command, input=(self.text + extra).encode(),
                                  stdout=subprocess.PIPE, check=True)
        except FileNotFoundError:
            sys.exit("reading the headers needs clang, which is not on PATH")
        nodes: list[Node] = json.loads(done.stdout)["inner"]
        return nodes

    def evaluate(self, expressions: list[str]) -> dict[str, int]:
        rows = "".join(f"probe_{i} = {text},\n" for i, text in enumerate(expressions))
        probes = self.parse(f"enum {{\n{rows}}};\n")[-1]["inner"]
        return {text: constant_value(probe) for text, probe in zip(expressions, probes)}

    def comment(self, node: Node) -> str:
        """The comment above a declaration's line and the one at its end, as one paragraph."""
        place = node["loc"].get("expansionLoc", node["loc"])
        data = self.text.encode()
        *above, start = data[:place["offset"]].decode().split("\n")
        line = start + data[place["offset"]:].decode().split("\n")[0]
        if node["kind"] == "EnumConstantDecl" and "enum" in line:
            return ""  # what is there describes the whole enum
        if above[-1].startswith("LOCKON_API") and ";" not in above[-1]:
            above.pop()
        parts: list[str] = []
        while above[-1].lstrip().startswith("//"):
            parts.insert(0, above.pop().lstrip()[2:].strip())
        parts.append(line.partition("//")[2].strip())
        return " ".join(part for part in parts if part and not part.startswith("clang-format"))


def constant_value(node: Node) -> int:
    return int(node["value"]) if "value" in node else constant_value(node["inner"][0])


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def spelled(text: str) -> str:
    return text.replace("_Bool", "bool").strip()


def type_of(node: Node) -> str:
    return spelled(node["type"]["qualType"])


def is_ours(node: Node) -> bool:
    names = [node.get("name", ""), *(c["name"] for c in children(node, "EnumConstantDecl"))]
    return any(name.lower().startswith("lockon_") for name in names)


def questions(nodes: list[Node]) -> Iterator[str]:
    for node in nodes:
        yield from (constant["name"] for constant in children(node, "EnumConstantDecl"))
        if node.get("completeDefinition"):
            yield f"sizeof({node['name']})"
        for field in children(node, "FieldDecl"):
            yield f"offsetof({node['name']}, {field['name']})"
            yield f"sizeof((({node['name']} *)0)->{field['name']})"


def read_struct(source: Source, node: Node, answers: dict[str, int]) -> Struct:
    name, fields = node["name"], []
    for field in children(node, "FieldDecl"):
        element, _, count = type_of(field).rstrip("]").partition("[")
        fields.append(Field(field["name"], element.strip(), int(count or 0),
                            answers[f"offsetof({name}, {field['name']})"],
                            answers[f"sizeof((({name} *)0)->{field['name']})"],
                            source.comment(field)))
    return Struct(name, answers[f"sizeof({name})"], fields, source.comment(node))


def read_enum(source: Source, node: Node, answers: dict[str, int]) -> Enum:
    constants = [Constant(c["name"], answers[c["name"]], source.words.get(c["name"], ""),
                          source.comment(c)) for c in children(node, "EnumConstantDecl")]
    return Enum(node.get("name", ""), constants, source.comment(node))


def read_function(source: Source, node: Node) -> Function:
    parameters = [Parameter(p["name"], type_of(p)) for p in children(node, "ParmVarDecl")]
    result = type_of(node).partition("(")[0].strip()
    return Function(node["name"], result, parameters, source.comment(node))


def read_callback(source: Source, node: Node) -> Function:
    result, _, rest = type_of(node).partition("(*)")
    parameters = [Parameter("", spelled(text)) for text in rest.strip("()").split(",")]
    return Function(node["name"], result.strip(), parameters, source.comment(node))


def read(target: str = LINUX, headers: list[Path] = HEADERS) -> Api:
    """All that the headers declare, in their order, with the layout that it has on `target`."""
    source = Source(headers, target)
    nodes = [node for node in source.parse() if is_ours(node)]
    answers = source.evaluate(list(questions(nodes)))
    api = Api({}, [], [], [], [], [])
    for node in nodes:
        if node["kind"] == "EnumDecl":
            api.enums.append(read_enum(source, node, answers))
        elif node["kind"] == "FunctionDecl":
            api.functions.append(read_function(source, node))
        elif node.get("completeDefinition"):
            api.structs.append(read_struct(source, node, answers))
        elif node["kind"] == "RecordDecl":
            api.handles.append(node["name"])
        elif "(*)" in type_of(node):
            api.callbacks.append(read_callback(source, node))
        elif not type_of(node).startswith(("struct ", "enum ")):
            api.aliases[node["name"]] = type_of(node)
    return api


if __name__ == "__main__":
    print(json.dumps(dataclasses.asdict(read()), indent=1))
