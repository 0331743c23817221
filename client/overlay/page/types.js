// The messages of the spectator stream, as far as the overlay reads them (docs/stream.md).

/** @typedef {[number, number, number]} Vec3 Metres, right-handed, Y up. */
/** @typedef {{horizontal: number, vertical: number}} Cone Full angles, in degrees. */

/**
 * @typedef {object} GameMap
 * @property {Vec3} min
 * @property {Vec3} max
 * @property {{min: Vec3, max: Vec3, kind: string}[]} boxes
 * @property {{a: Vec3, b: Vec3, c: Vec3, kind: string}[]} triangles
 */

/**
 * @typedef {object} Weapon Times are in seconds; null is unlimited.
 * @property {string} name
 * @property {string} kind
 * @property {number} damage
 * @property {number | null} range
 * @property {number} speed
 * @property {number} startup
 * @property {number} recovery
 * @property {number} cooldown
 * @property {number} hitstun
 * @property {number} lifetime
 * @property {string} law
 * @property {string} tracking
 * @property {number | null} turnRate
 * @property {number} straightFor
 * @property {number} snapshotAt
 * @property {number} maxMarks 0 without multi-lock.
 */

/** @typedef {{name: string, flags: string[], damage: number, shield: number}} Effect */

/**
 * @typedef {object} Arena
 * @property {number} arena
 * @property {string} name
 * @property {number} tickRate
 * @property {string} mode
 * @property {number} rounds 0 in a replay that does not say.
 * @property {{name: string}[]} teams
 * @property {Weapon[]} weapons
 * @property {Effect[]} effects
 * @property {{name: string, minRange: number, range: number | null, cone: Cone}[]} profiles
 */

/** @typedef {{playerId: number, name: string | null, team: string | null}} Person */
/** @typedef {{score: number, kills: number, deaths: number}} Tally */
/** @typedef {{roundsWon: number, present: boolean, npc: boolean, filler?: boolean}} Seat */
/** @typedef {Person & Tally & Seat} Player */

/** @typedef {number | string | boolean} Value */

/**
 * @typedef {object} Match
 * @property {string} matchId
 * @property {string} phase
 * @property {number} round
 * @property {{name: string, score: number, roundsWon: number}[]} teams
 * @property {Player[]} players
 * @property {string} end
 * @property {string | null} winnerTeam
 * @property {number} winnerPlayerId
 * @property {{key: string, value: Value}[]} [values] What a script has published.
 */

/**
 * @typedef {object} Body
 * @property {number} id
 * @property {Vec3} position
 * @property {Vec3} aim
 * @property {number} health
 * @property {number} fullHealth
 * @property {number} lockTargetId
 * @property {string} lockBreakReason
 * @property {string} lockMode
 * @property {string} lockPhase
 * @property {number} lockProgress
 * @property {string} action
 * @property {string[]} flags
 * @property {string | null} weapon
 * @property {string | null} profile
 * @property {number} radius
 * @property {number} height
 * @property {number} teleports
 * @property {Vec3} velocity
 * @property {{targetId: number, phase: string, progress: number}[]} marks
 * @property {string[]} effects
 * @property {number} shield
 */
/** @typedef {Person & Body} Actor */

/**
 * @typedef {object} Projectile
 * @property {number} id
 * @property {number} actorId
 * @property {string | null} weapon
 * @property {Vec3} position
 * @property {Vec3} velocity
 * @property {number} targetId
 * @property {string} phase
 * @property {number} lifeTicks
 * @property {{position: Vec3}} [snapshot]
 * @property {number} [decoyId] The object that has drawn it off its target.
 */

/**
 * @typedef {object} GameObject
 * @property {number} id
 * @property {string | null} object Its name.
 * @property {string} kind
 * @property {Vec3} position Of its centre.
 * @property {Vec3} velocity
 * @property {number} radius
 * @property {Vec3} size Of a box, and otherwise zero.
 * @property {number} health
 * @property {number} lifeTicks -1 if it lasts for the round.
 */

/**
 * @typedef {object} State
 * @property {number} tick
 * @property {number | null} timeLeft
 * @property {Actor[]} actors
 * @property {Projectile[]} projectiles
 * @property {GameObject[]} objects
 */

/**
 * @typedef {object} Candidate
 * @property {number} actorId
 * @property {string} excluded
 * @property {{text: string}} failed
 * @property {{distance: number, facing: number, threat: number, damage: number}} terms
 * @property {number} score
 * @property {boolean} capped
 */

/**
 * @typedef {object} GameEvent Each type has only some of these fields.
 * @property {"spawned" | "lock" | "lockFailed" | "attack" | "launched" | "projectileEnded"
 *     | "damage" | "died" | "effect" | "object" | "diverted" | "value"} type
 * @property {number} tick
 * @property {number} actorId
 * @property {number} playerId
 * @property {string} name
 * @property {string | null} team
 * @property {number} lockTargetId
 * @property {string} lockBreakReason
 * @property {string} mode
 * @property {string} phase
 * @property {string | null} weapon
 * @property {string} verdict
 * @property {number} projectileId
 * @property {Vec3} position
 * @property {string} cause
 * @property {number} victimId
 * @property {number} killerId
 * @property {number} targetId
 * @property {string | null} effect
 * @property {boolean} active
 * @property {number} sourceId
 * @property {string | null} object
 * @property {string} change
 * @property {string} key
 * @property {Value | null} value
 * @property {{decisive: {text: string}, candidates: Candidate[]}} [evidence]
 */

/** @typedef {{actorId: number, cone?: Cone, candidates: Candidate[]}} Inspection */
/** @typedef {{position: Vec3, forward: Vec3, up: Vec3, fov: number, playerId: number}} Camera */
/**
 * @typedef {object} Playback
 * @property {number} tick
 * @property {number} firstTick
 * @property {number} lastTick
 * @property {number} speed
 * @property {boolean} paused
 */

/**
 * @typedef {{tick: number} & (GameEvent | {type: "map"} & GameMap | {type: "arena"} & Arena
 *     | {type: "match"} & Match | {type: "state"} & State | {type: "inspection"} & Inspection
 *     | {type: "camera"} & Camera | {type: "playback"} & Playback)} Message
 */

export {};
