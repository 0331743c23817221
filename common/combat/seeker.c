#include "combat/seeker.h"

#include "math/trig.h"

turn_cap turn_cap_from_rate(float rate_deg_s, float tick_s) {
    float angle_deg = rate_deg_s * tick_s;
    if (angle_deg >= 180) return (turn_cap){.chord_squared = 5}; // the longest chord squared is 4
    float chord = 2 * trig_sin(angle_deg / 2);
    return (turn_cap){chord * chord, trig_sin(angle_deg)};
}

turn_caps turn_caps_of(const guidance_settings *guidance, float tick_s) {
    float matched_deg_s =
        float_max(guidance->turn_rate_deg_s, guidance->velocity_match.turn_rate_deg_s);
    return (turn_caps){turn_cap_from_rate(guidance->turn_rate_deg_s, tick_s),
                       turn_cap_from_rate(matched_deg_s, tick_s)};
}

void seeker_steer(seeker *s, const weapon_settings *weapon, quarry target, lone_flight *f,
                  float tick_s) {
    flight_block block = {0};
    order_block order = {0};
    flight_set_position(&block, 0, f->position);
    flight_set_heading(&block, 0, f->heading);
    seeker_set_pace(s, weapon, &block, 0);
    seeker_goal aim = {0};
    bool steers = s->target_id && target.actor && weapon->guidance.law != LAW_NONE &&
                  seeker_chase(s, weapon, target, &block, 0, tick_s, &aim);
    turn_caps caps = turn_caps_of(&weapon->guidance, tick_s);
    seeker_order(s, weapon, &caps, steers, &aim, &block, &order, 0);
    if (weapon_kind_traits(weapon->kind)->falls)
        flight_fall(weapon, &block, 0, f->speed_m_s, tick_s);
    guidance_steer(&block, &order, 1, tick_s);
    f->heading = flight_heading(&block, 0);
    f->speed_m_s = block.speed_m_s[0];
}
