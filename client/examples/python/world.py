"""What snapshots say: "Snapshot" in docs/protocol.md."""

from typing import Any

Row = dict[str, int]
Event = dict[str, Any]

KEPT_SNAPSHOTS = 32
MOTION = "x y z velocityX velocityY velocityZ "

# Each table's fields from bit 0, and the scale of its velocity in the prediction.
TABLES = {
    "own": (MOTION + "flags energySpent dodgeTicks invulnerableTicks dodgeWaitTicks squatTicks "
            "stunTicks commitTicks airJumpsUsed busy actorId lockedBy meter fullMeter profile "
            "coneHorizontal coneVertical", 4),
    "loadout": ("cooldown reload magazine reserve weapon", 0),
    "actors": ("x z velocityX velocityZ yaw pitch facingYaw y velocityY action flags health "
               "lockProgress lockPhase lockMode weapon lockTargetId switchSeq lockBreakReason "
               "lockSocket teleports facingPitch id playerId team class tier fullHealth radius "
               "height eye brokenWeakPoints healthExponent", 8),
    "projectiles": (MOTION + "phase life id actorId targetId weapon", 8),
}

EVENTS = [line.split() for line in (
    "match",
    "joined playerId team name",
    "left playerId team name",
    "spawned playerId actorId team name",
    "lock playerId actorId lockTargetId switchSeq lockBreakReason lockMode lockPhase lockSocket",
    "lockFailed playerId actorId",
    "attack playerId actorId weapon lockTargetId switchSeq verdict",
    "launched playerId actorId weapon projectileId targetId",
    "reflected playerId actorId weapon projectileId targetId",
    "projectileEnded playerId actorId weapon projectileId cause position",
    "damage playerId actorId weapon lockTargetId switchSeq verdict victimId amount projectileId",
    "died playerId actorId weapon killerId",
)]


def padded(values: list[Any], count: int) -> list[Any]:
    """Exactly `count` values: a nil or missing one is 0, and unknown trailing ones are ignored."""
    return [0 if value is None else value for value in values[:count]] + [0] * (count - len(values))


def wrap(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31


class Table:
    def __init__(self, name: str, tick_rate: int, snapshot_ticks: int) -> None:
        fields, self.scale = TABLES[name]
        self.fields = fields.split()
        self.tick_rate, self.snapshot_ticks = tick_rate, snapshot_ticks
        self.slots: dict[int, dict[int, Row]] = {}  # the rows that each slot got, by tick
        self.deltas = 0

    def rows(self, tick: int) -> dict[int, Row]:
        """Each slot's entity as of the tick, carried on from its last record."""
        return {slot: self._predict(rows[max(rows)], tick - max(rows))
                for slot, rows in self.slots.items()}

    def apply(self, records: list[int], tick: int) -> None:
        values = iter(records)
        for slot in values:
            age = next(values)
            if age == -1:
                self.slots.pop(slot, None)
                continue
            row = dict.fromkeys(self.fields, 0)
            if ticks := age * self.snapshot_ticks:
                row = self._predict(self.slots[slot][tick - ticks], ticks)
                self.deltas += 1
            mask = next(values)
            for bit in range(mask.bit_length()):
                if mask >> bit & 1:
                    change = next(values)
                    if bit < len(self.fields):
                        row[self.fields[bit]] = wrap(row[self.fields[bit]] + change)
            self.slots.setdefault(slot, {})[tick] = row
        self._forget(tick - KEPT_SNAPSHOTS * self.snapshot_ticks)

    def _forget(self, until: int) -> None:
        recent = {slot: {tick: row for tick, row in rows.items() if tick > until}
                  for slot, rows in self.slots.items()}
        self.slots = {slot: rows for slot, rows in recent.items() if rows}

    def _predict(self, known: Row, ticks: int) -> Row:
        row = dict(known)
        for axis in "xyz" if self.scale else "":
            travel = row["velocity" + axis.upper()] * self.scale * ticks
            row[axis] = wrap(row[axis] + (travel + self.tick_rate // 2) // self.tick_rate)
        if "life" in row:
            row["life"] -= ticks
        return row


class World:
    def __init__(self, tick_rate: int, snapshot_ticks: int) -> None:
        self.tables = {name: Table(name, tick_rate, snapshot_ticks) for name in TABLES}
        self.snapshot_ticks = snapshot_ticks
        # The first three are the acknowledgement that each input carries.
        self.tick = self.kept = self.event_count = 0
        self.inputs_received = 0

    def rows(self, table: str) -> dict[int, Row]:
        return self.tables[table].rows(self.tick)

    def apply(self, snapshot: list[Any]) -> list[Event]:
        """Takes the values after the message's type, and returns the events that are new."""
        tick, applied, waiting, _slack, *records, first_event, events = padded(snapshot, 10)
        if tick <= self.tick:
            return []
        for table, changes in zip(self.tables.values(), records):
            table.apply(changes or [], tick)
        elapsed = min((tick - self.tick) // self.snapshot_ticks, KEPT_SNAPSHOTS)
        self.kept = (self.kept << elapsed | 1) % 2**KEPT_SNAPSHOTS
        self.tick, self.inputs_received = tick, applied + waiting

        if not events or first_event > self.event_count:
            return []
        fresh = events[self.event_count - first_event:]
        self.event_count += len(fresh)
        return [self._name(event) for event in fresh if padded(event, 2)[1] < len(EVENTS)]

    def _name(self, event: list[Any]) -> Event:
        age, kind = padded(event, 2)
        name, *fields = EVENTS[kind]
        values = padded(event[2:], len(fields))
        return {"type": name, "tick": self.tick - age, **dict(zip(fields, values))}
