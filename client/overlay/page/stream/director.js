// Whom the overlay follows: the URL's player, else the observer's, else someone worth watching.
/** @import {Game, Scene} from "./game.js" */

const MOURNING_S = 2;

export class Director {
    #playerId = 0;
    #lastAliveTick = 0;

    /**
     * @param {Game} game
     * @param {Scene} scene
     * @param {string} wanted A player id or, failing that, a name; or empty.
     */
    choose(game, scene, wanted) {
        const players = game.match?.players ?? [];
        if (wanted) {
            return players.find((player) => String(player.playerId) === wanted) ??
                players.find((player) => player.name === wanted);
        }
        this.#playerId = scene.camera?.playerId || this.#pick(game, scene);
        return players.find((player) => player.playerId === this.#playerId);
    }

    /**
     * Stays with a player until a moment after its death, then takes the best one alive.
     * @param {Game} game
     * @param {Scene} scene
     */
    #pick(game, scene) {
        const alive = new Set([...scene.actors.values()]
            .filter((actor) => actor.action !== "dead").map((actor) => actor.playerId));
        if (alive.has(this.#playerId)) this.#lastAliveTick = scene.tick;
        const deadForS = Math.abs(scene.tick - this.#lastAliveTick) / game.tickRate;
        if (this.#playerId && deadForS < MOURNING_S) return this.#playerId;
        const [best] = (game.match?.players ?? [])
            .filter((player) => alive.has(player.playerId))
            .sort((a, b) => Number(a.npc) - Number(b.npc) || b.score - a.score);
        return best?.playerId ?? this.#playerId;
    }
}
