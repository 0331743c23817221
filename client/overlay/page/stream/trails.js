// Where each projectile has been. Ages are counted in ticks, so a paused replay holds still.
/** @import {GameEvent, Projectile, State, Vec3} from "../types.js" */
import { mix } from "../draw/vector.js";

export const TRAIL_S = 0.7;

/**
 * @typedef {object} Trail
 * @property {{tick: number, position: Vec3}[]} points
 * @property {Projectile} [projectile] As last seen; missing if it ended between two states.
 * @property {number} actorId
 * @property {number} [homingTick] When it is due to start steering.
 * @property {Vec3} [homingPoint] Where it did, while the trail reaches back there.
 * @property {{tick: number, cause: string}} [end]
 */

/**
 * @param {Trail} trail
 * @param {number} tick
 * @param {Vec3} position
 */
function extend(trail, tick, position) {
    const last = trail.points.at(-1);
    if (last && last.tick >= tick) return;
    const due = trail.homingTick ?? Infinity;
    if (last && last.tick <= due && due < tick) {
        trail.homingPoint = mix(last.position, position, (due - last.tick) / (tick - last.tick));
    }
    trail.points.push({ tick, position });
}

export class Trails {
    /** @type {Map<number, Trail>} */
    byId = new Map();

    /**
     * A projectile flies in its launch tick, so it is at the muzzle a tick before.
     * @param {GameEvent} event
     * @param {Vec3} muzzle
     * @param {number} straightTicks Before it steers.
     */
    launch({ projectileId, actorId, tick }, muzzle, straightTicks) {
        this.byId.set(projectileId, {
            actorId,
            points: [{ tick: tick - 1, position: muzzle }],
            homingTick: tick - 1 + straightTicks,
        });
    }

    /** @param {GameEvent} event */
    end({ projectileId, tick, position, cause }) {
        const trail = this.byId.get(projectileId);
        if (!trail) return;
        extend(trail, tick, position);
        trail.end = { tick, cause };
    }

    /**
     * @param {State} state
     * @param {number} tickRate
     */
    follow({ tick, projectiles }, tickRate) {
        for (const projectile of projectiles) {
            const trail = this.byId.get(projectile.id) ?? { points: [], actorId: 0 };
            this.byId.set(projectile.id, trail);
            Object.assign(trail, { projectile, actorId: projectile.actorId });
            extend(trail, tick, projectile.position);
        }
        for (const [id, trail] of this.byId) {
            trail.points = trail.points.filter((point) => point.tick >= tick - TRAIL_S * tickRate);
            if (trail.points.length === 0) this.byId.delete(id);
            else if (trail.points[0].tick > (trail.homingTick ?? 0)) delete trail.homingPoint;
        }
    }
}
