// What `lockon-lab replay serve` tells the viewer (server/lab/replay/viewer.c), and is told.

/**
 * @typedef {{paused?: boolean | "toggle", seek?: number, skip?: number, speed?: number}} Order
 *
 * @typedef {object} Position A `playback` of the stream.
 * @property {number} tick
 * @property {number} firstTick
 * @property {number} lastTick
 * @property {number} speed
 * @property {boolean} paused
 * @property {string} [recording]
 *
 * @typedef {object} Replay
 * @property {string} matchId
 * @property {number} arena
 * @property {string} arenaName
 * @property {string} mode
 * @property {number} startedAt In seconds since 1970.
 * @property {number} tickRate
 * @property {number} firstTick
 * @property {number} lastTick
 * @property {"whole" | "cut" | "damaged"} recording
 * @property {string | null} end
 * @property {string} winner
 * @property {number} omitted
 * @property {{round: number, tick: number}[]} rounds
 * @property {{id: number, name: string, npc: boolean, refusals: number}[]} players
 *
 * @typedef {object} Row
 * @property {number} id
 * @property {number} tick
 * @property {string} kind
 * @property {number} playerId
 * @property {string} text
 * @property {string[]} evidence
 *
 * @typedef {{kind: string, id: number, tick: number, count: number}} Pin The first of its events.
 *
 * @typedef {object} Page
 * @property {number} total Of the events that match.
 * @property {number} first The position among those of the first row.
 * @property {number} anchor Likewise, of the row that was asked for.
 * @property {Record<string, number>} kinds
 * @property {Record<string, number>} verdicts
 * @property {Pin[]} pins
 * @property {Row[]} rows
 */

export {};
