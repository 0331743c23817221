#!/usr/bin/python3
"""Writes both halves of the Godot binding from the client's C headers.

usage: generate.py DIRECTORY VERSION

DIRECTORY gets generated.c, for the extension, and api/*.gd, for the add-on. A declaration whose
shape this does not know is an error, so nothing can be left out unnoticed.
"""
import hashlib
import os
import re
import shutil
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "bindings"))
import headers  # noqa: E402

NOTICE = "Written by generate.py from Lockon's C headers. Do not edit."

# Bound in native/methods.c, or replaced by something of Godot's or of the Lockon class.
BY_HAND = {"lockon_client_connect", "lockon_client_destroy", "lockon_client_wait",
           "lockon_client_map_triangle", "lockon_client_version", "lockon_camera_create",
           "lockon_camera_destroy", "lockon_camera_update", "lockon_break_reason_name",
           "lockon_verdict_name", "lockon_event_type_name"}
NO_CLASS = {"lockon_vec3", "lockon_error", "lockon_triangle", "lockon_claim"}
FOR_THE_NODE = ("update", "next_")  # LockonClient calls these each frame, and a game must not
VERBS = ("get_", "set_", "find_", "send_", "choose", "assist_", "cast")
RENAMED = {"class_name": "player_class", "self": "own_actor"}  # GDScript keeps these words


@dataclass
class Scalar:
    script: str  # its type in GDScript
    field: str  # its field_kind
    letter: str  # in a method's signature
    suffix: str  # of the functions in engine.h
    zero: str


def integer(field: str) -> Scalar:
    return Scalar("int", field, "i", "int", "0")


SCALARS = {
    "bool": Scalar("bool", "BOOL", "b", "bool", "false"),
    "int32_t": integer("INT32"), "uint32_t": integer("UINT32"),
    "int64_t": integer("INT64"), "uint64_t": integer("INT64"), "size_t": integer("INT64"),
    "float": Scalar("float", "FLOAT", "f", "float", "0.0"),
    "double": Scalar("float", "DOUBLE", "f", "float", "0.0"),
    "lockon_vec3": Scalar("Vector3", "VEC3", "v", "vec3", "Vector3.ZERO"),
    "const char *": Scalar("String", "TEXT", "t", "text", '""'),
}


def short(name: str) -> str:
    return name.removeprefix("lockon_")


def pascal(name: str) -> str:
    return name.title().replace("_", "")


def renamed(name: str) -> str:
    return RENAMED.get(name, name)


def members(enum: headers.Enum) -> list[str]:
    """The constants' names within a GDScript enum, without what they all begin with."""
    prefix = os.path.commonprefix([c.name for c in enum.constants])
    return [c.name[prefix.rindex("_") + 1:] for c in enum.constants]


def is_list(function: headers.Function) -> bool:
    return function.parameters[-1] == headers.Parameter("index", "size_t")


def script_name(function: headers.Function) -> str:
    name = function.name.removeprefix("lockon_client_")
    if name.startswith(FOR_THE_NODE):
        return "_" + name
    if is_list(function):
        return f"get_{name}s"
    return name if name.startswith(VERBS) else "get_" + name


class Binding:
    def __init__(self, api: headers.Api) -> None:
        self.api = api
        self.structs = {s.name: s for s in api.structs if s.name not in NO_CLASS}
        self.functions = [f for f in api.functions if f.name not in BY_HAND]
        self.scalars = SCALARS | {name: SCALARS[to] for name, to in api.aliases.items()}
        self.links = {name: f"[{pascal(name)}]" for name in self.structs}
        self.links |= {f.name: f"[method LockonClientBase.{script_name(f)}]"
                       for f in self.functions}
        for struct in self.structs.values():
            self.links |= {f"{struct.name}.{f.name}": f"[member {pascal(struct.name)}.{f.name}]"
                           for f in struct.fields}
        for enum in filter(lambda e: e.name, api.enums):
            name = "Lockon." + pascal(short(enum.name))
            self.scalars[enum.name] = Scalar(name, "UINT32", "i", "int",
                                             f"{name}.{members(enum)[0]}")
            self.links[enum.name] = f"[enum {name}]"

    def pointee(self, c_type: str) -> str:
        """The struct that the type points to, or ""."""
        name = c_type.removeprefix("const ").removesuffix(" *")
        return name if c_type.endswith("*") and name in self.structs else ""

    def scalar(self, c_type: str, where: str) -> Scalar:
        if c_type not in self.scalars:
            sys.exit(f"generate.py does not know how to bind the {c_type} of {where}")
        return self.scalars[c_type]

    def doc(self, text: str, indent: str = "") -> str:
        """A C comment as a documentation comment, with its names as links."""
        text = re.sub(r"\[(.*?)\]", r"[lb]\1[rb]", text)
        text = re.sub(r"`(.*?)`", lambda m: f"[code]{renamed(m[1])}[/code]", text)
        text = re.sub(r"lockon_\w+(\.\w+)?", lambda m: self.links.get(m[0], m[0]), text)
        text = text.replace("LOCKON_", "Lockon.").replace("NULL", "null")
        text = re.sub(r" ?It lasts until the next call\.", "", text)
        return "".join(f"{indent}## {line}\n" for line in textwrap.wrap(text, 92))

    # ---- Structs

    def fields(self, struct: headers.Struct) -> list[tuple[headers.Field, str, str]]:
        """Each field with its field_kind, which is "" if methods.c copies it, and its type."""
        rows = []
        for field, before in zip(struct.fields, [None, *struct.fields]):
            if field.type == "void *" or (before and before.type == "const void *"):
                continue  # a callback's context, or the size of some bytes
            if field.type == "char":
                rows.append((field, "CHARS", "String"))
            elif field.count:
                sys.exit(f"generate.py does not know how to bind {struct.name}.{field.name}")
            elif field.type == "const void *":
                rows.append((field, "BYTES", "PackedByteArray"))
            elif field.type in self.structs:
                rows.append((field, "STRUCT", pascal(field.type)))
            elif struct.name == "lockon_camera_input" and field.type not in self.scalars:
                rows.append((field, "", pascal(self.pointee(field.type)) or "Callable"))
            else:
                scalar = self.scalar(field.type, struct.name)
                rows.append((field, scalar.field, scalar.script))
        return rows

    def c_layout(self, struct: headers.Struct) -> str:
        name, rows = short(struct.name), []
        for field, kind, _ in self.fields(struct):
            inner = f"&{short(field.type)}_layout" if kind == "STRUCT" else "NULL"
            if kind:
                rows.append(f'    {{"{renamed(field.name)}", FIELD_{kind}, '
                            f"offsetof({struct.name}, {field.name}), {inner}, {{0}}}},\n")
        return (f"static field {name}_fields[] = {{\n{''.join(rows)}}};\n"
                f"const layout {name}_layout = {{{name}_fields, {len(rows)}}};\n\n")

    def script_class(self, struct: headers.Struct) -> str:
        text = f"class_name {pascal(struct.name)}\nextends RefCounted\n"
        text += self.doc(struct.doc or f"The fields of the C library's {struct.name[7:]} struct.")
        for field, kind, script in self.fields(struct):
            start = f" = {script}.new()" if kind == "STRUCT" else ""
            if script.startswith("Lockon."):
                start = " = " + self.scalars[field.type].zero
            quiet = '@warning_ignore("shadowed_global_identifier")\n' * (field.name == "round")
            text += f"\n{self.doc(field.doc)}{quiet}var {renamed(field.name)}: {script}{start}\n"
        return text

    # ---- Functions

    def parameters(self, function: headers.Function) -> list[tuple[headers.Parameter, bool]]:
        """Those that a script passes, each with whether its size follows it in C."""
        client, *rest = function.parameters
        if not client.type.endswith("lockon_client *"):
            sys.exit(f"generate.py does not know how to bind {function.name}")
        names = [p.name for p in rest] + [""]
        return [(p, after == "size") for p, after in zip(rest, names[1:]) if p.name != "size"]

    def c_method(self, function: headers.Function) -> tuple[str, str]:
        """Its definition and its row of the table."""
        letters, passed = "", ["self->client"]
        before: list[str] = []
        after: list[str] = []
        for i, (parameter, sized) in enumerate(self.parameters(function)):
            argument, local = f"arguments[{i}]", parameter.name
            if struct := self.pointee(parameter.type):
                letters += "o"
                before += [f"{struct} {local} = {{0}};",
                           f"layout_from_object(&{short(struct)}_layout, {argument}, &{local});"]
                # Null is not all zeros: it keeps the preferences, for one.
                given = f"variant_is_null({argument}) ? NULL : &{local}"
                passed += [given] + [f"sizeof {local}"] * sized
                after += [f"layout_release(&{short(struct)}_layout, &{local});"]
            elif parameter.type == "const void *":
                letters += "p"
                before += ["size_t size;",
                           f"const void *{local} = variant_bytes({argument}, &size);"]
                passed += [local, "size"]
            elif parameter.type == "const char *":
                letters += "t"
                before += [f"char *{local} = variant_text({argument});"]
                # An empty key is still a key, but an empty class means none.
                passed += [local if "NULL" in function.doc else f'{local} ? {local} : ""']
                after += [f"free({local});"]
            else:
                scalar = self.scalar(parameter.type, function.name)
                letters += scalar.letter
                cast = "" if scalar.letter == "v" else f"({parameter.type})"
                passed += [f"{cast}variant_{scalar.suffix}({argument})"]
        call = f"{function.name}({', '.join(passed)})"
        if function.result == "void":
            before, result = [*before, call + ";"], "{0}"
        elif struct := self.pointee(function.result):
            result = f"give_struct(&{short(struct)}_layout, {call}, arguments[{len(letters)}])"
            letters += "o"
        else:
            result = f"variant_from_{self.scalar(function.result, function.name).suffix}({call})"
        lines = ["(void)arguments;", *before, f"const variant result = {result};", *after,
                 "return result;"]
        name = short(function.name)
        body = "".join(f"    {line}\n" for line in lines)
        return (f"static variant {name}(instance *self, const variant *const *arguments) {{\n"
                f"{body}}}\n\n", f'    {{"{name}", "{letters}", true, {name}}},\n')

    def script_type(self, c_type: str, where: str) -> str:
        if c_type == "const void *":
            return "PackedByteArray"
        return pascal(self.pointee(c_type)) or self.scalar(c_type, where).script

    def script_method(self, function: headers.Function) -> str:
        typed = {renamed(p.name): self.script_type(p.type, function.name)
                 for p, _ in self.parameters(function)}
        # A parameter must not shadow a property of LockonClient.
        typed = {re.sub("^(player_class|preferences)$", r"new_\1", n): t for n, t in typed.items()}
        passed = [f'&"{short(function.name)}"', *typed]
        item = pascal(self.pointee(function.result))
        if is_list(function):
            del typed["index"]
            passed[-1], result = "items.size()", f"Array[{item}]"
            body = [f"var items: {result} = []", "while _native:", f"\tvar item := {item}.new()",
                    f"\tif not _native.call({', '.join(passed)}, item):", "\t\tbreak",
                    "\titems.append(item)", "return items"]
        elif item:
            result = item
            body = [f"var item := {item}.new()",
                    f"return item if _native and _native.call({', '.join(passed)}, item) else null"]
        elif function.result == "void":
            result, body = "void", ["if _native:", f"\t_native.call({', '.join(passed)})"]
        else:
            scalar = self.scalar(function.result, function.name)
            # With no map, nothing stops a cast.
            zero = "1.0" if function.name == "lockon_client_cast" else scalar.zero
            result = scalar.script
            body = [f"return _native.call({', '.join(passed)}) if _native else {zero}"]
        name = script_name(function)
        doc = "" if name.startswith("_") else self.doc(function.doc)
        listed = ", ".join(f"{n}: {t}" for n, t in typed.items())
        return f"\n\n{doc}func {name}({listed}) -> {result}:\n" + "".join(f"\t{x}\n" for x in body)

    # ---- Whole files

    def c_source(self) -> str:
        methods = [self.c_method(function) for function in self.functions]
        layouts = "".join(f"    &{short(name)}_layout,\n" for name in self.structs)
        return "".join([
            f'// {NOTICE}\n#include <stdlib.h>\n\n#include "methods.h"\n\n',
            *map(self.c_layout, self.structs.values()),
            *(definition for definition, _ in methods),
            f"const layout *const generated_layouts[] = {{\n{layouts}    NULL,\n}};\n\n",
            "const method generated_methods[] = {\n", *(row for _, row in methods),
            "    {0},\n};\n"])

    def script_constants(self, version: str, fingerprint: str) -> str:
        text = "@abstract\nclass_name Lockon\nextends RefCounted\n"
        text += self.doc("Lockon's enums and constants, and the words that its settings and its "
                         "spectator stream use for them.")
        text += f'\n## The release of the add-on.\nconst VERSION := "{version}"\n'
        text += f'\nconst _FINGERPRINT := "{fingerprint}"\n'
        functions = ""
        for enum in self.api.enums:
            name = pascal(short(enum.name))
            if not name:
                text += "".join(f"\n{self.doc(f'{enum.doc} {c.doc}')}"
                                f"const {c.name.removeprefix('LOCKON_')} := {c.value}\n"
                                for c in enum.constants)
                continue
            rows = "".join(self.doc(c.doc, "\t") + f"\t{member} = {c.value},\n"
                           for member, c in zip(members(enum), enum.constants))
            text += f"\n{self.doc(enum.doc)}enum {name} {{\n{rows}}}\n"
            if enum.constants[0].word:
                words = ", ".join(f'{c.value}: "{c.word}"' for c in enum.constants)
                functions += ('\n\n## The word for it, or "unknown" if it is from a newer server.\n'
                              f"static func {short(enum.name)}_name(value: {name}) -> String:\n"
                              f'\treturn {{{words}}}.get(value, "unknown")\n')
        return text + functions

    def script_client(self) -> str:
        text = "@abstract\nclass_name LockonClientBase\nextends Node\n"
        text += self.doc("What a game reads from a connection and sends to it. Add a LockonClient "
                         "to use it. Each call returns copies, which are yours to keep. Without a "
                         "connection they are null or empty.")
        return (text + "\nvar _native: RefCounted\n"
                + "".join(map(self.script_method, self.functions)))


def main(directory: Path, version: str) -> None:
    binding = Binding(headers.read())
    source = binding.c_source()
    parts = [source.encode(), *(path.read_bytes() for path in sorted(HERE.glob("native/*.[ch]")))]
    fingerprint = hashlib.sha256(b"".join(parts)).hexdigest()[:16]
    scripts = {name: binding.script_class(struct) for name, struct in binding.structs.items()}
    scripts["lockon"] = binding.script_constants(version, fingerprint)
    scripts["lockon_client_base"] = binding.script_client()

    shutil.rmtree(directory / "api", ignore_errors=True)
    (directory / "api").mkdir(parents=True)
    for name, text in scripts.items():
        (directory / "api" / f"{name}.gd").write_text(f"# {NOTICE}\n{text}", encoding="utf-8")
    (directory / "generated.c").write_text(
        f'{source}\nconst char generated_fingerprint[] = "{fingerprint}";\n', encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2])
