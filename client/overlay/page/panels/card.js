// The followed player's card.
/** @import {Frame} from "../overlay.js" */
/** @import {Actor} from "../types.js" */
import { badge, dressed, el, meter, nameTag, part } from "./dom.js";
import { toneOf } from "../draw/effects.js";
import { lockKind } from "../draw/symbols.js";
import { DEGREE, length, minus } from "../draw/vector.js";
import { threatsTo } from "../stream/threats.js";
import { nameText, say, secondsText, spaced } from "./words.js";

const MAX_NAMED_EFFECTS = 3;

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
 * The arrow points to the soonest missile, with the player's own heading up.
 * @param {Frame} frame
 * @param {Actor} actor
 */
function warning({ game, scene }, actor) {
    const threats = threatsTo(game, scene, actor);
    if (threats.length) {
        const arrow = el("i.bearing");
        arrow.style.rotate = `${Math.round(threats[0].bearing / DEGREE)}deg`;
        return el("span.warning", arrow,
            `${threats.length} incoming ${secondsText(threats[0].impactS)}`);
    }
    const lockers = [...scene.actors.values()].filter((other) =>
        (other.lockTargetId === actor.id && other.lockMode === "hard") ||
        other.marks.some(({ targetId }) => targetId === actor.id)).length;
    return lockers > 0 && el("span.watched", `locked by ${lockers}`);
}

/**
 * The complete marks, of as many as the weapon in hand can hold.
 * @param {Frame} frame
 * @param {Actor} actor
 */
function markCount({ game }, { weapon, marks }) {
    const most = game.weapon(weapon)?.maxMarks ?? 0;
    const complete = marks.filter(({ phase }) => phase === "locked").length;
    return most > 0 && el(`span.marks.${complete ? "ready" : ""}`, el("i"), `${complete}/${most}`);
}

/**
 * A shield lies over the health that it guards.
 * @param {Actor | undefined} actor
 */
function healthLine(actor) {
    const { health = 0, fullHealth = 1, shield = 0 } = actor ?? {};
    const bar = meter(health / fullHealth);
    if (shield > 0) bar.append(part("i.shield", shield / fullHealth));
    return el("div.health", bar, shield > 0 && el("span.shield", `+${Math.ceil(shield)}`),
        el("b", `${Math.ceil(Math.max(0, health))}`));
}

/**
 * @param {Frame} frame
 * @param {Actor | undefined} actor
 */
function effectsLine({ game }, actor) {
    const names = actor?.effects ?? [];
    const chips = names.slice(0, MAX_NAMED_EFFECTS).map((name) => {
        const chip = el("bdi", nameText(spaced(name)));
        chip.style.color = `var(--${toneOf(game.effect(name))})`;
        return chip;
    });
    const more = names.length - chips.length;
    return el("div.effects", ...chips, more > 0 && el("span", `+${more}`));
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
    return [
        el("div.head", badge(kit),
            el("div.title", kit.name && el("small", el("bdi", kit.name)),
                el("bdi", nameText(player.name))),
            el("div.tally", el("b", String(player.kills)), el("small", "kills")),
            el("div.tally", el("b", String(player.deaths)), el("small", "deaths"))),
        healthLine(actor),
        // The row is there in any arena that has effects, so that nothing jumps when one begins.
        ...(game.arena?.effects.length ? [effectsLine(frame, actor)] : []),
        el("div.gear", el("bdi", actor?.weapon ? spaced(actor.weapon) : ""),
            actor && markCount(frame, actor), actor && warning(frame, actor)),
        lockLine(frame, actor),
    ].map((row) => dressed(kit, row));
}
