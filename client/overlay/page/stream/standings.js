// Who is ahead, by the rule that decides a match: rounds won, and then the score.
/** @import {Match} from "../types.js" */

/** @type {(a: {roundsWon: number, score: number}, b: typeof a) => number} */
export const byStanding = (a, b) => b.roundsWon - a.roundsWon || b.score - a.score;

/** All who hold a seat, connected or not, best first. @param {Match} match */
export function standings({ players, teams }) {
    // A team's rounds are credited to those who were there, which says nothing of who is best.
    return players.filter((player) => !player.npc || player.filler).sort((a, b) =>
        (teams.length ? b.score - a.score : byStanding(a, b)) || a.playerId - b.playerId);
}

/**
 * The players by team, or as one group where there are no teams.
 * @param {Match} match
 */
export function squads(match) {
    const players = standings(match);
    const teams = match.teams.length ? match.teams : [{ name: null, score: 0, roundsWon: 0 }];
    return teams
        .map((team) => ({ ...team, members: players.filter((one) => one.team === team.name) }))
        .filter(({ members }) => members.length > 0);
}
