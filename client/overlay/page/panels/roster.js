// The players. On air it holds as many as fit; on the watch page it scrolls, and each is a button.
/** @import {Frame} from "../overlay.js" */
/** @import {Actor, Player} from "../types.js" */
import { roomFor } from "../layout.js";
import { byStanding, squads } from "../stream/standings.js";
import { byId, dressed, el, meter, nameTag } from "./dom.js";
import { count } from "./words.js";

const MAX_PLAYERS = 16;
const ROW_REM = 1.625; // as in the style sheet

/** @typedef {ReturnType<typeof squads>[number]} Squad */

/**
 * The best teams that fit, which take turns at the places for their best players.
 * @param {Squad[]} all
 * @param {number} rows
 */
function shortlist(all, rows) {
    const players = all.reduce((sum, { members }) => sum + members.length, 0);
    if (players <= MAX_PLAYERS && players + all.length <= rows) return all;
    const room = Math.max(2, rows - 1); // the last row says what is left out
    const best = [...all].sort(byStanding).slice(0, Math.min(room, MAX_PLAYERS) / 2);
    const chosen = new Set(best
        .flatMap(({ members }) => members.map((player, place) => ({ player, place })))
        .sort((a, b) => a.place - b.place).slice(0, Math.min(MAX_PLAYERS, room - best.length))
        .map(({ player }) => player));
    return all.filter((squad) => best.includes(squad))
        .map((squad) => ({ ...squad, members: squad.members.filter((one) => chosen.has(one)) }));
}

/**
 * @param {Squad[]} all
 * @param {Squad[]} shown
 */
function leftOut(all, shown) {
    const [players, listed] = [all, shown].map((some) => some.flatMap((one) => one.members).length);
    const teams = all.length - shown.length;
    return players > listed && el("div.row.more", `Not shown: ${count(players - listed, "player")}`,
        teams > 0 && `, ${count(teams, "team")}`);
}

/**
 * @param {Player} player
 * @param {Actor | undefined} actor
 */
function condition(player, actor) {
    if (!player.present) return "offline";
    return actor && actor.action !== "dead" ? "" : "down";
}

/**
 * @param {Frame} frame
 * @param {Player} player
 * @param {Actor | undefined} actor
 * @param {number[]} figures
 */
function playerRow({ look, options, player: followed }, player, actor, [first, ...others]) {
    const state = condition(player, actor);
    const tag = options.isInteractive ? "button" : "div";
    const row = el(`${tag}.row.${state}.${player === followed ? "followed" : ""}`,
        nameTag(look, player),
        actor && !state ? meter(actor.health / actor.fullHealth) : el("span.state", state),
        el("b", String(first)), ...others.map((figure) => el("span", String(figure))));
    row.dataset.key = row.dataset.player = String(player.playerId);
    if (options.isInteractive) row.ariaPressed = String(player === followed);
    return dressed(look.kit(player), row);
}

/** @param {Frame} frame */
export function rosterPanel(frame) {
    const { game: { match, state, hasRounds }, look, options } = frame;
    if (!match || !state) return [];
    const actors = new Map(state.actors.map((actor) => [actor.playerId, actor]));
    /** @type {[string, "roundsWon" | "score" | "kills" | "deaths"][]} */
    const columns = hasRounds && match.teams.length === 0
        ? [["Rds", "roundsWon"], ["Pts", "score"], ["D", "deaths"]]
        : [["Pts", "score"], ["K", "kills"], ["D", "deaths"]];
    const all = squads(match);
    const shown = options.isInteractive
        ? all : shortlist(all, Math.floor(roomFor(byId("roster", HTMLElement)) / ROW_REM));
    return [
        ...shown.flatMap(({ name, members }) => [
            el("div.row.heading", el("h2", el("bdi", look.kit({ team: name }).name || "Players")),
                ...columns.map(([heading]) => el("span", heading))),
            ...members.map((player) => playerRow(frame, player, actors.get(player.playerId),
                columns.map(([, key]) => player[key]))),
        ]),
        leftOut(all, shown),
    ];
}
