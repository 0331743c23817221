// The URL's parameters (docs/broadcast.md).

export const PANELS = ["score", "arena", "card", "ticker", "roster", "camera", "training"];

/** As they would be written in a URL. */
export const DEFAULTS = {
    arena: "",
    player: "",
    panels: "score,arena,card,ticker,camera",
    layout: "corner",
    scale: "1",
    teams: "",
    colors: "",
    offset: "0ms",
    ticket: "",
};

const MAX_NAMED_KEY = 20; // a mistyped one may run on into a ticket

/** @typedef {ReturnType<typeof readOptions>} Options */

/** @type {(text: string) => string[]} */
const items = (text) => (text ? text.split(",").map((item) => item.trim()) : []);

/** @param {string} text */
function milliseconds(text) {
    const match = /^(\d+(?:\.\d+)?) ?(ms|s)$/.exec(text);
    return match ? Number(match[1]) * (match[2] === "s" ? 1000 : 1) : NaN;
}

/** A `#` would end the query, so it may be left out. @param {string} text */
function color(text) {
    return /^([\da-f]{3}){1,2}$/i.test(text) ? `#${text}` : text;
}

/**
 * A value that makes no sense gives way to the default, and is named in `faults`, as is an
 * unknown parameter.
 * @param {URLSearchParams} query
 */
export function readOptions(query) {
    /** @type {string[]} */
    const faults = [...new Set(query.keys())].filter((key) => !Object.hasOwn(DEFAULTS, key))
        .map((key) => `there is no parameter “${key.slice(0, MAX_NAMED_KEY)}”`);

    /**
     * @template T
     * @param {keyof DEFAULTS} key
     * @param {(text: string) => T} parse
     * @param {(value: T) => boolean} isGood
     * @param {string} expected
     */
    function read(key, parse, isGood, expected) {
        const value = parse(query.get(key) ?? DEFAULTS[key]);
        if (isGood(value)) return value;
        faults.push(`${key} must be ${expected}`);
        return parse(DEFAULTS[key]);
    }

    return {
        arena: query.get("arena") ?? "", // the server judges it
        player: query.get("player") ?? "",
        ticket: query.get("ticket") ?? "",
        teams: items(query.get("teams") ?? ""),
        panels: read("panels", items, (all) => all.every((name) => PANELS.includes(name)),
            `from ${PANELS.join(", ")}`),
        layout: read("layout", String, (name) => name === "corner" || name === "full",
            "corner or full"),
        scale: read("scale", Number, (scale) => scale >= 0.25 && scale <= 3, "from 0.25 to 3"),
        colors: read("colors", (text) => items(text).map(color),
            (all) => all.every((one) => !one || CSS.supports("color", one)),
            "colours, such as ff5a4f,teal"),
        offsetMs: read("offset", (text) => (text === "0" ? 0 : milliseconds(text)),
            (ms) => ms <= 120000, "a time up to 120s, such as 250ms"),
        faults,
        isInteractive: false, // as it is on the watch page
    };
}
