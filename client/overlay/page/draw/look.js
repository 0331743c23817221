// Colours, shapes and names. Canvases take theirs from the same CSS variables as the panels.
/** @import {Arena, Person} from "../types.js" */
/** @import {Options} from "../options.js" */
import { nameText } from "../panels/words.js";

/** A team that is named for one of these gets it. @type {Map<string | null, string>} */
const PALETTE = new Map([
    ["red", "#ff6355"], ["blue", "#41b4ff"], ["green", "#54e09b"], ["yellow", "#ffd84d"],
    ["purple", "#bd8dff"], ["orange", "#ff9f43"], ["cyan", "#4de5e0"], ["pink", "#ff87c9"],
]);

/** @type {(corners: number, turn: number, size: number) => [number, number][]} */
const polygon = (corners, turn, size) => Array.from({ length: corners }, (_, corner) => {
    const angle = 2 * Math.PI * (corner + turn) / corners;
    return [size * Math.sin(angle), -size * Math.cos(angle)];
});

/** Teams differ in shape too, for those who cannot tell their colours apart. */
const SHAPES = [
    polygon(20, 0, 1), polygon(4, 0, 1.25), polygon(3, 0, 1.3), polygon(4, 0.5, 1.2),
    polygon(3, 0.5, 1.3), polygon(5, 0, 1.1), polygon(6, 0, 1.1),
];

/** It reads any CSS colour. */
const SWATCH =
    /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @typedef {{name: string, color: string, shape: [number, number][]}} Kit */

export class Look {
    /** @type {Map<string, string>} */
    #variables = new Map();
    #style;
    #options;
    #teams;

    /**
     * For one frame: OBS may add its custom CSS at any time.
     * @param {HTMLElement} stage
     * @param {Options} options
     * @param {Arena | undefined} arena
     */
    constructor(stage, options, arena) {
        this.#style = getComputedStyle(stage);
        this.#options = options;
        this.#teams = arena?.teams.map((team) => team.name) ?? [];
        /** The size of a pixel of the design, which is 1920 by 1080. */
        this.unit = parseFloat(this.#style.fontSize) / 16;
        this.font = this.#style.fontFamily;
    }

    /** @param {string} name Without its dashes. */
    variable(name) {
        const value = this.#variables.get(name) ?? this.#style.getPropertyValue(`--${name}`).trim();
        this.#variables.set(name, value);
        return value;
    }

    /**
     * @param {string} color
     * @param {number} light From -1, for black, to 1, for white.
     */
    shaded(color, light) {
        SWATCH.fillStyle = color;
        const hex = /^#(..)(..)(..)$/.exec(SWATCH.fillStyle)?.slice(1).map((c) => parseInt(c, 16));
        const rgba = /^rgba\((.*)\)$/.exec(SWATCH.fillStyle)?.[1].split(",").map(Number);
        const channels = hex ?? rgba;
        if (!channels) return color;
        const rgb = channels.slice(0, 3).map((c) => c + (light < 0 ? c : 255 - c) * light);
        return `rgb(${rgb.join(" ")} / ${channels[3] ?? 1})`;
    }

    /**
     * Without teams, each player has a colour of its own.
     * @param {Pick<Person, "team"> & Partial<Person> | undefined} person
     * @returns {Kit}
     */
    kit(person) {
        const { team = null, playerId = 0 } = person ?? {};
        const index = team === null ? -1 : this.#teams.indexOf(team);
        const turn = index < 0 ? playerId + PALETTE.size - 1 : index;
        return {
            name: this.#options.teams[index] || (team === null ? "" : nameText(team)),
            color: this.#options.colors[index] || this.variable(`team-${index + 1}`) ||
                PALETTE.get(team) || [...PALETTE.values()][turn % PALETTE.size],
            shape: SHAPES[Math.max(index, 0) % SHAPES.length],
        };
    }
}
