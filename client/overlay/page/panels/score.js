// The score, the clock, and the result or else the objectives.
/** @import {Frame} from "../overlay.js" */
/** @import {Kit} from "../draw/look.js" */
/** @import {Match} from "../types.js" */
import { byStanding, standings } from "../stream/standings.js";
import { badge, dressed, el } from "./dom.js";
import { objectives } from "./objectives.js";
import { clockText, count, nameText, say } from "./words.js";

const MAX_SIDES = 4;
const LONG_NAME = 11;
const DRAWN_BY = ["scoreLimit", "timeLimit", "elimination", "script"];

/** @typedef {{kit: Kit, name: string, score: number, roundsWon: number, won: boolean}} Side */

/**
 * The teams or, without any, the players.
 * @param {Frame} frame
 * @param {Match} match
 * @returns {Side[]}
 */
function sidesOf({ look }, match) {
    if (match.teams.length === 0) {
        return standings(match).map((player) => ({ ...player, kit: look.kit(player),
            name: nameText(player.name), won: player.playerId === match.winnerPlayerId }));
    }
    return match.teams.map((team) => {
        const kit = look.kit({ team: team.name });
        return { ...team, kit, name: kit.name.toUpperCase(), won: team.name === match.winnerTeam };
    });
}

/**
 * The best four teams, or the two best players and any who have as many rounds as the first.
 * @param {Side[]} sides
 * @param {Match} match
 */
function leadersOf(sides, { teams, phase }) {
    const isFinal = phase === "ended";
    const ranked = [...sides].sort((a, b) =>
        (isFinal ? Number(b.won) - Number(a.won) : 0) || byStanding(a, b));
    /** @param {Side} side */
    const isLevel = (side) => (side.roundsWon > 0 && side.roundsWon === ranked[0].roundsWon) ||
        (isFinal && byStanding(side, ranked[0]) === 0);
    const leaders = ranked.filter((side, place) => teams.length > 0 || place < 2 || isLevel(side));
    const best = leaders.slice(0, MAX_SIDES);
    return { shown: sides.filter((one) => best.includes(one)), more: leaders.length - best.length };
}

/**
 * @param {Side} side
 * @param {boolean} hasRounds
 */
function sideBox({ kit, name, score, roundsWon }, hasRounds) {
    const title = el(`div.title.${name.length > LONG_NAME ? "long" : ""}`, el("bdi", name),
        hasRounds && el("small", count(roundsWon, "round")));
    return dressed(kit, el("div.side", badge(kit), title, el("b", String(score))));
}

/**
 * It has no verb, since a team's name may be singular or plural.
 * @param {Match} match
 * @param {Side | undefined} winner
 */
function result({ phase, round, end }, winner) {
    if (phase !== "ended" && phase !== "roundOver") return undefined;
    const isDraw = DRAWN_BY.includes(end);
    const title = phase === "ended"
        ? (winner ? "Winner" : isDraw ? "Draw" : "No winner")
        : `Round ${round}${winner ? " goes to" : isDraw ? " is drawn" : " is over"}`;
    return el("div.result", el("b", title), winner && el("bdi", winner.name),
        end !== "none" && el("span", say("end", end)));
}

/**
 * @param {Frame} frame
 * @param {Match} match
 * @param {boolean} hasRounds
 */
function clockLines({ game, playback }, match, hasRounds) {
    const timeLeft = match.phase === "ended" ? null : game.state?.timeLeft ?? null;
    const isOn = match.phase === "playing";
    const phase = isOn && playback ? "replay" : say("phase", match.phase);
    const round = hasRounds && match.round > 0 && match.phase !== "ended" && `round ${match.round}`;
    const note = timeLeft === null || (isOn && !playback) ? round : phase;
    return [timeLeft === null ? el("b.word", phase) : el("b", clockText(Math.ceil(timeLeft))),
        note && el("small", note)];
}

/** @param {Frame} frame */
export function scorePanel(frame) {
    const { match, hasRounds } = frame.game;
    if (!match) return [];
    const sides = sidesOf(frame, match);
    const { shown, more } = leadersOf(sides, match);
    const boxes = shown.map((side) => sideBox(side, hasRounds));
    const half = Math.ceil(boxes.length / 2);
    const clock = el("div.clock", ...clockLines(frame, match, hasRounds),
        more > 0 && el("small", `+${count(more, match.teams.length ? "team" : "player")}`));
    return [
        el(`div.bug.${boxes.length > 2 ? "stacked" : ""}`,
            el("div.half.first", ...boxes.slice(0, half)), clock,
            el("div.half.second", ...boxes.slice(half))),
        result(match, sides.find((side) => side.won)) ?? objectives(frame),
    ];
}
