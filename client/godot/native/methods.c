#include "methods.h"

variant give_struct(const layout *l, const void *from, const variant *object) {
    if (from) layout_to_object(l, from, object);
    return variant_from_bool(from != NULL);
}

static variant fingerprint(instance *self, const variant *const *arguments) {
    (void)self, (void)arguments;
    return variant_from_text(generated_fingerprint);
}

// ---- The client

static variant client_version(instance *self, const variant *const *arguments) {
    (void)self, (void)arguments;
    return variant_from_text(lockon_client_version());
}

// Gives "", or why it failed.
static variant client_connect(instance *self, const variant *const *arguments) {
    lockon_client_options options = {0};
    lockon_error error = {0};
    layout_from_object(&client_options_layout, arguments[0], &options);
    lockon_client_destroy(self->client);
    self->client =
        lockon_client_connect(&options, sizeof options, variant_int(arguments[1]), &error);
    layout_release(&client_options_layout, &options);
    return variant_from_text(self->client ? "" : error.message);
}

// Gives the corners of all the triangles of one kind, clockwise as Godot draws them. An object for
// each would be far too slow for a large map.
static variant client_map_faces(instance *self, const variant *const *arguments) {
    const int64_t kind = variant_int(arguments[0]);
    const lockon_triangle *t;
    size_t count = 0;
    for (size_t i = 0; (t = lockon_client_map_triangle(self->client, i)); i++)
        count += t->kind == kind;
    lockon_vec3 *corner;
    const variant faces = variant_with_vectors(3 * count, &corner);
    for (size_t i = 0; corner && (t = lockon_client_map_triangle(self->client, i)); i++) {
        if (t->kind != kind) continue;
        *corner++ = t->a;
        *corner++ = t->c;
        *corner++ = t->b;
    }
    return faces;
}

// ---- The camera

static variant camera_create(instance *self, const variant *const *arguments) {
    lockon_camera_options options = {0};
    layout_from_object(&camera_options_layout, arguments[0], &options);
    if (!self->camera) self->camera = lockon_camera_create(&options, sizeof options);
    return variant_from_bool(self->camera != NULL);
}

static float cast_in_script(void *callable, lockon_vec3 from, lockon_vec3 motion, float radius,
                            uint32_t surfaces) {
    const variant a = variant_from_vec3(from), b = variant_from_vec3(motion),
                  c = variant_from_float(radius), d = variant_from_int(surfaces);
    variant result = variant_call(callable, "call", (const variant *[]){&a, &b, &c, &d}, 4);
    const bool answered = variant_type(&result) == GDEXTENSION_VARIANT_TYPE_FLOAT;
    const float fraction = answered ? (float)variant_float(&result) : 1;
    variant_destroy(&result);
    return fraction;
}

static variant property(const variant *object, const char *text) {
    string_name name = name_create(text);
    const variant value = variant_get(object, &name);
    name_destroy(&name);
    return value;
}

// Returns `actor`, or NULL if the property is null.
static const lockon_actor *actor_property(const variant *object, const char *name,
                                          lockon_actor *actor) {
    variant value = property(object, name);
    layout_from_object(&actor_layout, &value, actor);
    variant_destroy(&value);
    return actor->id ? actor : NULL;
}

static variant camera_update(instance *self, const variant *const *arguments) {
    if (!self->camera) return variant_from_bool(false);
    lockon_actor own = {0}, target = {0};
    variant cast = property(arguments[0], "cast");
    lockon_camera_input input = {.self = actor_property(arguments[0], "own_actor", &own),
                                 .target = actor_property(arguments[0], "target", &target),
                                 .cast = cast_in_script,
                                 .context = &cast};
    layout_from_object(&camera_input_layout, arguments[0], &input);
    const lockon_camera_view *view = lockon_camera_update(self->camera, &input, sizeof input);
    variant_destroy(&cast);
    return give_struct(&camera_view_layout, view, arguments[1]);
}

const method written_methods[] = {
    {"fingerprint", "", false, fingerprint},
    {"client_version", "", false, client_version},
    {"client_connect", "oi", false, client_connect},
    {"client_map_faces", "i", true, client_map_faces},
    {"camera_create", "o", false, camera_create},
    {"camera_update", "oo", false, camera_update},
    {0},
};
