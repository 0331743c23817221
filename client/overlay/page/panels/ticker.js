// Kills, locks and refused claims, in plain words and no faster than they can be read.
/** @import {Frame} from "../overlay.js" */
/** @import {Child} from "./dom.js" */
/** @import {GameEvent} from "../types.js" */
import { byId, el, nameTag } from "./dom.js";
import { say, spaced } from "./words.js";

const MAX_ROWS = 6;
const LIFE_S = 7;
/** The least time between two rows of a kind, unless they are the followed player's. */
const SPACING_S = { kill: 0, refused: 1, lost: 1.5, lock: 2 };
const TAGS = { kill: "Kill", refused: "Refused", lost: "Lost", lock: "Lock" };

/** @typedef {{kind: keyof TAGS, headline: Child[], detail?: string}} Item */

/**
 * @param {Frame} frame
 * @param {GameEvent} event
 * @returns {Item | undefined}
 */
function describe({ game, look, actor }, event) {
    /** @param {number} id */
    const who = (id) => nameTag(look, game.people.get(id));
    const weapon = event.weapon ? spaced(event.weapon) : "";
    if (event.type === "died") {
        const headline = event.killerId
            ? [who(event.killerId), el("em", weapon || "downs", " ▸"), who(event.actorId)]
            : [who(event.actorId), el("em", "is down")];
        return { kind: "kill", headline };
    }
    if ((event.type === "attack" || event.type === "damage") && event.verdict !== "ok") {
        const headline = [who(event.actorId), el("em", weapon)];
        return { kind: "refused", headline, detail: say("verdict", event.verdict) };
    }
    if (event.type !== "lock") return undefined;
    if (event.lockTargetId) {
        if (event.phase !== "locked") return undefined;
        if (event.mode === "soft" && event.actorId !== actor?.id) return undefined;
        const isSwitch = event.evidence && event.lockBreakReason === "switched";
        const verb = el("em", isSwitch ? "switches to" : "locks");
        return { kind: "lock", headline: [who(event.actorId), verb, who(event.lockTargetId)] };
    }
    // A death has its own row.
    if (["ownerDied", "targetDied"].includes(event.lockBreakReason)) return undefined;
    return {
        kind: "lost",
        headline: [who(event.actorId), el("em", "loses the lock")],
        detail: say("lockBreakReason", event.lockBreakReason),
    };
}

export class Ticker {
    #panel = byId("ticker", HTMLElement);
    /** Oldest first. @type {{kind: string, tick: number, element: HTMLElement}[]} */
    #rows = [];
    /** @type {Map<string, number>} */
    #lastTicks = new Map();

    clear() {
        this.#rows = [];
        this.#lastTicks.clear();
        this.#panel.replaceChildren();
    }

    /**
     * @param {Frame} frame
     * @param {GameEvent} event
     */
    consider(frame, event) {
        const item = describe(frame, event);
        if (!item) return;
        const { kind, headline, detail } = item;
        const lastTick = this.#lastTicks.get(kind) ?? -Infinity;
        const sinceS = (event.tick - lastTick) / frame.game.tickRate;
        if (event.playerId !== frame.player?.playerId && sinceS < SPACING_S[kind]) return;
        this.#lastTicks.set(kind, event.tick);

        if (this.#rows.length === MAX_ROWS) {
            // Kills outstay the rest, as long as they leave room for it.
            const lesser = this.#rows.findIndex((row) => row.kind !== "kill");
            const [gone] = this.#rows.splice(lesser >= 0 && lesser < MAX_ROWS / 2 ? lesser : 0, 1);
            gone.element.remove();
        }
        const element = el(`div.item.${kind}`, el("span.tag", TAGS[kind]),
            el("div", el("div.headline", ...headline), detail && el("div.why", detail)));
        this.#rows.push({ kind, tick: event.tick, element });
        this.#panel.prepend(element);
    }

    /** @param {Frame} frame */
    expire({ scene, game }) {
        while (this.#rows.length && scene.tick - this.#rows[0].tick > LIFE_S * game.tickRate) {
            this.#rows.shift()?.element.remove();
        }
    }
}
