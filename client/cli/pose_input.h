// An observer's camera, read from a file or a pipe: one JSON object a line, with the fields of the
// stream's `camera`.
#ifndef CLI_POSE_INPUT_H
#define CLI_POSE_INPUT_H

#include "lockon/client.h"

enum { POSE_LINE_BYTES = 1024 };

// Set `fd`, and zero the rest.
typedef struct pose_input {
    int fd;
    bool has_pose, ended;
    lockon_observer_pose pose; // the latest
    size_t line_number, size;
    char line[POSE_LINE_BYTES];
} pose_input;

// Takes what has arrived, without waiting. False for a bad line, or for an end without any pose.
bool pose_input_read(pose_input *in, lockon_error *error);

#endif
