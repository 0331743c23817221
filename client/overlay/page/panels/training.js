// The training view's panel: how the candidates score, and the weapon's frame data.
/** @import {Frame} from "../overlay.js" */
/** @import {Candidate, Weapon} from "../types.js" */
import { el, nameTag, part } from "./dom.js";
import { LOOK_AHEAD_S, targetingOf } from "../draw/guides.js";
import { say, spaced } from "./words.js";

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
    if (excluded !== "none") {
        return el("div.candidate.excluded", name, el("span.why", say("excluded", excluded)));
    }
    return el(`div.candidate.${actorId === actor?.lockTargetId ? "chosen" : ""}`, name,
        ...TERMS.map((term) => el("span", terms[term].toFixed(2))),
        el("b", `${capped ? "≤" : ""}${score.toFixed(2)}`),
        el("div.meter", part("i", score / widest)));
}

/** @param {Frame} frame */
function acquisition(frame) {
    const targeting = targetingOf(frame);
    if (!frame.actor || !targeting) return [];
    const { cone, range } = targeting;
    const inspection = frame.game.inspections.get(frame.actor.id);
    const candidates = inspection?.candidates ?? [];
    const widest = Math.max(...candidates.map(({ score }) => score));
    return [
        el("h2", inspection?.cone ? "Candidates" : "Last choice",
            el("small", `${cone.horizontal.toFixed(0)}° × ${cone.vertical.toFixed(0)}° · `,
                range === null ? "any range" : `${range.toFixed(0)} m`)),
        el("div.candidate.heading", el("span"),
            ...["dist.", "facing", "threat", "damage", "score"].map((name) => el("span", name))),
        el("div.candidates", ...candidates.map((one) => candidateRow(frame, one, widest))),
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
        ["range", !isGuided && weapon.range !== null && `${+weapon.range.toFixed(1)} m`],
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
        el("p", `Arrows and fans show a missile's reach in ${frames(LOOK_AHEAD_S)}.`),
    ];
}

/** @param {Frame} frame */
export function trainingPanel(frame) {
    return [...acquisition(frame), ...frameData(frame)];
}
