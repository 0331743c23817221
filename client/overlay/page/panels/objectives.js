// What the arena's script has published, as a strip under the score. It knows no mode.
/** @import {Frame} from "../overlay.js" */
/** @import {Value} from "../types.js" */
import { badge, byId, el } from "./dom.js";
import { nameText, spaced, valueText } from "./words.js";

const CELL_REM = 7.5;
const PAGE_S = 5;

/**
 * Text that is the name of a team or a player is shown as the other panels show them.
 * @param {Frame} frame
 * @param {Value} value
 */
export function valueTag({ game: { match }, look }, value) {
    const isTeam = match?.teams.some(({ name }) => name === value);
    const player = isTeam ? undefined : match?.players.find(({ name }) => name === value);
    const kit = isTeam ? look.kit({ team: String(value) }) : player && look.kit(player);
    return el("span.name", kit && badge(kit), el("bdi", (isTeam && kit?.name) || valueText(value)));
}

/**
 * As many as fit side by side. More take turns, by the match's clock so that a pause holds them.
 * @param {Frame} frame
 */
export function objectives(frame) {
    const { game, scene, look } = frame;
    const values = game.match?.values ?? [];
    if (values.length === 0) return undefined;
    const widthRem = byId("score", HTMLElement).clientWidth / (16 * look.unit) || 4 * CELL_REM;
    const pages = Math.ceil(values.length / Math.max(1, Math.floor(widthRem / CELL_REM)));
    const page = Math.floor(scene.tick / game.tickRate / PAGE_S) % pages;
    const [from, to] = [page, page + 1].map((n) => Math.ceil(n * values.length / pages));
    return el("div.objectives",
        ...values.slice(from, to).map(({ key, value }) => el("div.objective",
            el("small", el("bdi", nameText(spaced(key)))), valueTag(frame, value))),
        pages > 1 && el("small.page", `${page + 1}/${pages}`));
}
