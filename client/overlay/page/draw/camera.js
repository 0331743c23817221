// Outlines and arrows, projected through the observer's camera to lie over its video.
/** @import {Frame} from "../overlay.js" */
/** @import {Actor, Vec3} from "../types.js" */
/** @import {Spot} from "./views.js" */
import { byId } from "../panels/dom.js";
import { DART, drawBrackets, lockInk, lockKind } from "./symbols.js";
import { Pen } from "./pen.js";
import { drawTrainingLabels } from "./guides.js";
import { AREAS, DETAILS, LABELS, THINGS } from "./layers.js";
import { along, clamp, length, minus } from "./vector.js";
import { Perspective } from "./views.js";
import { nameText, secondsText } from "../panels/words.js";
import { threatsTo } from "../stream/threats.js";

const MAX_POINTED_ACTORS = 16;

/**
 * The spot, if it is in the picture.
 * @param {Pen} pen
 * @param {Spot | undefined} spot
 */
function inPicture(pen, spot) {
    const isInside = spot && spot.x >= 0 && spot.x <= pen.width && spot.y >= 0 &&
        spot.y <= pen.height;
    return isInside ? spot : undefined;
}

/**
 * An upright capsule's outline: the two spheres at its ends, joined.
 * @param {Pen} pen
 * @param {Perspective} view
 * @param {Actor} actor
 */
function traceBody(pen, view, { position, radius, height }) {
    const [top, bottom] = [1, -1].map((side) =>
        view.project(along(position, [0, side, 0], Math.max(0, height / 2 - radius))));
    pen.context.beginPath();
    if (!top || !bottom) return pen;
    const angle = Math.atan2(top.y - bottom.y, top.x - bottom.x) - Math.PI / 2;
    pen.context.arc(top.x, top.y, radius * top.scale, angle, angle + Math.PI);
    pen.context.arc(bottom.x, bottom.y, radius * bottom.scale, angle + Math.PI, angle);
    pen.context.closePath();
    return pen;
}

/**
 * @param {Pen} pen
 * @param {Perspective} view
 * @param {Actor} actor
 * @param {Spot} at
 * @param {Actor | undefined} locker The followed player, if this is its target.
 */
function drawOutline(pen, view, actor, at, locker) {
    const { color, shape } = pen.look.kit(actor);
    traceBody(pen, view, actor).fill(color, locker ? 0.2 : 0.08)
        .stroke({ color, width: locker ? 3 : 1.75, alpha: locker ? 1 : 0.85 });
    const margin = (locker ? 12 : 2) * pen.unit;
    const half = { x: actor.radius * at.scale + margin, y: actor.height / 2 * at.scale + margin };
    const above = { x: at.x, y: at.y - half.y - 10 * pen.unit };
    const [left, span] = [above.x - 20 * pen.unit, 48 * pen.unit];
    /** @param {number} share */
    const bar = (share) => pen.path([0, share].map((x) => ({ x: left + x * span, y: above.y })));
    bar(1).stroke({ color: pen.look.variable("casing"), width: 4, alpha: 0.7 });
    bar(clamp(actor.health / actor.fullHealth, 0, 1)).stroke({ color, width: 4, bare: true });
    pen.figure({ x: left - 10 * pen.unit, y: above.y }, shape, 4).stroke({ color, width: 1 })
        .fill(color);
    pen.label(nameText(actor.name), above, [-15, -32], { size: locker ? 18 : 15 });
    if (!locker) return;

    const accent = pen.look.variable("accent");
    drawBrackets(pen, at, half, locker, { color: accent, width: 3 });
    const kind = lockKind(locker);
    const state = kind === "acquiring" ? `${Math.round(100 * locker.lockProgress)}%` : kind;
    const metres = length(minus(actor.position, locker.position)).toFixed(0);
    pen.label(`${state.toUpperCase()} · ${metres} m`, { x: at.x, y: at.y + half.y }, [18],
        { color: accent });
}

/**
 * @param {Pen} pen
 * @param {Perspective} view
 * @param {Vec3} position
 * @param {string} color
 * @param {string} text
 */
function drawArrow(pen, view, position, color, text) {
    const edge = view.edge(position);
    pen.figure(edge, DART, 17, edge.angle).stroke({ color }).fill(color);
    pen.label(text, edge, edge.angle > 0 ? [-32, -50, -68] : [32, 50, 68], { size: 15 });
}

/**
 * A small arrow behind the team's shape, for one who has nothing to do with the followed player.
 * @param {Pen} pen
 * @param {Perspective} view
 * @param {Actor} actor
 */
function drawPointer(pen, view, actor) {
    const { color, shape } = pen.look.kit(actor);
    const edge = view.edge(actor.position);
    pen.figure(edge, [[1.7, -0.9], [2.7, 0], [1.7, 0.9]], 6, edge.angle, false).stroke({ color });
    pen.figure(edge, shape, 5).stroke({ color, width: 1 }).fill(color);
}

/**
 * Large arrows point to what concerns the followed player: its target, whoever locks it, and
 * missiles that are after it.
 * @param {Frame} frame
 */
export function drawThroughCamera(frame) {
    const { game, scene, look, actor: followed } = frame;
    const canvas = byId("camera", HTMLCanvasElement);
    canvas.classList.toggle("empty", !scene.camera);
    if (!scene.camera) return;
    const pen = new Pen(canvas, look);
    const view = new Perspective(scene.camera, pen.width, pen.height);
    for (const layer of [...AREAS, ...THINGS]) layer(pen, view, frame, 1.2);

    const target = scene.actors.get(followed?.lockTargetId ?? 0);
    if (followed && target) {
        pen.path([view.project(followed.position), view.project(target.position)])
            .stroke({ ...lockInk(pen, followed), alpha: 0.8 });
    }
    for (const actor of new Set([target, ...scene.actors.values()])) {
        if (!actor || actor.action === "dead") continue;
        const at = inPicture(pen, view.project(actor.position));
        const isThreat = actor.lockTargetId === followed?.id;
        if (at && actor !== followed) {
            drawOutline(pen, view, actor, at, actor === target ? followed : undefined);
        } else if (!at && (actor === target || isThreat)) {
            const text = `${actor === target ? "target" : "locking"} · ${nameText(actor.name)}`;
            drawArrow(pen, view, actor.position, look.kit(actor).color, text);
        } else if (!at && actor !== followed && scene.actors.size <= MAX_POINTED_ACTORS) {
            drawPointer(pen, view, actor);
        }
    }
    for (const { position, impactS } of followed ? threatsTo(game, scene, followed) : []) {
        if (inPicture(pen, view.project(position))) continue;
        drawArrow(pen, view, position, look.variable("warning"), `missile ${secondsText(impactS)}`);
    }
    for (const layer of [...LABELS, ...DETAILS]) layer(pen, view, frame, 1.2);
    drawTrainingLabels(pen, view, frame);
}
