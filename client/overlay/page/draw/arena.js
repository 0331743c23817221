// The arena view: the map, and on it the players, their locks and their missiles.
/** @import {Frame} from "../overlay.js" */
/** @import {Actor, GameMap} from "../types.js" */
/** @import {Overhead} from "./views.js" */
import { byId } from "../panels/dom.js";
import { nameText } from "../panels/words.js";
import { Cutaway, HEADROOM_M } from "./cutaway.js";
import { drawTrainingLabels } from "./guides.js";
import { AREAS, DETAILS, LABELS, THINGS } from "./layers.js";
import { Pen } from "./pen.js";
import { bearing, DART, drawBrackets, lockInk, lockKind } from "./symbols.js";
import { drawTerrain } from "./terrain.js";
import { along, clamp } from "./vector.js";
import { bodyRadius } from "./views.js";

const FULL_TILT_DEG = 42;
const MAX_NAMED_ACTORS = 40;
// Pixels of the design across a view in which symbols have their full size, and all have names.
const FULL_SIZE = 760;
const NAMING_SIZE = 440;
const MAP_VARIABLES = ["floor", "wall", "cover", "smoke", "hazard"];

/** @type {([number, number] | undefined)[]} */
const CROSS = [[-1, -1], [1, 1], undefined, [1, -1], [-1, 1]];

/**
 * @param {Pen} pen
 * @param {Overhead} view
 * @param {Frame} frame
 * @param {number} size
 */
function drawLocks(pen, view, { scene, actor }, size) {
    const owners = [...scene.actors.values()]
        .sort((a, b) => Number(a === actor) - Number(b === actor));
    for (const owner of owners) {
        const target = scene.actors.get(owner.lockTargetId);
        if (!target) continue;
        const [from, to] = [view.project(owner.position), view.project(target.position)];
        const angle = bearing(from, to);
        const span = Math.hypot(to.x - from.x, to.y - from.y);
        const gap = Math.min(22 * size * pen.unit, span / 2);
        // Each keeps to its own right, so that two who lock each other show two lines.
        const side = 2.5 * size * pen.unit;
        /** @param {number} distance */
        const at = (distance) => ({
            x: from.x + distance * Math.cos(angle) - side * Math.sin(angle),
            y: from.y + distance * Math.sin(angle) + side * Math.cos(angle),
        });
        const isFollowed = owner === actor;
        const thinnest = lockKind(owner) === "soft" ? 2.8 : 1.6; // finer dots are lost on air
        const ink = {
            ...lockInk(pen, owner),
            width: (isFollowed ? 3.5 : thinnest) * Math.max(size, 0.75),
            alpha: isFollowed ? 1 : 0.7,
            bare: !isFollowed,
        };
        const end = at(span - gap);
        pen.path([at(gap * 0.7), end]).stroke(ink);
        if (lockKind(owner) === "hard") {
            pen.figure(end, DART, (isFollowed ? 9 : 6) * size, angle).fill(ink.color, ink.alpha);
        }
        const half = (isFollowed ? 21 : 18) * size * pen.unit;
        drawBrackets(pen, to, { x: half, y: half }, owner,
            isFollowed ? { color: pen.look.variable("accent"), width: 3 * size } : ink);
    }
}

/**
 * Its team's shape, inside a ring of health, with a tick where it aims. On another floor than the
 * one that is shown, it is faint, with a chevron that points up or down.
 * @param {Pen} pen
 * @param {Overhead} view
 * @param {Actor} actor
 * @param {Cutaway} cutaway
 * @param {number} size
 */
function drawActor(pen, view, actor, cutaway, size) {
    const { color, shape } = pen.look.kit(actor);
    const at = view.project(actor.position);
    if (actor.action === "dead") {
        pen.figure(at, CROSS, 6 * size, 0, false).stroke({ color, width: 2.5 * size, alpha: 0.7 });
        return;
    }
    const storey = cutaway.storeyOf(actor.position);
    const alpha = actor.flags.includes("stealthed") ? 0.35 : storey ? 0.55 : 1;
    const [x, y, z] = actor.position;
    const ground = Math.max(cutaway.floorUnder(actor.position), cutaway.ground);
    if (y - actor.height > ground) {
        pen.path([at, view.project([x, ground, z])]).stroke({ color, width: 1, alpha: 0.5 });
    }
    const radius = bodyRadius(pen, view, actor, at, size);
    const angle = bearing(at, view.project(along(actor.position, actor.aim, 1)));
    const light = pen.look.variable("text");
    pen.figure(at, [[1.5, 0], [0.9, 0.42], [0.9, -0.42]], radius, angle).fill(light, alpha);
    pen.ring(at, radius).fill(pen.look.variable("casing"), 0.9 * alpha);
    pen.ring(at, radius - size, clamp(actor.health / actor.fullHealth, 0, 1))
        .stroke({ color: light, width: 2 * size, alpha: 0.9 * alpha, bare: true });
    pen.figure(at, shape, 0.56 * radius).fill(color, alpha);
    if (!storey) return;
    pen.figure(at, [[1.25, -0.6], [1.8, 0], [1.25, 0.6]], radius, -storey * Math.PI / 2, false)
        .stroke({ color: light });
}

export class ArenaView {
    #panel = byId("arena", HTMLElement);
    #terrainCanvas = byId("terrain", HTMLCanvasElement);
    #actionCanvas = byId("action", HTMLCanvasElement);
    /** @type {{map: GameMap, cutaway: Cutaway, storey: number} | undefined} */
    #level;
    /** @type {{style: string, view: Overhead} | undefined} */
    #drawn;

    /**
     * The map is drawn again only when it, the panel's size, its colours or the storey change.
     * @param {Frame} frame
     * @param {GameMap} map
     */
    #terrain({ look, options, actor }, map) {
        if (this.#level?.map !== map) {
            this.#level = { map, cutaway: new Cutaway(map), storey: -Infinity };
            this.#drawn = undefined;
        }
        const { cutaway } = this.#level;
        const isElsewhere = actor && cutaway.storeyOf(actor.position) !== 0;
        const floor = isElsewhere ? cutaway.floorUnder(actor.position) : -Infinity;
        if (floor > -Infinity && Math.abs(floor - this.#level.storey) > HEADROOM_M / 2) {
            this.#level.storey = floor;
        }
        const { storey } = this.#level;
        const { clientWidth, clientHeight } = this.#terrainCanvas;
        const style = [clientWidth, clientHeight, devicePixelRatio, options.layout, storey,
            ...MAP_VARIABLES.map((name) => look.variable(`map-${name}`))].join();
        if (this.#drawn?.style !== style) {
            const pen = new Pen(this.#terrainCanvas, look);
            const tiltDeg = options.layout === "full" ? FULL_TILT_DEG : 0;
            this.#drawn = { style, view: drawTerrain(pen, map, cutaway, { tiltDeg, storey }) };
        }
        return { cutaway, view: this.#drawn.view };
    }

    /** @param {Frame} frame */
    draw(frame) {
        const { game, scene, look, actor } = frame;
        this.#panel.classList.toggle("empty", !game.map);
        if (!game.map || this.#terrainCanvas.clientHeight === 0) return;
        const { view, cutaway } = this.#terrain(frame, game.map);
        const pen = new Pen(this.#actionCanvas, look);
        const across = Math.min(pen.width, pen.height) / pen.unit;
        const isCrowded = scene.actors.size > MAX_NAMED_ACTORS;
        const size = clamp(across / FULL_SIZE, 0.62, 1) * (isCrowded ? 0.65 : 1);

        for (const layer of AREAS) layer(pen, view, frame, size);
        drawLocks(pen, view, frame, size);
        for (const layer of THINGS) layer(pen, view, frame, size);
        for (const other of scene.actors.values()) drawActor(pen, view, other, cutaway, size);
        if (actor) {
            const color = look.variable("accent");
            pen.ring(view.project(actor.position), 17 * size).stroke({ color, width: 2.5 * size });
        }

        // The labels that matter most go first, since a later one gives way.
        const isRoomy = across >= NAMING_SIZE;
        const named = new Set([actor, scene.actors.get(actor?.lockTargetId ?? 0),
            ...(isRoomy && !isCrowded ? scene.actors.values() : [])]);
        for (const other of named) {
            if (!other || other.action === "dead") continue;
            const drop = 22 * size + 10;
            pen.label(nameText(other.name), view.project(other.position), [-drop, drop],
                other === actor ? { color: look.variable("accent"), size: 15 } : {});
        }
        const labels = isRoomy && !isCrowded ? [...LABELS, ...DETAILS] : LABELS;
        for (const layer of labels) layer(pen, view, frame, size);
        if (isRoomy) drawTrainingLabels(pen, view, frame);
    }
}
