// Times and endings, as the replay tools say them.
/** @import {Replay} from "./types.js" */
import { spaced } from "../panels/words.js";

/** @type {Record<string, string>} */
const ENDS = {
    scoreLimit: "the score limit was reached",
    timeLimit: "time ran out",
    elimination: "by elimination",
    forfeit: "by forfeit",
    command: "the operator ended the match",
    script: "the arena's script ended the match",
};

/** Those that leave no winner. @type {Record<string, [string, string]>} */
const STOPS = {
    abandoned: ["Abandoned", "every player left"],
    noShow: ["Called off", "players did not arrive"],
    shutdown: ["Shut down", "the server stopped during the match"],
    serverFault: ["Server fault", "the server could not go on"],
};

/** @type {Record<string, string>} */
export const RECORDING_FAULTS = { cut: "cut short", damaged: "damaged" };

/**
 * Such as 0:22.35, which `--at` takes.
 * @param {number} ticks Since the start.
 * @param {number} tickRate
 */
export function timeText(ticks, tickRate) {
    const hundredths = Math.floor(100 * ticks / tickRate);
    const seconds = (hundredths % 6000 / 100).toFixed(2).padStart(5, "0");
    return `${Math.floor(hundredths / 6000)}:${seconds}`;
}

/** @param {number} count */
export function countText(count) {
    return count.toLocaleString("en");
}

/**
 * @param {Replay} replay
 * @returns {{tone: "result" | "stop" | "fault", title: string, detail: string}}
 */
export function describeEnding({ end, winner, recording, firstTick, lastTick, tickRate }) {
    const fault = RECORDING_FAULTS[recording];
    const at = timeText(lastTick - firstTick, tickRate);
    if (!end && fault) {
        const detail = `it stops at ${at}, before the result`;
        return { tone: "fault", title: `The recording is ${fault}`, detail };
    }
    if (!end) {
        const detail = `the match stopped at ${at}, and this recording does not say why`;
        return { tone: "stop", title: "No result", detail };
    }
    const [title, cause] = STOPS[end] ??
        [winner ? `\u2068${winner}\u2069 wins` : "No winner", ENDS[end] ?? spaced(end)];
    const detail = fault ? `${cause}; the recording is ${fault} after that` : cause;
    return { tone: end in STOPS ? "stop" : "result", title, detail };
}
