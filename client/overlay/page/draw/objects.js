// Smoke, flares, pickups, zones and barriers.
/** @import {Frame} from "../overlay.js" */
/** @import {Actor, GameObject, Vec3} from "../types.js" */
/** @import {Layer} from "./layers.js" */
/** @import {Pen} from "./pen.js" */
/** @import {View} from "./views.js" */
import { nameText, spaced } from "../panels/words.js";
import { along, arc, clamp, length, minus } from "./vector.js";
import { Overhead } from "./views.js";

const FADE_S = 0.8;
const MAX_LABELS = 24;

/** @typedef {(pen: Pen, view: View, frame: Frame, object: GameObject, size: number) => void} Art */

/** A box's faces, from the floor, by corners whose bits are their sides in X, Y and Z. */
const FACES = [[0, 1, 5, 4], [0, 1, 3, 2], [0, 2, 6, 4], [1, 3, 7, 5], [4, 5, 7, 6], [2, 3, 7, 6]];

/** @type {[number, number][]} */
const BURST = Array.from({ length: 16 }, (_, i) => {
    const [angle, reach] = [i * Math.PI / 8, i % 2 ? 0.4 : 1];
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
});

/** @type {[number, number][]} */
const SQUARE = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

/** @param {GameObject} object */
const isBox = ({ size }) => size.some((side) => side > 0);

/** @type {(frame: Frame, object: GameObject) => number} */
const opacityOf = ({ game }, { lifeTicks }) =>
    (lifeTicks < 0 ? 1 : clamp(lifeTicks / game.tickRate / FADE_S, 0.2, 1));

/**
 * @param {View} view
 * @param {GameObject} object
 */
function facesOf(view, { position, size }) {
    const corners = Array.from({ length: 8 }, (_, corner) => view.project(/** @type {Vec3} */ (
        position.map((middle, axis) => middle + size[axis] * ((corner >> axis & 1) - 0.5)))));
    return FACES.map((face) => [...face, face[0]].map((corner) => corners[corner]));
}

/** @type {(zone: GameObject, actor: Actor) => boolean} */
function holds(zone, { position, action }) {
    const offset = minus(position, zone.position);
    return action !== "dead" && (isBox(zone)
        ? offset.every((gap, axis) => Math.abs(gap) <= zone.size[axis] / 2)
        : length(offset) <= zone.radius);
}

/**
 * A zone has the colour of the one side that is in it.
 * @param {Frame} frame
 * @param {GameObject} zone
 */
function zoneState({ scene, look }, zone) {
    const inside = [...scene.actors.values()].filter((actor) => holds(zone, actor));
    const sides = new Set(inside.map(({ team, playerId }) => team ?? playerId)).size;
    const color = sides === 1 ? look.kit(inside[0]).color : look.variable("text");
    return { color, isOccupied: sides > 0, isShared: sides > 1 };
}

/** Its edge is dashed while it is empty. @type {Art} */
function drawZone(pen, view, frame, zone, size) {
    const { color, isOccupied } = zoneState(frame, zone);
    /** @param {number} side */
    const half = (side) => arc(zone.position, [side, 0, 0], [0, 0, side], 180, zone.radius);
    const edge = isBox(zone) ? facesOf(view, zone)[0]
        : [...half(1), ...half(-1)].map((point) => view.project(point));
    pen.path(edge);
    if (edge.every(Boolean)) pen.fill(color, isOccupied ? 0.2 : 0.08);
    pen.stroke({ color, width: 2 * size, alpha: 0.9, dash: isOccupied ? [] : [9, 7] });
}

/** @type {Art} */
function drawBarrier(pen, view, frame, barrier, size) {
    const color = pen.look.variable("barrier");
    const alpha = opacityOf(frame, barrier);
    for (const face of facesOf(view, barrier)) {
        pen.path(face);
        if (face.every(Boolean)) pen.fill(color, (view instanceof Overhead ? 0.3 : 0.05) * alpha);
        pen.stroke({ color, width: 1.5 * size, alpha, bare: true });
    }
}

/** Over video, which has the game's own smoke, it is little more than an outline. @type {Art} */
function drawSmoke(pen, view, frame, cloud) {
    const at = view.project(cloud.position);
    if (!at) return;
    const [color, alpha] = [pen.look.variable("map-smoke"), opacityOf(frame, cloud)];
    const radius = cloud.radius * at.scale;
    const { context } = pen;
    context.beginPath();
    for (let puff = 0, puffs = 11; puff < puffs; puff++) {
        const angle = cloud.id + 2 * Math.PI * puff / puffs;
        context.arc(at.x + 0.74 * radius * Math.cos(angle), at.y + 0.74 * radius * Math.sin(angle),
            0.28 * radius, angle - 1.1, angle + 1.1);
    }
    context.closePath();
    pen.fill(color, (view instanceof Overhead ? 0.4 : 0.1) * alpha)
        .stroke({ color, width: 1.25, alpha: 0.7 * alpha, bare: true });
}

/** @type {Art} */
function drawDecoy(pen, view, frame, decoy, size) {
    const at = view.project(decoy.position);
    if (!at) return;
    const [color, alpha] = [pen.look.variable("flare"), opacityOf(frame, decoy)];
    pen.path([at, view.project(along(decoy.position, decoy.velocity, -0.25))])
        .stroke({ color, width: 2 * size, alpha: 0.5 * alpha, bare: true });
    pen.ring(at, 13 * size).fill(color, 0.25 * alpha);
    pen.figure(at, BURST, 10 * size, frame.scene.tick / 8).stroke({ color, width: 0.5, alpha })
        .fill(color, alpha);
}

/** @type {Art} */
function drawPickup(pen, view, frame, pickup, size) {
    const at = view.project(pickup.position);
    if (!at) return;
    const [color, alpha] = [pen.look.variable("heal"), opacityOf(frame, pickup)];
    pen.figure(at, SQUARE, 8 * size).fill(pen.look.variable("casing"), 0.85 * alpha)
        .stroke({ color, width: 1.5 * size, alpha });
    pen.figure(at, SQUARE, 3.5 * size).fill(color, alpha);
}

/**
 * Draws these kinds, in this order.
 * @param {Record<string, Art>} arts
 * @returns {Layer}
 */
const layerOf = (arts) => (pen, view, frame, size) => {
    for (const [kind, draw] of Object.entries(arts)) {
        for (const object of frame.scene.objects.values()) {
            if (object.kind === kind) draw(pen, view, frame, object, size);
        }
    }
};

export const drawLargeObjects = layerOf({ zone: drawZone, barrier: drawBarrier, smoke: drawSmoke });
export const drawSmallObjects = layerOf({ pickup: drawPickup, decoy: drawDecoy });

/** A dotted line from each diverted missile to the flare that it has gone after. @type {Layer} */
export function drawDiversions(pen, view, { scene }, size) {
    for (const { decoyId = 0, position } of scene.projectiles.values()) {
        const decoy = scene.objects.get(decoyId);
        if (!decoy) continue;
        pen.path([view.project(position), view.project(decoy.position)])
            .stroke({ color: pen.look.variable("flare"), width: 2 * size, dash: [0.1, 6] });
    }
}

/** @type {(frame: Frame, object: GameObject) => {note: string, color: string}} */
function captionOf(frame, object) {
    const { look } = frame;
    if (object.kind === "pickup") return { note: "", color: look.variable("heal") };
    if (object.kind === "barrier") {
        const note = object.health > 0 ? ` · ${Math.ceil(object.health)}` : "";
        return { note, color: look.variable("barrier") };
    }
    const { color, isShared } = zoneState(frame, object);
    return { note: isShared ? " · contested" : "", color };
}

/**
 * The names of the first objects of these kinds.
 * @param {string[]} kinds
 * @returns {Layer}
 */
const labelsOf = (...kinds) => (pen, view, frame, size) => {
    const objects = [...frame.scene.objects.values()].filter(({ kind }) => kinds.includes(kind));
    for (const object of objects.slice(0, MAX_LABELS)) {
        const at = view.project(object.position);
        if (!at || at.x < 0 || at.x > pen.width) continue;
        const { note, color } = captionOf(frame, object);
        // From above, it goes past the edge, where it covers nobody who stands there.
        const [, high, deep] = isBox(object) ? object.size : [0, 0, 2 * object.radius];
        const edge = view instanceof Overhead
            ? (deep * view.cos + high * view.sin) / 2 * at.scale / pen.unit : 0;
        const drop = Math.max(edge, 9 * size) + 11;
        pen.label(nameText(spaced(object.object)) + note, at, [drop, -drop], { color });
    }
};

export const labelZones = labelsOf("zone");
export const labelObjects = labelsOf("barrier", "pickup");
