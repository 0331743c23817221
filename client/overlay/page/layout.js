// Where the panels go, and how large they are. Every length in the style sheet is in rem, so one
// font size scales them all. It depends on which panels are asked for and never on what is in them,
// so nothing jumps while it is on air.
/** @import {Options} from "./options.js" */
import { clamp } from "./draw/vector.js";
import { byId } from "./panels/dom.js";

const DESIGN = { width: 1920, height: 1080, remPx: 16 };
const READABLE_REM_PX = 12.6; // at which the smallest text, of 0.875rem, has 11 pixels

// In rem. A panel needs at least its height here, and the roster and the ticker fill what is left.
const GAP = 0.75;
const COLUMN = { narrow: 18.5, wide: 22 };
const SCORE = { width: 30, height: 9 };
const FULL_ARENA = 14;
/** @type {Record<string, number>} */
const HEIGHTS = { arena: 7, roster: 7, card: 11.25, ticker: 3.75, training: 25.5 };

const SIDES = { left: ["roster", "card"], right: ["ticker", "training"] };

/**
 * From the most to the least roomy. The score is between the columns or above them, and a corner
 * view of the arena is in one of the two.
 */
const ARRANGEMENTS = [
    { name: "between", corner: "left" },
    { name: "above", corner: "left" },
    { name: "above", corner: "right" },
];

/** @param {string[]} names */
const heightOf = (names) => names.reduce((sum, name) => sum + HEIGHTS[name] + GAP, -GAP);

/**
 * What an arrangement needs, in rem.
 * @param {typeof ARRANGEMENTS[number]} arrangement
 * @param {Options} options
 */
function measure({ name, corner }, { panels, layout }) {
    const home = layout === "full" ? "middle" : corner;
    const [left, right] = Object.entries(SIDES)
        .map(([side, names]) => [...names, ...(side === home ? ["arena"] : [])]
            .filter((one) => panels.includes(one)));
    const score = panels.includes("score") ? SCORE : { width: 0, height: 0 };
    const arena = home === "middle" && panels.includes("arena") ? FULL_ARENA : 0;
    const isBetween = name === "between";
    const used = [left, right].filter((names) => names.length > 0).length;
    const columns = isBetween && used && score.width ? 2 : used; // which keeps the score central
    const column = panels.includes("training") ? COLUMN.wide : COLUMN.narrow;
    const middle = isBetween ? Math.max(score.width, arena) : arena;
    const top = isBetween ? 0 : score.height;
    return {
        name, home, columns, column, middle, top, left, right,
        width: Math.max(score.width, columns * (column + GAP) + middle),
        height: Math.max(top + heightOf(left), top + heightOf(right), score.height + arena),
    };
}

/**
 * Gives the columns and a corner view of the arena what room there is to spare.
 * @param {HTMLElement} stage
 * @param {ReturnType<typeof measure>} plan
 * @param {number} width
 * @param {number} height
 */
function spread(stage, plan, width, height) {
    const each = (width - plan.middle) / (plan.columns || 1) - GAP;
    const column = clamp(each, plan.column, COLUMN.wide);
    const neighbours = plan.home === "left" ? plan.left : plan.right;
    const spare = height - plan.top - heightOf(neighbours);
    const share = neighbours.includes("roster") || neighbours.includes("ticker") ? 0.5 : 1;
    const lengths = {
        left: plan.left.length || plan.columns === 2 ? column : 0,
        right: plan.right.length || plan.columns === 2 ? column : 0,
        corner: clamp(HEIGHTS.arena + share * spare, HEIGHTS.arena, column),
    };
    for (const [name, rem] of Object.entries(lengths)) {
        stage.style.setProperty(`--${name}-size`, `${rem}rem`);
    }
}

/**
 * Takes the first arrangement that fits at the scale asked for, or else the one that comes nearest.
 * Where none is readable, as on a phone, the panels go in one column that scrolls.
 * @param {HTMLElement} stage
 * @param {Options} options
 */
export function arrange(stage, options) {
    const { offsetWidth, offsetHeight } = stage;
    if (offsetWidth === 0) return;
    const fit = Math.min(offsetWidth / DESIGN.width, offsetHeight / DESIGN.height);
    const wantedPx = Math.max(DESIGN.remPx * fit, READABLE_REM_PX) * options.scale;
    const root = document.documentElement.style;
    root.fontSize = `${wantedPx}px`; // on which a restyled margin may depend
    const marginPx = parseFloat(getComputedStyle(stage).paddingLeft);
    const [widthPx, heightPx] = [offsetWidth, offsetHeight].map((side) => side - 2 * marginPx);

    const best = ARRANGEMENTS.map((arrangement) => {
        const plan = measure(arrangement, options);
        return { ...plan, remPx: Math.min(wantedPx, widthPx / plan.width, heightPx / plan.height) };
    }).reduce((first, next) => (next.remPx > first.remPx ? next : first));
    const leastPx = Math.min(wantedPx, READABLE_REM_PX);
    const fits = best.remPx >= leastPx;
    const remPx = fits ? best.remPx : leastPx;

    root.fontSize = `${remPx}px`;
    stage.dataset.layout = options.layout;
    stage.dataset.arrangement = fits ? best.name : "single";
    spread(stage, best, widthPx / remPx, heightPx / remPx);
    const [arena, home] = [byId("arena", HTMLElement), stage.querySelector(`.${best.home}`)];
    if (arena.parentElement !== home) home?.prepend(arena);
}

/**
 * The height in rem that a panel's column has left for it.
 * @param {HTMLElement} panel
 */
export function roomFor(panel) {
    const column = panel.parentElement;
    if (!column?.clientHeight) return Infinity; // it is the single column
    const remPx = parseFloat(document.documentElement.style.fontSize);
    const taken = [...column.children].filter((other) => other !== panel)
        .map((other) => other.getBoundingClientRect().height / remPx)
        .reduce((sum, height) => sum + (height && height + GAP), 0);
    return column.clientHeight / remPx - taken;
}
