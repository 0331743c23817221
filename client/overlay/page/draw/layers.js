// What is drawn into the world, in order, by the arena view and the camera view alike. A new kind
// of thing in the stream gets a layer here, which draws through `view` and so serves both.
/** @import {Frame} from "../overlay.js" */
/** @import {Pen} from "./pen.js" */
/** @import {View} from "./views.js" */
import { drawTrainingLines } from "./guides.js";
import { drawProjectiles } from "./symbols.js";

/** @typedef {(pen: Pen, view: View, frame: Frame, size: number) => void} Layer */

/** What covers ground or fills space, beneath the lock lines. @type {Layer[]} */
export const AREAS = [drawTrainingLines];

/** What is small or moves, above the lock lines and beneath the actors. @type {Layer[]} */
export const THINGS = [drawProjectiles];
