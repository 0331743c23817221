// The followed player's card.
/** @import {Frame} from "../overlay.js" */
/** @import {Actor} from "../types.js" */
import { badge, dressed, el, meter, nameTag } from "./dom.js";
import { lockKind } from "../draw/symbols.js";
import { length, minus } from "../draw/vector.js";
import { nameText, say, spaced } from "./words.js";

/**
 * @param {Frame} frame
 * @param {Actor | undefined} actor
 */
function lockLine({ scene, look, player }, actor) {
    if (!player?.present) return el("div.lock.none", el("b", "Disconnected"));
    if (!actor || actor.action === "dead") return el("div.lock.none", el("b", "Down"));
    const target = scene.actors.get(actor.lockTargetId);
    if (!target) {
        const reason = actor.lockBreakReason;
        return el("div.lock.none", el("b", "No lock"),
            reason !== "none" && el("span.why", say("lockBreakReason", reason)));
    }
    const kind = lockKind(actor);
    const title = kind === "acquiring"
        ? `Locking ${Math.round(100 * actor.lockProgress)}%` : `${kind} lock`;
    return el(`div.lock.${kind}`, el("b", title), nameTag(look, target),
        el("span.range", `${length(minus(target.position, actor.position)).toFixed(0)} m`));
}

/**
 * @param {Frame} frame
 * @param {Actor} actor
 */
function warning({ scene }, actor) {
    const missiles = [...scene.projectiles.values()]
        .filter(({ targetId, phase }) => targetId === actor.id && phase !== "lost").length;
    if (missiles) return el("span.warning", `▲ ${missiles} incoming`);
    const lockers = [...scene.actors.values()]
        .filter((other) => other.lockTargetId === actor.id && other.lockMode === "hard").length;
    return lockers > 0 && el("span.watched", `locked by ${lockers}`);
}

/** @param {Frame} frame */
export function cardPanel(frame) {
    const { player, actor, look, options, game } = frame;
    if (!player) {
        return [!!options.player && !!game.match &&
            el("div.absent", /^\d+$/.test(options.player) ? "Waiting for player" : "Waiting for",
                " ", el("bdi", nameText(options.player)))];
    }
    const kit = look.kit(player);
    const health = Math.max(0, actor?.health ?? 0);
    return [
        el("div.head", badge(kit),
            el("div.title", kit.name && el("small", el("bdi", kit.name)),
                el("bdi", nameText(player.name))),
            el("div.tally", el("b", String(player.kills)), el("small", "kills")),
            el("div.tally", el("b", String(player.deaths)), el("small", "deaths"))),
        el("div.health", meter(health / (actor?.fullHealth ?? 1)), el("b", `${Math.ceil(health)}`)),
        el("div.gear", el("bdi", actor?.weapon ? spaced(actor.weapon) : ""),
            actor && warning(frame, actor)),
        lockLine(frame, actor),
    ].map((row) => dressed(kit, row));
}
