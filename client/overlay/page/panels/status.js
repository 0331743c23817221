// What is wrong, if anything: with the link, or with the address.
/** @import {Frame} from "../overlay.js" */
/** @import {Connection} from "../stream/connection.js" */
import { el } from "./dom.js";

const STALE_MS = 2000;

/** @type {(title: string, detail: string) => HTMLElement} */
const notice = (title, detail) => el("div", el("b", title), el("span", detail));

/** @param {Connection} connection */
function linkText({ cause, isOpen, hasSpoken, delayS }) {
    if (cause) return cause;
    if (!isOpen) return "connecting";
    if (hasSpoken) return "the server has stopped sending";
    if (delayS) return `waiting for the feed, which is delayed by ${delayS} s`;
    return "waiting for the server";
}

/**
 * A result stays true when the feed stops, so it is neither greyed nor given an error.
 * @param {Frame} frame
 * @param {Connection} connection
 * @param {number} ageMs Of the last state.
 */
export function statusOf({ game, options }, connection, ageMs) {
    const isSilent = ageMs > STALE_MS;
    const hasResult = game.match?.phase === "ended";
    let status = !game.state ? "waiting" : isSilent ? "stale" : "live";
    if (isSilent && (hasResult || connection.isMatchOver)) status = "ended";
    const notices = [
        status === "waiting" && notice("Standing by", linkText(connection)),
        status === "stale" &&
            notice(`No data for ${Math.floor(ageMs / 1000)} s`, linkText(connection)),
        status === "ended" && !hasResult && notice("Final", "the match is over"),
        status === "live" && game.match?.phase === "paused" &&
            notice("Paused", "waiting for play to resume"),
        options.faults.length > 0 && notice("Address", options.faults.join("; ")),
    ];
    return { status, notices };
}
