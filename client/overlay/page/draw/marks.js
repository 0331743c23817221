// The marks of a multi-lock weapon, and the warning of the missiles that come of them.
/** @import {Actor} from "../types.js" */
/** @import {Layer} from "./layers.js" */
import { secondsText } from "../panels/words.js";
import { threatsTo } from "../stream/threats.js";
import { bearing } from "./symbols.js";
import { bodyRadius, Overhead } from "./views.js";

const MAX_POINTED_MISSILES = 8;

/** @type {[number, number][]} */
const DIAMOND = [[0, -1], [1, 0], [0, 1], [-1, 0]];

/**
 * For each of its targets, how many marks are complete, and how far the first of the rest has come.
 * @param {Actor} owner
 */
function marksByTarget({ marks }) {
    /** @type {Map<number, {complete: number, progress?: number}>} */
    const targets = new Map();
    for (const { targetId, phase, progress } of marks) {
        const tally = targets.get(targetId) ?? { complete: 0 };
        if (phase === "locked") tally.complete++;
        else tally.progress ??= progress;
        targets.set(targetId, tally);
    }
    return targets;
}

/**
 * A diamond about each target: dashed and closing in while a mark acquires, and solid once one is
 * complete. A hairline says whose it is.
 * @type {Layer}
 */
export function drawMarks(pen, view, { scene, actor }, size) {
    for (const owner of new Set([...scene.actors.values(), actor])) {
        if (!owner) continue;
        const isFollowed = owner === actor;
        if (!isFollowed && !(view instanceof Overhead)) continue; // they would crowd the video
        const color = isFollowed ? pen.look.variable("accent") : pen.look.kit(owner).color;
        const ink = { color, width: (isFollowed ? 2.5 : 1.5) * size, bare: !isFollowed };
        for (const [id, { complete, progress }] of marksByTarget(owner)) {
            const target = scene.actors.get(id);
            const at = target && view.project(target.position);
            if (!at) continue;
            const radius = 1.45 * bodyRadius(pen, view, target, at, size) + 8 * size;
            pen.path([view.project(owner.position), at])
                .stroke({ color, width: 1, alpha: isFollowed ? 0.6 : 0.35, bare: true });
            if (complete) pen.figure(at, DIAMOND, radius).stroke(ink);
            if (progress === undefined) continue;
            pen.figure(at, DIAMOND, radius + 16 * size * (1 - progress))
                .stroke({ ...ink, dash: [5, 6] });
        }
    }
}

/** How many of the followed player's marks are complete on each target. @type {Layer} */
export function labelMarks(pen, view, { scene, actor }, size) {
    for (const [id, { complete }] of actor ? marksByTarget(actor) : []) {
        const target = scene.actors.get(id);
        const at = target && view.project(target.position);
        if (!at || !complete) continue;
        const beside = 1.45 * bodyRadius(pen, view, target, at, size) + 8 * size + 15;
        pen.label(`×${complete}`, { x: at.x + beside * pen.unit, y: at.y }, [0, -16, 16],
            { color: pen.look.variable("accent"), size: 15 });
    }
}

/** An arc beside the followed player for each missile, on the side that it is on. @type {Layer} */
export function drawThreats(pen, view, { game, scene, actor }, size) {
    const at = actor && view.project(actor.position);
    if (!at || !(view instanceof Overhead)) return;
    const radius = (bodyRadius(pen, view, actor, at, size) + 14 * size) * pen.unit;
    for (const { position } of threatsTo(game, scene, actor).slice(0, MAX_POINTED_MISSILES)) {
        const angle = bearing(at, view.project(position));
        pen.context.beginPath();
        pen.context.arc(at.x, at.y, radius, angle - 0.45, angle + 0.45);
        pen.stroke({ color: pen.look.variable("warning"), width: 4 * size });
    }
}

/** The time to impact, on the missile that is soonest. @type {Layer} */
export function labelThreat(pen, view, { game, scene, actor }) {
    const [soonest] = actor ? threatsTo(game, scene, actor) : [];
    const at = soonest && view.project(soonest.position);
    if (!at || !Number.isFinite(soonest.impactS)) return;
    pen.label(secondsText(soonest.impactS), at, [-18, 18], { color: pen.look.variable("warning") });
}
