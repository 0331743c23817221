#!/usr/bin/python3
"""Writes the enums, structs and imports of the C# binding from the C headers.

usage: csharp.py FILE.cs

Building client/dotnet runs this, so the output is never edited or committed. The tables below hold
only what C cannot say: a better name, a summary, or that a number is a set of flags.
"""
import os
import re
import sys
from pathlib import Path
from typing import Iterator
from xml.sax.saxutils import escape

import headers

# By a type's C name, or by the prefix of a group of constants. A name differs from C's where
# System or UnityEngine has the plain one.
TYPES = {
    "lockon_lock_mode": ("LockMode", "Whether a lock came by itself, or by the lock button."),
    "lockon_lock_phase": ("LockPhase", "How far a lock or a mark has come."),
    "lockon_break_reason": ("BreakReason", "Why a lock or a mark ended."),
    "lockon_verdict": ("Verdict", "What the server made of an attack or a hit."),
    "lockon_flight_phase": ("FlightPhase", "Whether a projectile is steering."),
    "lockon_end_cause": ("EndCause", "Why a projectile or a ray ended."),
    "lockon_tier": ("Tier", "The rank of an actor's class."),
    "lockon_action": ("ActorAction", "What an actor is doing."),
    "lockon_device": ("Device", "What the player plays with."),
    "lockon_surface": ("Surface", "What a part of the map is made of."),
    "lockon_match_phase": ("MatchPhase", "How far a match has come."),
    "lockon_match_end": ("MatchEnd", "Why a round or a match is over."),
    "lockon_object_kind": ("ObjectKind", "What an object does."),
    "lockon_object_change": ("ObjectChange", "What happened to an object."),
    "lockon_event_type": ("GameEventType", "What an event tells. A newer server may send others."),
    "lockon_value_kind": ("ValueKind", "What a script's value holds."),
    "lockon_client_state": ("ClientState", "How far a connection has come."),
    "LOCKON_FLAG_": ("ActorFlags", "The states that an actor can be in."),
    "LOCKON_BUTTON_": ("Buttons", "The buttons of an input."),
    "LOCKON_ENDS_ON_": ("EffectEndings", "What ends an effect early."),
    "lockon_input": ("ClientInput", "The player's controls as they stand."),
    "lockon_lock": ("TargetLock", "An actor's lock on its target."),
    "lockon_actor": ("Actor", "One life of a player or an enemy. Its position is its centre."),
    "lockon_projectile": ("Projectile", "A shot in flight."),
    "lockon_object": ("ArenaObject", ""),
    "lockon_player": ("Player", "A seat in the match, which lasts across lives."),
    "lockon_team": ("Team", "A side and its score."),
    "lockon_match": ("MatchState", "The phase, the clock and the outcome of the match."),
    "lockon_value": ("ScriptValue", "A number, text or boolean from the arena's script."),
    "lockon_event": ("GameEvent", ""),
    "lockon_client_status": ("ClientStatus", "The state and the quality of a connection."),
    "lockon_triangle": ("Triangle", "A triangle of the map."),
    "lockon_observer_pose": ("ObserverPose", "Where a spectator's camera is."),
    "lockon_camera_options": ("CameraOptions", "A camera's shape. Zero takes the default in []."),
    "lockon_camera_view": ("CameraView", "Where the camera is, and where it looks."),
    "lockon_client_options": ("NativeOptions", ""),
    "lockon_camera_input": ("NativeCameraInput", ""),
    "lockon_message": ("NativeMessage", ""),
    "lockon_error": ("NativeError", ""),
    "lockon_vec3": ("Vec3", ""),
}
# For the fields that C leaves to their context, by `field` or by `struct.field`.
FIELDS = {
    "player_id": "The player that it belongs to, or 0",
    "team": "The team, from 1, or 0 for none",
    "weapon": "The weapon's number, for `FindWeapon` and `WeaponName`",
    "class_index": "The class's number, for `ClassName`",
    "position": "Where it is, in metres",
    "velocity": "In metres a second",
    "radius": "In metres",
    "height": "From its feet to its top, in metres",
    "eye": "How far above its centre it looks and fires from, in metres",
    "target_id": "The actor that it is after, or 0",
    "switch_seq": "Rises whenever the lock's target changes",
    "lockon_event.weapon": "The weapon of an attack, a projectile, a ray, a hit or a death",
    "lockon_event.team": "The team of whoever joined, left or spawned",
    "lockon_event.verdict": "What the server made of an attack or a hit",
    "lockon_event.cause": "Why a projectile or a ray ended",
    "lockon_event.amount": "The damage that got past shields. Negative heals",
    "lockon_event.name": "Who joined, left or spawned, or the key of a value",
    "lockon_event.blocked": "Whether a hit was blocked",
    "lockon_event.object": "The object's number, for `ObjectName`",
    "lockon_event.change": "What happened to an object",
}
FLAG_FIELDS = {"flags": "ActorFlags", "held": "Buttons", "pressed": "Buttons",
               "ends_on": "EffectEndings"}
# Those that only the hand-written part of the binding touches, and those that a game fills in.
INTERNAL = {"lockon_vec3", "lockon_error", "lockon_claim", "lockon_client_options",
            "lockon_message", "lockon_camera_input"}
WRITABLE = {"lockon_input", "lockon_preferences", "lockon_observer_pose", "lockon_camera_options",
            "lockon_actor", "lockon_lock"}

# A bool crosses as a byte, so that every struct and every call is blittable.
SCALARS = {"void": "void", "bool": "byte", "char": "byte", "float": "float", "double": "double",
           "uint8_t": "byte", "int32_t": "int", "uint32_t": "uint", "int64_t": "long",
           "uint64_t": "ulong", "size_t": "nuint"}
UNITS = {"_m_s2": "_metres_per_second_squared", "_m_s": "_metres_per_second", "_m": "_metres",
         "_ms": "_milliseconds", "_s": "_seconds", "_deg": "_degrees"}


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def type_name(name: str) -> str:
    return TYPES[name][0] if name in TYPES else pascal(name.lower().removeprefix("lockon_"))


def with_units(name: str) -> str:
    return next((name.removesuffix(short) + full for short, full in UNITS.items()
                 if name.endswith(short)), name)


def prefix_of(enum: headers.Enum) -> str:
    common = os.path.commonprefix([constant.name for constant in enum.constants])
    return common[:common.rindex("_") + 1]


def member_name(enum: headers.Enum, constant: headers.Constant) -> str:
    word = constant.word
    return word[0].upper() + word[1:] if word else pascal(constant.name[len(prefix_of(enum)):])


class Writer:
    def __init__(self, api: headers.Api) -> None:
        self.api = api
        self.declared = {item.name for item in api.structs} | {item.name for item in api.enums}
        self.constants = {c.name: f"{type_name(e.name or prefix_of(e))}.{member_name(e, c)}"
                          for e in api.enums for c in e.constants}

    def native_type(self, c_type: str) -> str:
        base = c_type.removeprefix("const ").rstrip(" *")
        if base in self.api.handles or any(base == c.name for c in self.api.callbacks):
            return "IntPtr"
        if base in self.declared:
            return type_name(base) + "*" * c_type.count("*")
        return SCALARS[self.api.aliases.get(base, base)] + "*" * c_type.count("*")

    def translated(self, word: re.Match[str]) -> str:
        name = word[0]
        if name.startswith("LOCKON_"):
            return self.constants.get(name) or type_name(name)
        return type_name(name) if name.startswith("lockon_") else pascal(with_units(name))

    def summary(self, text: str) -> str:
        text = re.sub(r"\b[A-Za-z]+_\w+", self.translated, escape(text))
        text = re.sub(r"(`|[a-z]\.)([a-z])(?=\w+\b(?!:))", lambda m: m[1] + m[2].upper(), text)
        text = re.sub(r"`([^`]*)`", r"<c>\1</c>", text).replace("INFINITY", "infinity")
        return f"/// <summary>{text.rstrip('.')}.</summary>"

    def type_summary(self, name: str, doc: str) -> str:
        return self.summary(TYPES.get(name, ("", ""))[1] or doc or type_name(name))

    def member_summary(self, name: str, doc: str) -> str:
        """C's comments go on from the name, as in `life_ticks; // left`."""
        words = name.replace("_", " ").capitalize()
        return self.summary(doc if doc[:1].isupper() else f"{words}: {doc}" if doc else words)

    def enum(self, enum: headers.Enum) -> Iterator[str]:
        key = enum.name or prefix_of(enum)
        if key == "LOCKON_":
            return  # sizes and the like, which strings and summaries make needless
        yield self.type_summary(key, enum.doc)
        if enum.name:
            yield f"public enum {type_name(key)} {{"
        else:
            yield f"[Flags] public enum {type_name(key)} : uint {{"
            yield f"{self.summary('None of them')}\nNone = 0,"
        for constant in enum.constants:
            name = member_name(enum, constant)
            yield self.member_summary(re.sub(r"\B(?=[A-Z])", "_", name), constant.doc)
            yield f"{name} = {constant.value},"
        yield "}"

    def surfaces(self) -> Iterator[str]:
        kinds = next(enum for enum in self.api.enums if enum.name == "lockon_surface")
        yield self.summary("The kinds of surface that stop a cast")
        yield f"[Flags] public enum Surfaces : uint {{\n{self.summary('None of them')}\nNone = 0,"
        for kind in kinds.constants:
            name = member_name(kinds, kind)
            yield f"{self.summary(name)}\n{name} = 1 << {kind.value},"
        yield "}"

    def property(self, field: headers.Field, writable: bool) -> str:
        stored, value = f"@{field.name}", "value"
        kind, read = self.native_type(field.type), stored
        if field.count:
            kind, read, writable = "string", f"{stored}.ToString()", False
        elif field.type == "bool":
            kind, read, value = "bool", f"{stored} != 0", "Native.Byte(value)"
        elif field.type == "lockon_vec3":
            kind = "Vector3"
        elif field.name in FLAG_FIELDS:
            kind, read, value = FLAG_FIELDS[field.name], f"({FLAG_FIELDS[field.name]}){read}", \
                "(uint)value"
        head = f"public {kind} {pascal(with_units(field.name))}"
        if writable:
            return f"{head} {{ readonly get => {read}; set => {stored} = {value}; }}"
        return f"{head} => {read};"

    def struct(self, struct: headers.Struct) -> Iterator[str]:
        internal, writable = struct.name in INTERNAL, struct.name in WRITABLE
        fixed = "" if internal or writable else "readonly "
        yield self.type_summary(struct.name, struct.doc)
        yield "[StructLayout(LayoutKind.Sequential)]"
        yield (f"{'internal' if internal else 'public'} {fixed}unsafe partial struct "
               f"{type_name(struct.name)} {{")
        for field in struct.fields:
            kind = self.native_type(field.type)
            if field.count:
                assert field.type == "char", f"{struct.name}.{field.name} is not text"
                kind = f"Text{field.count}"
            yield f"internal {fixed}{kind} @{field.name};"
            # A copy may outlive what its pointers lead to, so a game cannot follow them.
            if not internal and "*" not in kind:
                doc = FIELDS.get(f"{struct.name}.{field.name}") or field.doc
                yield self.member_summary(with_units(field.name), doc or FIELDS.get(field.name, ""))
                yield self.property(field, writable)
        yield "}"

    def texts(self) -> Iterator[str]:
        for size in sorted({f.count for s in self.api.structs for f in s.fields} - {0}):
            yield f"""internal unsafe struct Text{size} {{
private fixed byte bytes[{size}];
public readonly override string ToString() {{
fixed (byte* start = bytes) return Utf8.Decode(start, {size});
}}
}}"""

    def signature(self, function: headers.Function) -> str:
        parameters = (f"{self.native_type(p.type)} @{p.name or f'argument{i}'}"
                      for i, p in enumerate(function.parameters))
        return f"{self.native_type(function.result)} {function.name}({', '.join(parameters)});"

    def imports(self) -> Iterator[str]:
        yield "internal static unsafe partial class Native {"
        for callback in self.api.callbacks:
            yield "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]"
            yield f"internal delegate {self.signature(callback)}"
        for function in self.api.functions:
            yield "[DllImport(Library, CallingConvention = CallingConvention.Cdecl, " \
                  "ExactSpelling = true)]"
            yield f"internal static extern {self.signature(function)}"
        yield "}"

    def file(self) -> Iterator[str]:
        yield "// <auto-generated>By client/bindings/csharp.py.</auto-generated>\n#nullable enable"
        yield "using System;\nusing System.Numerics;\nusing System.Runtime.InteropServices;"
        yield "#pragma warning disable CS0649 // the native library fills these in"
        yield "namespace Lockon;"
        for enum in self.api.enums:
            yield from self.enum(enum)
        yield from self.surfaces()
        for struct in self.api.structs:
            yield from self.struct(struct)
        yield from self.texts()
        yield from self.imports()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: csharp.py FILE.cs")
    Path(sys.argv[1]).write_text("\n".join(Writer(headers.read()).file()) + "\n", encoding="utf-8")
