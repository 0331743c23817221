// The methods of LockonNative. generate.py writes one for each function of client.h whose shape is
// regular, and methods.c has the rest.
#ifndef GODOT_METHODS_H
#define GODOT_METHODS_H

#include "layout.h"
#include "lockon/camera.h"
#include "lockon/client.h"

// What one LockonNative owns. Either may be NULL.
typedef struct instance {
    lockon_client *client;
    lockon_camera *camera;
} instance;

typedef struct method {
    const char *name;
    // A letter for each argument, which is checked before the call: b bool, i int, f float,
    // v Vector3, t String, p PackedByteArray, o Object.
    const char *signature;
    bool needs_client;
    variant (*function)(instance *self, const variant *const *arguments);
} method;

// Each list ends with zeros.
extern const method written_methods[], generated_methods[];
extern const layout *const generated_layouts[];

// Names the sources that the library was built from. The scripts of the same build have it too.
extern const char generated_fingerprint[];

extern const layout actor_layout, client_options_layout;
extern const layout camera_options_layout, camera_input_layout, camera_view_layout;

// Fills the object and gives true, or gives false for NULL.
variant give_struct(const layout *l, const void *from, const variant *object);

#endif
