// When each message is shown. They arrive unevenly, so each is given a time from its tick, on a
// clock that is steered by their arrivals, and waits until the next state is there to move towards.
/** @import {Message} from "../types.js" */

const JITTER_MS = 50;
const JUMP_MS = 400; // an arrival this far from its expected time is a seek or a new connection
const STEERING = 0.05;
const MAX_STATE_GAP_MS = 1000;

/** @typedef {{message: Message, dueMs: number}} Entry */

export class Schedule {
    /** @type {Entry[]} */
    #queue = [];
    #tickRate = 60;
    #anchor = { tick: 0, ms: -Infinity };
    #stateGapMs = 50;
    #lastStateTick = 0;
    #lastDueMs = -Infinity;

    /**
     * @param {Message} message
     * @param {number} nowMs
     * @param {number} speed Times real time.
     */
    add(message, nowMs, speed) {
        if (message.type === "arena") this.#tickRate = message.tickRate;
        const tickMs = 1000 / this.#tickRate / speed;
        let ms = this.#anchor.ms + (message.tick - this.#anchor.tick) * tickMs;
        if (Math.abs(nowMs - ms) > JUMP_MS) ms = nowMs;
        if (message.type === "state") {
            ms += (nowMs - ms) * STEERING;
            const gapMs = (message.tick - this.#lastStateTick) * tickMs;
            if (gapMs > 0 && gapMs <= MAX_STATE_GAP_MS) {
                this.#stateGapMs += (gapMs - this.#stateGapMs) / 4;
            }
            this.#lastStateTick = message.tick;
        }
        this.#anchor = { tick: message.tick, ms };
        this.#lastDueMs = Math.max(this.#lastDueMs, ms + this.#stateGapMs + JITTER_MS);
        this.#queue.push({ message, dueMs: this.#lastDueMs });
    }

    /** Removes and returns what is due. @param {number} nowMs */
    take(nowMs) {
        const first = this.#queue.findIndex((entry) => entry.dueMs > nowMs);
        return this.#queue.splice(0, first < 0 ? this.#queue.length : first);
    }

    /** The next message of a type that is not yet due. @param {Message["type"]} type */
    peek(type) {
        return this.#queue.find((entry) => entry.message.type === type);
    }
}
