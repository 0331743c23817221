// What is drawn into the world, in order, by the arena view and the camera view alike. A new kind
// of thing in the stream gets a layer here, which draws through `view` and so serves both.
/** @import {Frame} from "../overlay.js" */
/** @import {Pen} from "./pen.js" */
/** @import {View} from "./views.js" */
import { drawEffects, labelEffects } from "./effects.js";
import { drawTrainingLines } from "./guides.js";
import { drawMarks, drawThreats, labelMarks, labelThreat } from "./marks.js";
import { drawDiversions, drawLargeObjects, drawSmallObjects } from "./objects.js";
import { labelObjects, labelZones } from "./objects.js";
import { drawProjectiles } from "./symbols.js";

/** @typedef {(pen: Pen, view: View, frame: Frame, size: number) => void} Layer */

/** What covers ground or fills space, beneath the lock lines. @type {Layer[]} */
export const AREAS = [drawLargeObjects, drawTrainingLines];

/** What is small or moves, above the lock lines and beneath the actors. @type {Layer[]} */
export const THINGS = [
    drawMarks, drawDiversions, drawSmallObjects, drawEffects, drawThreats, drawProjectiles,
];

/** Words, which give way to the players' names and to those before them. @type {Layer[]} */
export const LABELS = [labelMarks, labelZones];

/** More of them, for a view that has the room. @type {Layer[]} */
export const DETAILS = [labelThreat, labelEffects, labelObjects];
