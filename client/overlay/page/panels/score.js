// The score, the clock and the result, and the roster of players.
/** @import {Frame} from "../overlay.js" */
/** @import {Kit} from "../draw/look.js" */
/** @import {Actor, Match, Player} from "../types.js" */
import { badge, dressed, el, meter, nameTag } from "./dom.js";
import { clockText, nameText, say } from "./words.js";

const MAX_SIDES = 4;
const LONG_NAME = 11;
const MAX_ROSTER_ROWS = 16;

/** The players in their seats, best first. @param {Match} match */
function standings(match) {
    return match.players.filter((player) => player.present && !player.npc)
        .sort((a, b) => b.score - a.score || a.playerId - b.playerId);
}

/**
 * @param {Kit} kit
 * @param {string} name
 * @param {{score: number, roundsWon?: number}} tally
 */
function side(kit, name, { score, roundsWon }) {
    const rounds = !!roundsWon && el("small", `${roundsWon} round${roundsWon > 1 ? "s" : ""}`);
    const title = el(`div.title.${name.length > LONG_NAME ? "long" : ""}`, el("bdi", name), rounds);
    return dressed(kit, el("div.side", badge(kit), title, el("b", String(score))));
}

/**
 * The teams or, without any, the two leaders.
 * @param {Frame} frame
 * @param {Match} match
 */
function sides({ look }, match) {
    if (match.teams.length === 0) {
        return standings(match).slice(0, 2)
            .map((player) => side(look.kit(player), nameText(player.name), player));
    }
    const best = [...match.teams].sort((a, b) => b.score - a.score).slice(0, MAX_SIDES);
    return match.teams.filter((team) => best.includes(team)).map((team) => {
        const kit = look.kit({ team: team.name });
        return side(kit, kit.name.toUpperCase(), team);
    });
}

/**
 * @param {Frame} frame
 * @param {Match} match
 */
function result({ look }, { phase, round, end, winnerTeam, winnerPlayerId, players }) {
    if (phase !== "ended" && phase !== "roundOver") return undefined;
    const player = players.find(({ playerId }) => playerId === winnerPlayerId);
    const winner =
        winnerTeam ? look.kit({ team: winnerTeam }).name : player && nameText(player.name);
    const [verb, otherwise] =
        phase === "ended" ? [" wins", "No winner"] : [` takes round ${round}`, "Round over"];
    return el("div.result", winner ? el("b", el("bdi", winner), verb) : el("b", otherwise),
        end !== "none" && say("end", end));
}

/** @param {Frame} frame */
export function scorePanel(frame) {
    const { game: { match, state }, playback } = frame;
    if (!match) return [];
    const timeLeft = state?.timeLeft ?? null;
    const isOn = match.phase === "playing";
    const phase = isOn && playback ? "replay" : say("phase", match.phase);
    const round = match.round > 0 && `round ${match.round}`;
    const clock = timeLeft === null
        ? el("div.clock", el("b.word", phase), el("small", round))
        : el("div.clock", el("b", clockText(Math.ceil(timeLeft))),
            el("small", isOn && !playback ? round : phase));
    const all = sides(frame, match);
    const half = Math.ceil(all.length / 2);
    return [
        el("div.bug", el("div.half.first", ...all.slice(0, half)), clock,
            el("div.half.second", ...all.slice(half))),
        result(frame, match),
    ];
}

/**
 * @param {Frame} frame
 * @param {Player} player
 * @param {Actor | undefined} actor
 */
function rosterRow({ look, player: followed }, player, actor) {
    const isDown = !actor || actor.action === "dead";
    const row = el(`div.row.${isDown ? "down" : ""}.${player === followed ? "followed" : ""}`,
        nameTag(look, player),
        isDown ? el("small", "down") : meter(actor.health / actor.fullHealth),
        el("b", String(player.kills)), el("span", String(player.deaths)));
    row.dataset.player = player.name ?? "";
    return dressed(look.kit(player), row);
}

/** @param {Frame} frame */
export function rosterPanel(frame) {
    const { game: { match, state }, look } = frame;
    if (!match || !state) return [];
    const actors = new Map(state.actors.map((actor) => [actor.playerId, actor]));
    const players = standings(match);
    const teams = match.teams.length ? match.teams.map(({ name }) => name) : [null];
    const room = Math.ceil(MAX_ROSTER_ROWS / teams.length);
    return teams.flatMap((team) => {
        const members = players.filter((player) => team === null || player.team === team);
        if (members.length === 0) return [];
        const more = members.length > room && `top ${room} of ${members.length}`;
        return [
            el("div.row.heading", el("h2", el("bdi", look.kit({ team }).name || "Players")),
                el("small", more), el("span", "K"), el("span", "D")),
            ...members.slice(0, room).map((one) => rosterRow(frame, one, actors.get(one.playerId))),
        ];
    });
}
