// The training view's panel: how the candidates score, and the weapon's frame data.
/** @import {Frame} from "../overlay.js" */
/** @import {Candidate, Weapon} from "../types.js" */
import { el, nameTag, part } from "./dom.js";
import { LOOK_AHEAD_S, targetingOf } from "../draw/guides.js";
import { metresText, say, spaced } from "./words.js";

const MAX_CANDIDATES = 4;
const TERMS = /** @type {const} */ (["distance", "facing", "threat", "damage"]);

/** A frame is 1/60 s at every tick rate. @param {number} seconds */
const frames = (seconds) => `${Math.round(seconds * 60)} f`;

/**
 * @param {Frame} frame
 * @param {Candidate} candidate
 * @param {number} widest The score that fills a bar.
 */
function candidateRow({ game, look, actor }, candidate, widest) {
    const { actorId, excluded, terms, score, capped } = candidate;
    const name = nameTag(look, game.people.get(actorId));
    const row = `div.candidate.${actorId === actor?.lockTargetId ? "chosen" : ""}`;
    if (excluded !== "none") {
        return el(`${row}.excluded`, name, el("span.why", say("excluded", excluded)));
    }
    return el(row, name,
        ...TERMS.map((term) => el("span", terms[term].toFixed(2))),
        el("b", `${capped ? "≤" : ""}${score.toFixed(2)}`),
        el("div.meter", part("i", score / widest)));
}

/** @param {{minRange: number, range: number | null}} profile */
function rangeText({ minRange, range }) {
    if (range === null) return minRange > 0 ? `from ${metresText(minRange)}` : "any range";
    return minRange > 0 ? `${+minRange.toFixed(2)}–${metresText(range)}` : metresText(range);
}

/** @param {Frame} frame */
function acquisition(frame) {
    const { game, look, actor } = frame;
    const targeting = targetingOf(frame);
    if (!actor || !targeting) return [];
    const inspection = game.inspections.get(actor.id);
    const candidates = inspection?.candidates ?? [];
    const widest = Math.max(...candidates.map(({ score }) => score));
    const rows = candidates.map((one) => candidateRow(frame, one, widest));
    // The lock may be newer than the list.
    if (actor.lockTargetId && !candidates.some(({ actorId }) => actorId === actor.lockTargetId)) {
        rows.unshift(el("div.candidate.chosen", nameTag(look, game.people.get(actor.lockTargetId)),
            el("span.why", "the target, not yet scored")));
    }
    const { horizontal, vertical } = targeting.cone;
    return [
        el("h2", inspection?.cone ? "Candidates" : "Last choice",
            el("small", `${+horizontal.toFixed(1)}° × ${+vertical.toFixed(1)}° · `,
                rangeText(targeting))),
        el("div.candidate.heading", el("span"),
            ...["dist.", "face", "threat", "dmg", "score"].map((name) => el("span", name))),
        el("div.candidates", ...rows.slice(0, MAX_CANDIDATES)),
    ];
}

/** @param {Weapon} weapon */
function facts(weapon) {
    const isGuided = weapon.law !== "none";
    const turn = weapon.turnRate === null ? "any" : `${+(weapon.turnRate / 60).toFixed(1)}°/f`;
    /** @type {[string, string | false][]} */
    const all = [
        ["startup", frames(weapon.startup)],
        ["recovery", frames(weapon.recovery)],
        ["cooldown", frames(weapon.cooldown)],
        ["hitstun", frames(weapon.hitstun)],
        ["damage", String(weapon.damage)],
        ["speed", weapon.speed > 0 && `${+weapon.speed.toFixed(1)} m/s`],
        ["range", !isGuided && weapon.range !== null && metresText(weapon.range)],
        ["turn", isGuided && turn],
        ["homes at", isGuided && frames(weapon.straightFor)],
        ["snapshot", weapon.tracking === "snapshot" && frames(weapon.snapshotAt)],
    ];
    return all.map(([name, value]) => value && el("div", el("dt", name), el("dd", value)));
}

/** @param {Frame} frame */
function frameData({ game, actor }) {
    const weapon = game.weapon(actor?.weapon);
    if (!weapon) return [];
    return [
        el("h2", el("bdi", spaced(weapon.name)),
            el("small", weapon.law === "none" ? weapon.kind : say("law", weapon.law))),
        el("div.phases", ...["startup", "active", "recovery", "idle"].map((action) =>
            el(`span.${action === actor?.action ? "now" : ""}`, action))),
        el("dl", ...facts(weapon)),
        el("p", `Fans show a missile's reach in ${frames(LOOK_AHEAD_S)}.`),
    ];
}

/** @param {Frame} frame */
export function trainingPanel(frame) {
    return [...acquisition(frame), ...frameData(frame)];
}
