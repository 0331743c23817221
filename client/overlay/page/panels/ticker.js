// What happens in the match, in plain words and no faster than it can be read.
/** @import {Frame} from "../overlay.js" */
/** @import {Child} from "./dom.js" */
/** @import {GameEvent} from "../types.js" */
import { roomFor } from "../layout.js";
import { byId, el, nameTag } from "./dom.js";
import { valueTag } from "./objectives.js";
import { nameText, say, spaced } from "./words.js";

const MAX_ROWS = 6;
const LIFE_S = 7;
/** The least time between two rows of a kind, unless they are the followed player's. */
const SPACING_S = {
    kill: 0, refused: 1, lost: 1.5, lock: 2, salvo: 1.5, decoy: 1.5, effect: 2, object: 1, news: 0,
};
const TAGS = {
    kill: "Kill", refused: "Refused", lost: "Lost", lock: "Lock", salvo: "Salvo", decoy: "Decoy",
    effect: "Effect", object: "Object", news: "Update",
};
/** Those that come in runs, such as a burn that each hit renews, and are told once while shown. */
const REPEATING = ["decoy", "effect"];

/**
 * @typedef {object} Item
 * @property {keyof TAGS} kind
 * @property {Child[]} headline
 * @property {string} [detail]
 * @property {string} [subject] A row replaces an earlier one of its kind and subject.
 */
/** @typedef {{kind: string, subject?: string, tick: number, element: HTMLElement}} Row */
/** @typedef {(frame: Frame, event: GameEvent) => Item | undefined} Describer */

/** @type {(frame: Frame, actorId: number) => HTMLElement} */
const who = ({ game, look }, actorId) => nameTag(look, game.people.get(actorId));

/** A name from the settings. @param {string | null} name */
const term = (name) => nameText(spaced(name));

/** @type {Describer} */
function describeDeath(frame, { actorId, killerId, weapon }) {
    const how = el("em", `${weapon ? spaced(weapon) : "downs"} ▸`);
    const headline = killerId
        ? [who(frame, killerId), how, who(frame, actorId)]
        : [who(frame, actorId), el("em", "is down")];
    return { kind: "kill", headline };
}

/** A blow that meets a guard was an honest one. @type {Describer} */
function describeRefusal(frame, { actorId, weapon, verdict }) {
    if (["ok", "invulnerable", "parried"].includes(verdict)) return undefined;
    const headline = [who(frame, actorId), el("em", weapon ? spaced(weapon) : "")];
    return { kind: "refused", headline, detail: say("verdict", verdict) };
}

/** @type {Describer} */
function describeLock(frame, event) {
    const owner = who(frame, event.actorId);
    if (event.lockTargetId) {
        if (event.phase !== "locked") return undefined;
        if (event.mode === "soft" && event.actorId !== frame.actor?.id) return undefined;
        const isSwitch = event.evidence && event.lockBreakReason === "switched";
        const verb = el("em", isSwitch ? "now on" : "locks");
        return { kind: "lock", headline: [owner, verb, who(frame, event.lockTargetId)] };
    }
    // A death has its own row.
    if (["ownerDied", "targetDied"].includes(event.lockBreakReason)) return undefined;
    return {
        kind: "lost",
        headline: [owner, el("em", "loses the lock")],
        detail: say("lockBreakReason", event.lockBreakReason),
    };
}

/** @type {Describer} */
function describeAttack(frame, event) {
    const isSalvo = event.verdict === "ok" && frame.game.weapon(event.weapon)?.maxMarks;
    if (!isSalvo) return describeRefusal(frame, event);
    const headline = [who(frame, event.actorId), el("em", `fires ${term(event.weapon)}`)];
    return { kind: "salvo", headline };
}

/** @type {Describer} */
function describeDiversion(frame, { actorId, targetId, object, weapon }) {
    const headline = [who(frame, targetId), el("em", "fools"), who(frame, actorId)];
    return { kind: "decoy", headline, detail: `${term(object)} draws off ${term(weapon)}` };
}

/** @type {Describer} */
function describeEffect(frame, { actorId, sourceId, effect, active }) {
    if (!active) return undefined;
    const headline = sourceId && sourceId !== actorId
        ? [who(frame, sourceId), el("em", `${term(effect)} ▸`), who(frame, actorId)]
        : [who(frame, actorId), el("em", `has ${term(effect)}`)];
    return { kind: "effect", headline };
}

/** @type {Describer} */
function describeObject(frame, { actorId, object, change }) {
    if (change !== "taken" && change !== "broken") return undefined;
    const deed = `${change === "taken" ? "takes" : "breaks"} ${term(object)}`;
    return { kind: "object", headline: [who(frame, actorId), el("em", deed)] };
}

/** A number may run all the time, so only the strip shows it. @type {Describer} */
function describeValue(frame, { key, value }) {
    if (value === null || typeof value === "number") return undefined;
    return { kind: "news", headline: [el("em", term(key)), valueTag(frame, value)], subject: key };
}

/** The types of event that can get a row. @type {Record<string, Describer | undefined>} */
const DESCRIBERS = {
    died: describeDeath, attack: describeAttack, damage: describeRefusal, lock: describeLock,
    diverted: describeDiversion, effect: describeEffect, object: describeObject,
    value: describeValue,
};

export class Ticker {
    #panel = byId("ticker", HTMLElement);
    /** Oldest first. @type {Row[]} */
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
        const item = DESCRIBERS[event.type]?.(frame, event);
        if (!item) return;
        const { kind, headline, detail, subject } = item;
        const lastTick = this.#lastTicks.get(kind) ?? -Infinity;
        const sinceS = (event.tick - lastTick) / frame.game.tickRate;
        if (event.playerId !== frame.player?.playerId && sinceS < SPACING_S[kind]) return;
        const element = el(`div.item.${kind}`, el("span.tag", TAGS[kind]),
            el("div", el("div.headline", ...headline), detail && el("div.why", detail)));
        const isTold = REPEATING.includes(kind) &&
            this.#rows.some((row) => row.element.isEqualNode(element));
        if (isTold) return;
        this.#lastTicks.set(kind, event.tick);

        const stale = this.#rows.findIndex((row) => row.kind === kind && row.subject === subject);
        if (subject !== undefined && stale >= 0) this.#rows.splice(stale, 1)[0].element.remove();
        if (this.#rows.length === MAX_ROWS) {
            // Kills outstay the rest, as long as they leave room for it.
            const lesser = this.#rows.findIndex((row) => row.kind !== "kill");
            const [gone] = this.#rows.splice(lesser >= 0 && lesser < MAX_ROWS / 2 ? lesser : 0, 1);
            gone.element.remove();
        }
        this.#rows.push({ kind, subject, tick: event.tick, element });
        this.#panel.prepend(element);
    }

    /** Drops the rows that are old, or that there is no room for. @param {Frame} frame */
    expire({ scene, game, look }) {
        const roomPx = roomFor(this.#panel) * 16 * look.unit;
        while (this.#rows.length && this.#panel.scrollHeight > roomPx + 1) {
            this.#rows.shift()?.element.remove();
        }
        while (this.#rows.length && scene.tick - this.#rows[0].tick > LIFE_S * game.tickRate) {
            this.#rows.shift()?.element.remove();
        }
    }
}
