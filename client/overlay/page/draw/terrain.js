// The map, as its cutaway leaves it: a court seen at a slant, or a floor plan.
/** @import {GameMap, Vec3} from "../types.js" */
/** @import {Cutaway, Shape} from "./cutaway.js" */
/** @import {Pen} from "./pen.js" */
import { footprint, HEADROOM_M, isSolid, isSteep } from "./cutaway.js";
import { cross, dot, minus, unit } from "./vector.js";
import { Overhead } from "./views.js";

const OVERHEAD_ALPHA = 0.45;
const PLAN_BORDER = 0.03;

/**
 * Smoke has a dotted edge, a hazard a dashed one, and cover a bright one.
 * @type {Record<string, {alpha: number, edge: number, dash?: number[]}>}
 */
const FINISHES = {
    wall: { alpha: 1, edge: 0.14 },
    cover: { alpha: 1, edge: 0.55 },
    smoke: { alpha: 0.2, edge: 0.6, dash: [0.1, 5] },
    hazard: { alpha: 0.25, edge: 0.9, dash: [7, 6] },
};

/** @typedef {{corners: Vec3[], light: number}} Face With how much light it gets, from -1 to 1. */

/** @type {(min: Vec3, max: Vec3, y: number) => Vec3[]} */
const rectangle = ([x0, , z0], [x1, , z1], y) =>
    [[x0, y, z0], [x1, y, z0], [x1, y, z1], [x0, y, z1]];

/**
 * The faces that can be seen at a slant.
 * @param {Shape} shape
 * @param {number} ground
 * @returns {Face[]}
 */
function faces({ min, max, triangle }, ground) {
    const [[x0, y0], [x1, y1, z1]] = [min, max];
    const raised = Math.min(0.22, Math.max(0, y1 - ground) * 0.045);
    if (triangle) {
        const [a, b, c] = triangle;
        const normal = unit(cross(minus(b, a), minus(c, a)), [0, 1, 0]);
        const light = Math.abs(dot(normal, [-0.2, 0.95, 0.2])) * (0.45 + raised) - 0.45;
        return [{ corners: triangle, light }];
    }
    return [
        { corners: [[x0, y0, z1], [x1, y0, z1], [x1, y1, z1], [x0, y1, z1]], light: -0.4 },
        { corners: rectangle(min, max, y1), light: raised },
    ];
}

/**
 * @param {Pen} pen
 * @param {Overhead} view
 * @param {Shape} shape
 * @param {Face} face
 * @param {{isGround?: boolean, opacity?: number}} [how]
 */
function drawFace(pen, view, shape, { corners, light }, { isGround, opacity = 1 } = {}) {
    const kind = shape.kind in FINISHES ? shape.kind : "wall";
    const { alpha, edge, dash } = FINISHES[kind];
    const color = pen.look.variable(isGround ? "map-floor" : `map-${kind}`);
    pen.path(corners.map((corner) => view.project(corner)), true);
    if (dash) {
        pen.fill(color, alpha).stroke({ color, width: 1.5, alpha: edge, dash, bare: true });
        return;
    }
    const shaded = pen.look.shaded(color, light);
    pen.fill(shaded, opacity);
    // A triangle's own colour closes the seam between it and the next.
    const ink = shape.triangle ? { color: shaded, alpha: isGround || opacity < 1 ? 0 : 1 }
        : { color: pen.look.variable("text"), alpha: edge };
    pen.stroke({ ...ink, width: 1, bare: true });
}

/**
 * Lines a round number of metres apart, on a floor.
 * @param {Pen} pen
 * @param {Overhead} view
 * @param {Shape} floor
 */
function drawGrid(pen, view, { min: [x0, , z0], max: [x1, y, z1] }) {
    const step = 5 * 2 ** Math.max(0, Math.ceil(Math.log2(8 * pen.unit / view.scale)));
    const ink = { color: pen.look.variable("text"), width: 1, alpha: 0.07, bare: true };
    for (let x = Math.ceil(x0 / step) * step; x < x1; x += step) {
        pen.path([view.project([x, y, z0]), view.project([x, y, z1])]).stroke(ink);
    }
    for (let z = Math.ceil(z0 / step) * step; z < z1; z += step) {
        pen.path([view.project([x0, y, z]), view.project([x1, y, z])]).stroke(ink);
    }
}

/**
 * A plate behind a mesh, whose seams and gaps would otherwise show the video.
 * @param {Pen} pen
 * @param {Overhead} view
 * @param {Vec3[]} corners
 */
function drawPlate(pen, view, corners) {
    pen.path(corners.map((one) => view.project(one)), true).fill(pen.look.variable("map-floor"));
}

/**
 * What hangs over the ground, such as a bridge or a hut's roof, can be seen through.
 * @param {Pen} pen
 * @param {GameMap} map
 * @param {Cutaway} cutaway
 * @param {number} tiltDeg
 */
function drawCourt(pen, map, cutaway, tiltDeg) {
    const { ground } = cutaway;
    const { shown, overhead } = cutaway.cut(-Infinity);
    const [shapes, hanging] = [[...shown, ...overhead], new Set(overhead)];
    const top = shapes.reduce((most, { max }) => Math.max(most, max[1]), ground + 3 * HEADROOM_M);
    const view = new Overhead({ min: map.min, max: [map.max[0], top, map.max[2]] }, tiltDeg,
        pen.width, pen.height);
    /** @type {(shape: Shape) => boolean} */
    const isGround = ({ kind, min, max }) =>
        kind === "wall" && max[1] <= ground && (max[1] === ground || min[1] < ground);
    /** @type {(shape: Shape) => boolean} */
    const isBase = (one) => !one.triangle && isGround(one) && footprint(one) > footprint(map) / 4;
    /** @type {(shape: Shape) => number} */
    const nearness = ({ min, max }) => (max[1] <= ground ? max[1] - 1e6
        : min[2] * view.sin + min[1] * view.cos + (max[1] + max[2] * view.sin) / 1000);

    const hasBase = shapes.some(isBase);
    if (!hasBase) drawPlate(pen, view, rectangle(map.min, map.max, map.min[1]));
    for (const shape of shapes.sort((a, b) => nearness(a) - nearness(b))) {
        const how = { isGround: hasBase && isGround(shape),
            opacity: hanging.has(shape) ? OVERHEAD_ALPHA : 1 };
        for (const face of faces(shape, ground)) drawFace(pen, view, shape, face, how);
        if (isBase(shape)) drawGrid(pen, view, shape);
    }
    return view;
}

/**
 * The higher a floor, the lighter it is. Walls are lines, or the tops of their boxes.
 * @param {Pen} pen
 * @param {GameMap} map
 * @param {Cutaway} cutaway
 * @param {number} storey
 */
function drawPlan(pen, map, cutaway, storey) {
    const border = PLAN_BORDER * Math.max(map.max[0] - map.min[0], map.max[2] - map.min[2]);
    const [min, max] = [minus(map.min, [border, 0, border]), minus(map.max, [-border, 0, -border])];
    const view = new Overhead({ min, max }, 0, pen.width, pen.height);
    drawPlate(pen, view, rectangle(min, max, 0));
    /** @type {(shape: Shape) => number} */
    const level = (shape) => (isSteep(shape) ? shape.min[1] + HEADROOM_M / 2
        : shape.triangle ? shape.samples[0][1] : shape.max[1]);
    const color = pen.look.shaded(pen.look.variable("map-wall"), 0.5);
    const wallInk = { color, width: 1.25, bare: true };
    for (const shape of cutaway.cut(storey).shown.sort((a, b) => level(a) - level(b))) {
        const corners = shape.triangle ?? rectangle(shape.min, shape.max, 0);
        const height = shape.max[1] - shape.min[1];
        if (!isSteep(shape) || !isSolid(shape)) {
            const isWall =
                !shape.triangle && height > HEADROOM_M && footprint(shape) < height * height * 2;
            const rise = (level(shape) - map.min[1]) / (map.max[1] - map.min[1] || 1);
            drawFace(pen, view, shape, { corners, light: isWall ? 0.5 : 0.45 * rise - 0.15 });
        } else if (height > HEADROOM_M / 2) {
            pen.path(corners.map((corner) => view.project(corner)), true).stroke(wallInk);
        }
    }
    return view;
}

/**
 * Returns the view that it was drawn through.
 * @param {Pen} pen
 * @param {GameMap} map
 * @param {Cutaway} cutaway
 * @param {{tiltDeg: number, storey: number}} how
 */
export function drawTerrain(pen, map, cutaway, { tiltDeg, storey }) {
    return cutaway.isIndoor
        ? drawPlan(pen, map, cutaway, storey) : drawCourt(pen, map, cutaway, tiltDeg);
}
