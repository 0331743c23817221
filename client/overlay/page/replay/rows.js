// One event in the list, and its evidence.
/** @import {Page, Replay, Row} from "./types.js" */
import { el } from "../panels/dom.js";
import { ask } from "./ask.js";
import { KINDS } from "./filters.js";
import { timeText } from "./words.js";

/** The stream's own terms end the line, in brackets. @param {string} text */
function sentence(text) {
    const [, words = text, terms] = /^(.*)( \[(?:claims |seq |actor )?[^[]*\])$/.exec(text) ?? [];
    return el("span.sentence", words, terms && el("span.terms", terms));
}

/**
 * @param {Replay} replay
 * @param {Row} row
 */
export function rowElement({ firstTick, tickRate }, row) {
    return el(`li.${row.kind}`, el("button",
        el("span.when", el("time", timeText(row.tick - firstTick, tickRate)),
            el("b", KINDS[row.kind][1])),
        sentence(row.text)));
}

/** @param {Row} row */
function evidenceLines(row) {
    return row.evidence.map((line) => el("p.line", line));
}

/**
 * What the player really held is half of the answer to why its claim was refused.
 * @param {Replay} replay
 * @param {Row} refusal
 */
async function lockBefore({ firstTick, tickRate }, refusal) {
    const { playerId: player, id } = refusal;
    /** @type {Page} */
    const page = await ask("events", { kinds: "lock,lost", player, id });
    const lock = page.rows.at(page.anchor - page.first);
    if (!lock || lock.id > id) return [el("h2", "It had held no lock until then")];
    return [el("h2", `Its lock since ${timeText(lock.tick - firstTick, tickRate)}`),
        el("p", sentence(lock.text)), ...evidenceLines(lock)];
}

/**
 * @param {Replay} replay
 * @param {Row} row
 */
export async function evidenceElement(replay, row) {
    const hasClaim = row.kind === "refusal" && row.playerId > 0;
    const held = hasClaim ? await lockBefore(replay, row) : [];
    return el("div.evidence", ...evidenceLines(row), ...held,
        el("p.source", `tick ${row.tick}`, row.playerId > 0 && ` · player #${row.playerId}`));
}
