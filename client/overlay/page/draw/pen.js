// Drawing that reads over any video: every stroke and letter has a dark casing.
/** @import {Look} from "./look.js" */
/** @import {Point} from "./views.js" */

/**
 * @typedef {object} Ink Sizes are in pixels of the design.
 * @property {string} color
 * @property {number} [width]
 * @property {number} [alpha]
 * @property {number[]} [dash]
 * @property {boolean} [bare] Without the casing.
 */

const MAX_LABEL_EM = 10;
const GRAPHEMES = new Intl.Segmenter();

export class Pen {
    /** @type {{left: number, right: number, top: number, bottom: number}[]} */
    #labels = [];

    /**
     * Clears the canvas, and gives it a pixel for each of the screen's.
     * @param {HTMLCanvasElement} canvas
     * @param {Look} look
     */
    constructor(canvas, look) {
        this.look = look;
        this.unit = look.unit;
        this.width = canvas.clientWidth;
        this.height = canvas.clientHeight;
        const [width, height] = [this.width, this.height].map((css) =>
            Math.round(css * devicePixelRatio));
        if (canvas.width !== width || canvas.height !== height) {
            Object.assign(canvas, { width, height });
        }
        this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
        this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        this.context.clearRect(0, 0, this.width, this.height);
        this.context.lineCap = this.context.lineJoin = "round";
    }

    /** Starts a path, which breaks at a missing point. @param {(Point | undefined)[]} points */
    path(points, closed = false) {
        this.context.beginPath();
        points.forEach((point, i) => {
            if (point) this.context[points[i - 1] ? "lineTo" : "moveTo"](point.x, point.y);
        });
        if (closed) this.context.closePath();
        return this;
    }

    /**
     * @param {Point} centre
     * @param {number} radius
     * @param {number} share Of a turn, clockwise from the top.
     */
    ring({ x, y }, radius, share = 1) {
        this.context.beginPath();
        this.context.arc(x, y, radius * this.unit, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
        return this;
    }

    /**
     * @param {Point} centre
     * @param {([number, number] | undefined)[]} corners
     * @param {number} size
     */
    figure(centre, corners, size, angle = 0, closed = true) {
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)].map((c) => c * size * this.unit);
        return this.path(corners.map((corner) => corner && {
            x: centre.x + corner[0] * cos - corner[1] * sin,
            y: centre.y + corner[0] * sin + corner[1] * cos,
        }), closed);
    }

    /** @param {Ink} ink */
    stroke({ color, width = 2, alpha = 1, dash = [], bare = false }) {
        const { context, unit } = this;
        context.setLineDash(dash.map((length) => length * unit));
        if (!bare) {
            context.globalAlpha = 0.6 * alpha;
            context.strokeStyle = this.look.variable("casing");
            context.lineWidth = (width + 2.5) * unit;
            context.stroke();
        }
        context.globalAlpha = alpha;
        context.strokeStyle = color;
        context.lineWidth = width * unit;
        context.stroke();
        return this;
    }

    /** @param {string} color */
    fill(color, alpha = 1) {
        this.context.globalAlpha = alpha;
        this.context.fillStyle = color;
        this.context.fill();
        return this;
    }

    /**
     * The text, or as much of it as fits before an ellipsis, in the present font.
     * @param {string} text
     * @param {number} width
     */
    #shortened(text, width) {
        /** @param {string} some */
        const fits = (some) => this.context.measureText(some).width <= width;
        if (fits(text)) return text;
        let start = "";
        for (const { segment } of GRAPHEMES.segment(text)) {
            if (!fits(`${start}${segment}…`)) break;
            start += segment;
        }
        return `${start}…`;
    }

    /**
     * Writes at the first of the heights where no earlier label is, or not at all.
     * @param {string} text
     * @param {Point} at
     * @param {number[]} drops How far below `at` its middle may be.
     * @param {{color?: string, size?: number, alpha?: number}} [style]
     */
    label(text, at, drops, { color = this.look.variable("text"), size = 14, alpha = 1 } = {}) {
        const { context, unit } = this;
        context.font = `600 ${size * unit}px ${this.look.font}`;
        const shown = this.#shortened(text, Math.min(MAX_LABEL_EM * size * unit, this.width / 2));
        const half = context.measureText(shown).width / 2 + 3 * unit; // with its casing
        const x = Math.max(half, Math.min(at.x, this.width - half));
        const box = drops.map((drop) => ({
            left: x - half,
            right: x + half,
            top: at.y + (drop - size / 2) * unit,
            bottom: at.y + (drop + size / 2) * unit,
        })).find((a) => a.top >= 0 && a.bottom <= this.height && !this.#labels.some((b) =>
            a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom));
        if (!box) return;
        this.#labels.push(box);
        context.setLineDash([]);
        Object.assign(context, {
            textAlign: "center",
            textBaseline: "middle",
            globalAlpha: alpha,
            lineWidth: 4 * unit,
            strokeStyle: this.look.variable("casing"),
            fillStyle: color,
        });
        context.strokeText(shown, x, (box.top + box.bottom) / 2);
        context.fillText(shown, x, (box.top + box.bottom) / 2);
    }
}
