#include "pose_input.h"

#include <errno.h>
#include <jansson.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "math/vec3.h"

enum { READ_BYTES = 16 << 10 };

static const double DEFAULT_FOV_DEG = 60, MAX_COORDINATE = 1e6;

// Leaves `out` alone if the field is missing.
static bool read_vector(const json_t *object, const char *name, vec3 *out, lockon_error *error) {
    json_t *field = json_object_get(object, name);
    double x, y, z;
    if (!field) return true;
    if (json_unpack(field, "[FFF!]", &x, &y, &z) != 0 ||
        fabs(x) + fabs(y) + fabs(z) > MAX_COORDINATE)
        return error_fail(error, "%s must be [x, y, z], in metres", name);
    *out = (vec3){(float)x, (float)y, (float)z};
    return true;
}

static bool read_pose(json_t *object, lockon_observer_pose *pose, lockon_error *error) {
    double fov = DEFAULT_FOV_DEG;
    json_int_t player = 0;
    *pose = (lockon_observer_pose){.up = {0, 1, 0}};
    if (!json_object_get(object, "position") || !json_object_get(object, "forward"))
        return error_fail(error, "a pose needs position and forward");
    if (!read_vector(object, "position", &pose->position, error) ||
        !read_vector(object, "forward", &pose->forward, error) ||
        !read_vector(object, "up", &pose->up, error))
        return false;
    if (vec3_length_squared(pose->forward) == 0) return error_fail(error, "forward has no length");
    if (json_unpack(object, "{s?F}", "fov", &fov) != 0 || fov < 1 || fov > 179)
        return error_fail(error, "fov must be 1 to 179 degrees");
    if (json_unpack(object, "{s?I}", "playerId", &player) != 0 || player < 0 || player > UINT32_MAX)
        return error_fail(error, "playerId must be a player's number, or 0");
    pose->fov_deg = (float)fov;
    pose->player_id = (lockon_id)player;
    return true;
}

static bool take_line(pose_input *in, lockon_error *error) {
    size_t size = in->size, start;
    in->line[size] = '\0';
    in->size = 0;
    if (!text_find_start(in->line, size, &start, error)) return false;
    const char *text = in->line + start;
    if (!text[strspn(text, " \t\r")]) return true;

    json_error_t fault;
    json_t *object = json_loads(text, 0, &fault);
    in->has_pose = object ? read_pose(object, &in->pose, error)
                          : error_fail(error, "not a JSON object on one line: %s", fault.text);
    json_decref(object);
    return in->has_pose;
}

static bool take_byte(pose_input *in, char byte, lockon_error *error) {
    if (byte == '\n') {
        if (!take_line(in, error)) return false;
        in->line_number++;
        return true;
    }
    if (byte == '\0') return error_fail(error, "not UTF-8 text");
    if (in->size == POSE_LINE_BYTES - 1)
        return error_fail(error, "longer than %d bytes", POSE_LINE_BYTES - 1);
    in->line[in->size++] = byte;
    return true;
}

bool pose_input_read(pose_input *in, lockon_error *error) {
    if (in->ended || poll(&(struct pollfd){.fd = in->fd, .events = POLLIN}, 1, 0) <= 0) return true;
    char bytes[READ_BYTES];
    ssize_t size = read(in->fd, bytes, sizeof bytes);
    if (size < 0) return errno == EINTR || error_fail(error, "%s", strerror(errno));
    in->ended = size == 0;
    if (in->ended) bytes[size++] = '\n';
    for (ssize_t i = 0; i < size; i++) {
        if (!take_byte(in, bytes[i], error))
            return error_fail(error, "line %zu: %s", in->line_number + 1, error->message);
    }
    return !in->ended || in->has_pose || error_fail(error, "it holds no pose");
}
