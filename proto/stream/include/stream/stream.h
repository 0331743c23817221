// The spectator stream (docs/stream.md): its frames, and their packed form.
//
// A packed frame is one MessagePack array, [kind, tick, fields...]. Kinds and trailing fields that
// a reader does not know are skipped, so a replay outlives the release that wrote it.
#ifndef PROTO_STREAM_H
#define PROTO_STREAM_H

#include "base/buffer.h"
#include "lockon/types.h"

enum { STREAM_VERSION = 1 };

// In wire order.
typedef enum stream_kind {
    STREAM_MAP,
    STREAM_ARENA,
    STREAM_MATCH,
    STREAM_STATE,
    STREAM_EVENT,
    STREAM_INSPECTION,
    STREAM_CAMERA,
    STREAM_PLAYBACK,
    STREAM_KINDS
} stream_kind;

// An observer's viewpoint, which lays the overlay over game video.
typedef struct stream_camera {
    lockon_vec3 position, forward, up;
    float fov_deg;       // vertical
    lockon_id player_id; // whom it follows, or 0
} stream_camera;

typedef struct stream_frame stream_frame; // stream/stream_frame.h

// The frame and all that it points to last only for the call.
typedef void (*stream_visitor)(void *context, const stream_frame *frame);

// Whole packed frames, one after another. Borrowed.
typedef struct stream_bytes {
    const uint8_t *data;
    size_t size;
} stream_bytes;

// Appends what `write` packs, which is called again whenever the buffer had to grow.
struct pack_writer;
void buffer_pack(byte_buffer *b, void (*write)(struct pack_writer *w, const void *value),
                 const void *value);

// Appends the frame. States are rounded to centimetres.
void stream_pack(byte_buffer *out, const stream_frame *frame);

// Passes each frame to `visit`, and stops with the cause at the first that is malformed.
bool stream_unpack(stream_bytes frames, stream_visitor visit, void *context, lockon_error *error);

// The same for some kinds, a bit for each. The others are not decoded.
bool stream_unpack_only(stream_bytes frames, uint32_t kinds, stream_visitor visit, void *context,
                        lockon_error *error);

// Takes the first frame off `frames` without decoding its fields. `*kind` may be past the known
// ones. False at the end, or at a malformed frame.
bool stream_split(stream_bytes *frames, stream_bytes *frame, uint32_t *kind);

// The kind of the first frame, without the walk through it that finds its end or a fault in it.
bool stream_peek_kind(stream_bytes frames, uint32_t *kind);

#endif
