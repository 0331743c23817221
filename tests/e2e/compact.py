"""A decoder of compact snapshots that follows docs/compact.md, and shares no code with C."""

import collections
import json
import math
import struct
from pathlib import Path

import msgpack

MODEL = json.loads((Path(__file__).parents[2] / "proto/vectors/compact-model.json").read_text())
SPARE = object()

Table = collections.namedtuple("Table", "index known before motion position velocity scale family")
TABLES = {
    "own": Table(0, 38, 0, 6, (0, 1, 2), (3, 4, 5), 4, "own"),
    "loadout": Table(1, 5, 38, 0, (), (), 0, ""),
    "actors": Table(2, 36, 43, 9, (0, 7, 1), (2, 8, 3), 8, "actor"),
    "projectiles": Table(3, 13, 79, 6, (0, 1, 2), (3, 4, 5), 8, "shot"),
    "objects": Table(4, 19, 92, 6, (0, 1, 2), (3, 4, 5), 8, "shot"),
}
TIMERS = {"own": [8, 9, 10, 11, 12, 13, 15], "loadout": [0, 1], "projectiles": [7]}
ABSOLUTE = {"own": [8, 9, 10, 11, 12, 13, 15, 25, 26], "actors": [9, 13, 14, 18]}

# A type's first code, and its words after playerId and actorId. "target" is any that shares that
# memory, and "-" has none.
EVENTS = {
    4: (0, "target switchSeq - - - -"),
    5: (8, ""),
    6: (10, "weapon target switchSeq - markSeq"),
    7: (17, "weapon launched target"),
    8: (22, "weapon projectileId target"),
    9: (27, "weapon projectileId - x y z"),
    10: (35, "weapon target switchSeq - target amount projectileId markSeq x y z - blocked effect "
             "absorbed"),
    11: (52, "weapon target"),
    12: (56, "target markSeq - -"),
    13: (62, "weapon target - x y z"),
    14: (70, "effect active target"),
    15: (75, "objectId - - x y z"),
    16: (83, "weapon projectileId target objectId -"),
}
FLOATS = {"x", "y", "z", "amount", "absorbed"}
SHARED = {"actorId", "launched", "objectId", "x", "y", "z"}
FORGOTTEN = {"-", "blocked", "active", "absorbed"}


def wrap(n):
    return (n + 2**31) % 2**32 - 2**31


def size(n):
    return abs(n).bit_length()


def coarse(n):
    return (abs(n) > 0) + (abs(n) > 1) + (abs(n) > 7)


def turn(n):
    return (n + 512) % 1024 - 512


def as_float(bits):
    return struct.unpack(">f", struct.pack(">I", bits))[0]


def words_of(lengths):
    """The symbol of each word, which is a string of zeros and ones."""
    words, word, last = {}, -1, 0
    for length, symbol in sorted((int(digit, 16), i) for i, digit in enumerate(lengths)):
        word, last = word + 1 << length - last, length
        words[format(word, f"0{length}b")] = symbol
    return words


CODES = {family: [words_of(code) for code in codes] for family, codes in MODEL.items()}


class Reader:
    def __init__(self, data):
        self.text, self.at = "".join(f"{byte:08b}" for byte in data), 0

    def bits(self, n):
        self.at += n
        if self.at > len(self.text):
            raise ValueError("the bits ran out")
        return int("0" + self.text[self.at - n:self.at], 2)

    def symbol(self, family, index=0):
        word = ""
        while word not in CODES[family][index]:
            word += str(self.bits(1))
        return CODES[family][index][word]

    def number(self, family, index=0):
        symbol = self.symbol(family, index)
        if symbol == 37:
            return 100 * self.number("hundreds")
        if symbol == 36:
            return SPARE
        if symbol == 35:
            return wrap(self.bits(32))
        k = (symbol - 3) // 2
        magnitude = (symbol + 1) // 2 if symbol < 7 else 2**k + self.bits(k)
        return magnitude if symbol % 2 else -magnitude

    def field(self, family, index, basis):
        n = self.number(family, index)
        return 0 if n is SPARE else wrap(basis + n)

    def count(self):
        return self.bits(self.bits(6))

    def float(self, family, index, last):
        """As its bits."""
        symbol = self.symbol(family, index)
        if symbol < 2:
            return 0 if symbol else last
        if symbol == 2:
            return struct.unpack(">I", struct.pack(">f", self.number("integral")))[0]
        if symbol == 3:
            return self.bits(32)
        return self.bits(1) << 31 | symbol + 105 << 23 | self.bits(23)


class Record:
    """Reads one row."""

    def __init__(self, decoder, name):
        self.decoder, self.reader = decoder, decoder.reader
        self.name, self.table = name, TABLES[name]

    def whole(self):
        t, tick = self.table, self.decoder.tick
        self.row = row = [0] * 53
        for f in range(t.known):
            basis = {("actors", 6): row[4], ("actors", 27): row[11], ("actors", 33): tick,
                     ("projectiles", 10): row[9], ("objects", 13): tick}.get((self.name, f), 0)
            row[f] = self.reader.field("whole", t.before + f, basis)
        if self.reader.bits(1):
            self.changes()
        return row

    def changes(self):
        t, after = self.table, 0
        while following := self.reader.symbol(
                "next", t.before + 2 * t.index + min(after, t.known + 1)):
            if following <= max(after, t.motion):
                raise ValueError("a field is out of place")
            after, f = following, following - 1
            basis = 0 if f in ABSOLUTE.get(self.name, []) else self.row[f]
            if (self.name, f) == ("actors", 33):
                basis = self.decoder.tick
            self.row[f] = self.reader.field("change", t.before + t.index + min(f, t.known), basis)

    def step(self, f):
        return wrap(self.a[f] - self.b[f])

    def carry(self, d, sixteenths):
        return wrap(d * self.stretch * sixteenths + 2048 >> 12)

    def trend(self, d):
        return min(size(self.carry(d, 16)), 5) if self.gap else 6

    def gain(self, v):
        return wrap(self.row[v] - self.a[v])

    def against(self, a, b, age, gap):
        self.a, self.b, self.gap, self.row = a, b, gap, list(a)
        self.ticks = age * self.decoder.snapshot_ticks
        self.span = sum(self.ticks * 60 >= n * self.decoder.tick_rate for n in (2, 4, 8))
        self.stretch = age * 256 // gap if gap else 0
        self.move_on()
        self.groups = self.read_groups() if self.table.motion else 1
        if self.groups & 1:
            self.changes()
        if self.table.motion:
            self.motion()
        return self.row

    def move_on(self):
        a, row = self.a, self.row
        for f in TIMERS.get(self.name, []):
            row[f] = max(a[f] - self.ticks, 0) if a[f] > 0 else a[f]
        for f in (26, 31) if self.name == "own" else ():
            row[f] = a[f] and wrap(a[f] + self.ticks)
        limits = {"own": {7: 2**31, 18: a[19]}, "actors": {12: 100}}
        for f, most in limits.get(self.name, {}).items():
            drifted = wrap(a[f] + self.carry(self.step(f), 16))
            row[f] = a[f] and (0 if drifted < 0 else min(drifted, most))

    def read_groups(self):
        a, (vx, vy, vz) = self.a, self.table.velocity
        pace = (3 if not self.gap else 2 if self.step(vx) or self.step(vz)
                else 1 if a[vx] or a[vz] else 0)
        state = (self.span * 4 + pace) * 2 + (a[vy] != 0)
        if self.name == "actors":
            state = state * 2 + (self.step(4) != 0)
        return self.reader.symbol(self.table.family + "Groups", state)

    def move(self, f, group, guess, spare, falling, code):
        if self.guide:
            actors, is_position = TABLES["actors"], f < 3
            ratio = 8 if is_position else 16
            middle = wrap(self.guide[(actors.position + actors.velocity)[f]] * ratio)
            if abs(wrap(guess - middle)) > ratio // 2:
                guess, falling, code = middle, False, ("guided", is_position)
        value = guess
        if self.groups & group:
            n = self.reader.number(*code)
            value = spare if n is SPARE else guess - n if falling else guess + n
        self.row[f] = wrap(value)
        return wrap(value - guess)

    def motion(self):
        self.guide = None
        if self.name == "own" and self.row[16] == self.a[16]:
            self.guide = self.decoder.fresh_actors.get(self.a[16])
        self.walks = self.name in ("own", "actors")
        self.lasting = ((16, 16, 8, 0) if self.walks else (16, 16, 16, 8))[self.span]
        self.ground_velocity()
        self.ground_position()
        self.height()
        if self.name == "actors":
            self.looks()

    def ground_velocity(self):
        a, row, span, family, (vx, _, vz) = (self.a, self.row, self.span, self.table.family,
                                             self.table.velocity)
        side, main = (vz, vx) if abs(a[vx]) > abs(a[vz]) else (vx, vz)
        d = self.step(side)
        miss = self.move(side, 2, a[side] + self.carry(d, self.lasting), a[side], d < 0,
                         (family + "Side", span * 7 + self.trend(d)))
        d = self.step(main)
        guess, falling = a[main] + self.carry(d, self.lasting), d < 0
        square = a[main] ** 2 + a[side] ** 2 - row[side] ** 2
        if ((span >= 2 or not self.walks) and row[side] != a[side] and square > 0
                and max(abs(a[main]), abs(a[side]), abs(row[side])) < 65536):
            falling = a[main] < 0
            guess = int(math.sqrt(square) + 0.5) * (-1 if falling else 1)
        self.move(main, 2, guess, a[main], falling,
                  (family + "Speed", (span * 4 + coarse(self.carry(d, 16))) * 4 + coarse(miss)))

    def travel(self, p, v):
        def q16(n):
            return n * 65536 // self.decoder.tick_rate

        a, scale = self.a, self.table.scale
        way = scale * (wrap(a[v] + self.row[v]) * q16(self.ticks) + self.gain(v) * q16(1))
        falling = self.gain(v) < 0
        if self.span < 2:
            excess = (self.step(p) * 65536
                      - scale * a[v] * q16(self.gap * self.decoder.snapshot_ticks))
            if -65536 <= excess < 65536:
                way -= excess
            falling = way & 65536 != 0
        return a[p] + (way + 65536 >> 17), falling

    def ground_position(self):
        x, _, z = zip(self.table.position, self.table.velocity)
        (p, v), (q, w) = (z, x) if abs(self.gain(z[1])) > abs(self.gain(x[1])) else (x, z)
        family, first = self.table.family + "Position", self.span * 14
        guess, falling = self.travel(p, v)
        miss = self.move(p, 4, guess, self.a[p], falling,
                         (family, first + min(size(self.gain(v)), 6)))
        guess, falling = self.travel(q, w)
        if self.span >= 2 and not self.guide and self.gain(v):
            share = abs(miss * self.gain(w)) // abs(self.gain(v))
            guess += share if miss * self.gain(w) * self.gain(v) > 0 else -share
        self.move(q, 4, guess, self.a[q], falling, (family, first + 7 + min(size(self.gain(w)), 6)))

    def height(self):
        a, y, vy, family = self.a, self.table.position[1], self.table.velocity[1], self.table.family
        d = self.step(vy)
        code = (family + "Climb", self.span * 4 + coarse(self.carry(d, 16)))
        if self.walks:
            d = d if a[vy] else 0
            self.move(vy, 8, a[vy] + self.carry(d, 16), 0, d < 0, code)
        else:
            self.move(vy, 8, a[vy] + self.carry(d, self.lasting), a[vy], d < 0, code)
        guess, falling = self.travel(y, vy)
        self.move(y, 8, guess, a[y], falling,
                  (family + "Height", self.span * 4 + coarse(self.gain(vy))))

    def looks(self):
        a, span, lasting = self.a, self.span, (16, 16, 16, 8)[self.span]
        d = turn(self.step(4))
        miss = self.move(4, 16, turn(a[4] + self.carry(d, lasting)), a[4], d < 0,
                         ("yaw", span * 7 + self.trend(d)))
        d = self.step(5)
        self.move(5, 16, a[5] + self.carry(d, lasting), a[5], d < 0,
                  ("pitch", (span * 4 + coarse(d)) * 4 + coarse(miss)))
        apart = turn(a[6] - a[4])
        self.move(6, 32, turn(self.row[4] + apart), self.row[4], apart < 0,
                  ("facing", span * 4 + coarse(apart)))


class Decoder:
    def __init__(self, tick_rate, snapshot_ticks):
        self.tick_rate, self.snapshot_ticks = tick_rate, snapshot_ticks
        self.rows = {name: {} for name in TABLES}  # by slot, and then by serial
        self.applied_in, self.memory = {}, {}
        self.serial = -1
        self.tick = self.kept = self.event_count = self.inputs_received = 0
        self.marks, self.effects = [], []

    def apply(self, values):
        """Takes the values after the message's type. Returns the new events: [tick, type, ...]."""
        return self.read(Reader(values[0]))

    def newest(self, name):
        """The tick and the row of each slot's last record."""
        return {slot: (max(rows) * self.snapshot_ticks, rows[max(rows)][:TABLES[name].known])
                for slot, rows in sorted(self.rows[name].items()) if self.serial - max(rows) < 32}

    def read(self, reader):
        self.reader = reader
        if not (reference := self.header()):
            return []
        contents, self.fresh_actors = reader.symbol("contents"), {}
        self.table("actors", *reference)
        for bit, name in (1, "projectiles"), (2, "objects"), (4, "loadout"):
            if contents & bit:
                self.table(name, *reference)
        own_id = self.record("own", 0, *reference)[16]
        self.marks = list(self.read_marks(own_id)) if contents & 8 else []
        self.effects = list(self.read_effects(own_id)) if contents & 16 else []
        return self.events() if contents & 32 else []

    def header(self):
        r, gap = self.reader, 0
        if age := r.symbol("reference"):
            gap, most = r.symbol("gap", 0), self.serial + 31
            serial, applied = most - (most - r.bits(12)) % 4096, r.number("applied")
        else:
            serial, applied = r.count(), r.count()
        waiting, slack = r.number("waiting"), r.number("slack")
        if serial <= self.serial:
            return None
        if age:
            applied += self.applied_in[serial - age] + age * self.snapshot_ticks
        self.kept = (self.kept << min(serial - self.serial, 32) | 1) % 2**32
        self.serial, self.tick = serial, serial * self.snapshot_ticks
        self.applied_in[serial], self.inputs_received = applied, applied + waiting
        self.applied, self.waiting, self.slack = applied, waiting, slack
        return age, gap

    def table(self, name, reference, reference_gap):
        r, slot, context = self.reader, -1, 0
        usual = (reference, 0 if name == "loadout" else reference_gap)
        repeated = ((reference + 2) // 3 * 3, 3)
        if sum(repeated) >= 32:
            repeated = usual
        while head := r.symbol("head", 3 * (TABLES[name].index - 1) + context):
            kind, skip = divmod(head - 1, 11)
            if skip >= 4:
                skip = r.bits(16) if skip == 10 else 2 ** (skip - 2) + r.bits(skip - 2)
            slot, context = slot + 1 + skip, (skip > 0) + (skip > 3)
            if kind == 2:
                repeated = (reference + r.number("age"), r.symbol("gap", 1))
            if kind == 4:
                self.rows[name].pop(slot, None)
            else:
                self.record(name, slot, *(usual, repeated, repeated, (0, 0))[kind])

    def record(self, name, slot, age, gap):
        if gap and not age:
            raise ValueError("a second baseline has no first")
        rows, record = self.rows[name].setdefault(slot, {}), Record(self, name)
        rows[self.serial] = row = record.against(
            rows[self.serial - age], rows[self.serial - age - gap], age, gap
        ) if age else record.whole()
        if name == "actors":
            self.fresh_actors[row[22]] = row
        return row

    def skip(self, extras):
        for _ in range(extras):
            self.reader.number("integral")

    def read_marks(self, target):
        r = self.reader
        entries, extras = r.number("list", 0), r.number("list", 1)
        for i in range(entries):
            target, phase = r.field("mark", 1 if i else 0, target), r.field("mark", 2, 0)
            progress = r.field("mark", 4, 100) if phase == 2 else r.field("mark", 3, 0)
            self.skip(extras)
            yield [target % 2**32, phase, progress]

    def read_effects(self, own_id):
        r = self.reader
        entries, extras = r.number("list", 2), r.number("list", 3)
        for _ in range(entries):
            yield [r.field("effect", 0, 0) % 2**32, r.field("effect", 1, 0),
                   r.field("effect", 2, own_id) % 2**32, as_float(r.float("effect", 3, 0))]
            self.skip(extras)

    def events(self):
        r, taken = self.reader, []
        width = r.number("eventWidth")
        least = self.event_count - 2**width // 2
        number, age, context = least + (r.bits(width) - least) % 2**width, 0, 0
        if number < 0:
            raise ValueError("events count from 0")
        while head := r.symbol("event", context):
            form, other_age = divmod(head - 1, 2)
            age, context = age + (other_age and r.number("eventAge")), 1 + form
            is_new = number == self.event_count
            if form in EVENTS:
                event = self.event(form, self.memory if is_new else {})
            else:
                event = msgpack.unpackb(bytes(r.bits(8) for _ in range(r.number("eventBytes"))))
            if is_new:
                taken.append([self.tick - age, *event])
            number, self.event_count = number + 1, self.event_count + is_new
        return taken

    def event(self, form, memory):
        first, names = EVENTS[form]
        names, words = ["playerId", "actorId", *names.split()], {}
        for i in 1, 0, *range(2, len(names)):
            name, read = names[i], self.reader.float if names[i] in FLOATS else self.reader.field
            key = name if name in SHARED else (name, words[1] % 32)
            words[i] = read("part", first + i, memory.get(key, 0)) % 2**32
            if words[i] and name not in FORGOTTEN:
                memory[key] = words[i]
            if name == "launched":
                memory["projectileId", words[1] % 32] = memory.get(key, 0)
        values = [form]
        for i, name in enumerate(names):
            if name == "x":
                values.append([as_float(words[i + axis]) for axis in range(3)])
            elif name in ("blocked", "active"):
                values.append(bool(words[i]))
            elif name not in ("y", "z"):
                values.append(as_float(words[i]) if name in FLOATS else words[i])
        return values
