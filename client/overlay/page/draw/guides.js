// The training view's drawing: the followed player's cone, and how its missiles steer.
/** @import {Frame} from "../overlay.js" */
/** @import {Pen} from "./pen.js" */
/** @import {View} from "./views.js" */
import { bearing, DART } from "./symbols.js";
import { along, arc, axesOf, length } from "./vector.js";
import { Overhead } from "./views.js";

/** How far ahead the velocity arrow and the turn cone look. */
export const LOOK_AHEAD_S = 0.2;
const UNLIMITED_RANGE_M = 100;

/** The followed player's profile, with its cone as precision aim leaves it. @param {Frame} frame */
export function targetingOf({ game, actor }) {
    const profile = game.arena?.profiles.find(({ name }) => name === actor?.profile);
    if (!actor || !profile) return undefined;
    return { ...profile, cone: game.inspections.get(actor.id)?.cone ?? profile.cone };
}

/** The projectiles that the followed player fired, or that are after it. @param {Frame} frame */
function missilesOf({ game, scene, actor }) {
    return [...scene.projectiles.values()]
        .filter(({ actorId, targetId }) => actorId === actor?.id || targetId === actor?.id)
        .map((projectile) => ({
            ...projectile,
            homingPoint: projectile.phase === "homing"
                ? game.trails.byId.get(projectile.id)?.homingPoint : undefined,
        }));
}

/**
 * @param {Pen} pen
 * @param {View} view
 * @param {Frame} frame
 */
function drawCone(pen, view, frame) {
    const { actor } = frame;
    const targeting = targetingOf(frame);
    if (!actor || !targeting || actor.action === "dead") return;
    const { forward, right, up } = axesOf(actor.aim);
    const range = targeting.range ?? UNLIMITED_RANGE_M;
    const color = pen.look.variable("accent");
    const across = arc(actor.position, forward, right, targeting.cone.horizontal, range);
    const near = arc(actor.position, forward, right, targeting.cone.horizontal, targeting.minRange);
    const fan = [...across, ...near.reverse(), across[0]].map((point) => view.project(point));
    pen.path(fan);
    if (fan.every(Boolean)) pen.fill(color, 0.07);
    pen.stroke({ color, width: 1.25, alpha: 0.6, bare: true });
    if (view instanceof Overhead) return; // from above, the vertical extent only confuses
    const upright = arc(actor.position, forward, up, targeting.cone.vertical, range);
    pen.path(upright.map((point) => view.project(point)))
        .stroke({ color, width: 1.25, alpha: 0.4, dash: [3, 6], bare: true });
}

/**
 * @param {Pen} pen
 * @param {View} view
 * @param {Frame} frame
 */
export function drawTrainingLines(pen, view, frame) {
    if (!frame.options.panels.includes("training")) return;
    drawCone(pen, view, frame);
    const color = pen.look.variable("guide");
    for (const { position, velocity, weapon, phase, snapshot, homingPoint } of missilesOf(frame)) {
        const at = view.project(position);
        const tip = view.project(along(position, velocity, LOOK_AHEAD_S));
        if (at && tip && phase === "homing") {
            // The headings that it could have by then.
            const turnDeg = (frame.game.weapon(weapon)?.turnRate ?? Infinity) * LOOK_AHEAD_S;
            const { forward, right } = axesOf(velocity);
            const rim = arc(position, forward, right, Math.min(2 * turnDeg, 360),
                length(velocity) * LOOK_AHEAD_S);
            pen.path([at, ...rim.map((point) => view.project(point)), at]).fill(color, 0.13)
                .stroke({ color, width: 1, alpha: 0.5, bare: true });
        }
        if (at && tip) {
            pen.path([at, tip]).stroke({ color });
            pen.figure(tip, DART, 6, bearing(at, tip)).fill(color);
        }
        const start = homingPoint && view.project(homingPoint);
        if (start) pen.ring(start, 4).stroke({ color }).fill(color);
        const frozen = snapshot && view.project(snapshot.position);
        if (frozen) {
            pen.ring(frozen, 9).stroke({ color });
            pen.figure(frozen, [[-1, 0], [1, 0], undefined, [0, -1], [0, 1]], 14, 0, false)
                .stroke({ color });
        }
    }
}

/**
 * @param {Pen} pen
 * @param {View} view
 * @param {Frame} frame
 */
export function drawTrainingLabels(pen, view, frame) {
    if (!frame.options.panels.includes("training")) return;
    const style = { color: pen.look.variable("guide") };
    for (const { snapshot, homingPoint, position, velocity } of missilesOf(frame)) {
        const frozen = snapshot && view.project(snapshot.position);
        if (frozen) pen.label("snapshot", frozen, [26, -26], style);
        const start = homingPoint && view.project(homingPoint);
        if (start) pen.label("homing", start, [15, -15], style);
        const tip = view.project(along(position, velocity, LOOK_AHEAD_S));
        if (tip) pen.label(`${length(velocity).toFixed(0)} m/s`, tip, [15, -15], style);
    }
}
