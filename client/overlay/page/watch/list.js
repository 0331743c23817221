// What is on: a card for each arena, those in use first.
/** @import {Leader, Listed, Listing} from "../stream/arenas.js" */
import { byId, el, patch } from "../panels/dom.js";
import { count, nameText, say } from "../panels/words.js";
import { arenaKey } from "../stream/arenas.js";
import { linkTo } from "./place.js";

/** @param {Listed} listed */
export const arenaTitle = ({ arena, name }) => nameText(name) || `Arena ${arena}`;

/** @param {Listed} listed */
export function arenaFacts({ arena, name, mode, match, delay }) {
    return [name && `Arena ${arena}`, mode && say("mode", mode),
        match && count(match.players, "player"), delay > 0 && `${delay} s delay`]
        .filter(Boolean).join(" · ");
}

/** @param {Listed} listed */
const isInUse = ({ match }) => !!match && (match.players > 0 || match.phase !== "waiting");

/**
 * @param {Leader} leader
 * @param {boolean} hasRounds
 */
function leaderRow({ name, score, roundsWon, won }, hasRounds) {
    return el(`li.${won ? "won" : ""}`, el("bdi", nameText(name)), won && el("em", "won"),
        hasRounds && el("span", count(roundsWon, "round")), el("b", String(score)));
}

/** @param {Listed} listed */
function card(listed) {
    const { match, mode, rounds = 1 } = listed;
    const phase = !match ? "not yet shown" : isInUse(listed) ? say("phase", match.phase) : "empty";
    const leaders = match && isInUse(listed) ? match.leaders : [];
    const more = (match?.sides ?? 0) - leaders.length;
    const link = el(`a.match.${isInUse(listed) ? "" : "idle"}`,
        el("h2", el("bdi", arenaTitle(listed)), el(`span.phase.${match?.phase ?? ""}`, phase)),
        el("p", arenaFacts(listed)),
        leaders.length > 0 && el("ol", ...leaders.map((one) => leaderRow(one, rounds > 1))),
        leaders.length > 0 && more > 0 &&
            el("p", `+${count(more, mode === "teams" ? "team" : "player")}`));
    link.setAttribute("href", linkTo({ view: null, arena: arenaKey(listed), player: null }));
    link.dataset.key = String(listed.arena);
    return link;
}

/**
 * @param {Listed} listed
 * @param {string} wanted
 */
function matches(listed, wanted) {
    const names = listed.match?.leaders.map(({ name }) => name) ?? [];
    return [arenaTitle(listed), arenaFacts(listed), ...names].join("\n").toLowerCase()
        .includes(wanted.trim().toLowerCase());
}

/**
 * @param {Listing} listing
 * @param {number} shown
 */
function summary({ arenas, refusal }, shown) {
    if (refusal) return `The server says: ${refusal}.`;
    if (!arenas) return "The server does not answer. This page keeps trying.";
    if (arenas.length === 0) return "Nothing that this pass is for is on yet.";
    if (shown === 0) return "No arena matches that.";
    return `${arenas.filter(isInUse).length} of ${count(arenas.length, "arena")} in use`;
}

/** @param {Listing} listing */
export function showList(listing) {
    const wanted = byId("find", HTMLInputElement).value;
    const shown = (listing.arenas ?? []).filter((listed) => matches(listed, wanted))
        .sort((a, b) => Number(isInUse(b)) - Number(isInUse(a)));
    const note = byId("list-note", HTMLElement);
    note.classList.toggle("fault", !listing.arenas);
    patch(note, summary(listing, shown.length));
    patch(byId("matches", HTMLElement), ...shown.map(card));
}
