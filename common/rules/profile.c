#include "rules/profile.h"

#include "math/vec3.h"

const name_list target_mask_names = NAME_LIST(TARGET_MASKS);
const name_list sight_rule_names = NAME_LIST(SIGHT_RULES);
const name_list sight_point_names = NAME_LIST(SIGHT_POINTS);
const name_list tier_rule_names = NAME_LIST(TIER_RULES);
const name_list soft_rule_names = NAME_LIST(SOFT_RULES);
const name_list viewpoint_names = NAME_LIST(VIEWPOINTS);

vec3 weak_point_position(const weak_point *point, vec3 centre, vec3 facing) {
    vec3 ahead = vec3_unit_or(vec3_horizontal(facing), (vec3){1, 0, 0});
    vec3 offset = point->offset_m;
    return vec3_add(centre, (vec3){ahead.x * offset.x - ahead.z * offset.z, offset.y,
                                   ahead.z * offset.x + ahead.x * offset.z});
}
