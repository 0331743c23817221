// The answer to `status`.
#include <unistd.h>

#include "os/clock.h"
#include "results/result_json.h"
#include "service.h"

static json_t *seat_json(const seat_status *seat, const settings *rules) {
    json_t *player = player_stats_json(&seat->stats, rules);
    if (!seat->stats.present) return player;
    json_object_update_new(player,
                           json_pack("{so sf sf sf}",                                        //
                                     "address", json_sprintf(IP_FORMAT, IP_PARTS(seat->ip)), //
                                     "pingMs", seat->link.round_trip_us / 1000.0,            //
                                     "jitterMs", seat->link.jitter_us / 1000.0,              //
                                     "loss", (double)seat->link.loss));
    return player;
}

static json_t *match_json(const arena_status *a) {
    if (!a->world) return json_pack("{ss}", "phase", a->booked ? "booked" : "empty");
    const lockon_match *match = world_match(a->world);
    size_t team_count;
    const lockon_team *teams = world_teams(a->world, &team_count);
    double left_s = (double)match->ticks_left / a->setup->settings.tick_rate;
    return json_pack("{ss si so? so}", "phase", name_of(&match_phase_names, match->phase), //
                     "round", (int)match->round,                                           //
                     "secondsLeft", left_s < 0 ? NULL : json_real(left_s),                 //
                     "teams", teams_json(teams, team_count));
}

static json_t *arena_json(const host *h, uint32_t number) {
    arena_status a = host_arena_status(h, number);
    json_t *arena = json_pack("{si ss? sI si ss ss? ss? sb si}", "arena", (int)number,  //
                              "name", text_or_null(a.name), "tick", (json_int_t)a.tick, //
                              "size", (int)a.size, "mode", setup_mode_name(a.setup),    //
                              "map", text_or_null(a.setup->map_name),                   //
                              "matchId", text_or_null(a.match_id), "booked", a.booked,  //
                              "spectators", (int)a.spectators);
    json_object_update_new(arena, match_json(&a));
    json_t *players = json_array();
    for (uint32_t i = 0; i < a.size; i++) {
        seat_status seat;
        if (!host_seat_status(h, number, i, &seat)) continue;
        json_array_append_new(players, seat_json(&seat, &a.setup->settings));
    }
    json_object_set_new(arena, "players", players);
    return arena;
}

json_t *status_json(const service *s) {
    json_t *arenas = json_array();
    for (uint32_t n = 1; n <= s->arena_count; n++) {
        json_array_append_new(arenas, arena_json(s->host, n));
    }
    host_census census = host_take_census(s->host);
    spool_counts results = spool_count(s->spool);
    return json_pack("{ss ss si sI si sI sb sb sf si si si si sb so}",          //
                     "name", s->config->server.name, "version", LOCKON_VERSION, //
                     "pid", (int)getpid(),                                      //
                     "uptimeSeconds",
                     (json_int_t)((clock_monotonic_us() - s->started_us) / 1000000), "tickRate",
                     (int)s->config->tick_rate,                                          //
                     "lateTicks", (json_int_t)s->figures.ticks.late,                     //
                     "draining", host_is_draining(s->host),                              //
                     "tickets", s->config->ticket_secrets.count > 0,                     //
                     "spectatorDelaySeconds", s->delay_s,                                //
                     "players", (int)census.players, "seats", (int)census.seats,         //
                     "spectators", (int)(census.spectators + web_count(s->web).viewers), //
                     "pendingResults", (int)(results.unwritten + results.undelivered),   //
                     "spoolFull", s->figures.spool_full, "arenas", arenas);
}
