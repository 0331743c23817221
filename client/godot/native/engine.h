// The little of Godot's C interface that the extension needs, and plain values as its Variants.
#ifndef GODOT_ENGINE_H
#define GODOT_ENGINE_H

#include <gdextension_interface.h>

#include "lockon/types.h"

// Room for Godot's own types, in a single-precision build. All zero is nil, or empty.
typedef struct variant {
    uint64_t opaque[3];
} variant;

typedef struct string_name {
    void *opaque;
} string_name;

// Looks up Godot's functions. Returns the name of one that this Godot lacks, or NULL.
const char *engine_start(GDExtensionInterfaceGetProcAddress find,
                         GDExtensionClassLibraryPtr library);

string_name name_create(const char *text);
void name_destroy(string_name *name);

// ---- Variants. Destroy what is returned, unless it is a number, a boolean or a vector.

variant variant_from_bool(bool value);
variant variant_from_int(int64_t value);
variant variant_from_float(double value);
variant variant_from_vec3(lockon_vec3 value);
variant variant_from_text(const char *text); // NULL gives ""
variant variant_from_bytes(const void *bytes, size_t size);

// A PackedVector3Array, to be filled through `*vectors`, which is NULL if it has none.
variant variant_with_vectors(size_t count, lockon_vec3 **vectors);

void variant_destroy(variant *v);
GDExtensionVariantType variant_type(const variant *v);
bool variant_is_null(const variant *v); // nil, or an Object that points to none

// A Variant of another type gives zero.
bool variant_bool(const variant *v);
int64_t variant_int(const variant *v);
double variant_float(const variant *v);
lockon_vec3 variant_vec3(const variant *v);
char *variant_text(const variant *v);                      // to be freed; NULL if it is empty
const void *variant_bytes(const variant *v, size_t *size); // they belong to the Variant

// These give nil, or do nothing, if there is no such property or method.
variant variant_get(const variant *v, const string_name *property);
void variant_set(const variant *v, const string_name *property, const variant *value);
variant variant_call(const variant *v, const char *method, const variant *const *arguments,
                     size_t count);

// ---- The one class of the extension, which is a RefCounted.

void class_register(GDExtensionClassCreateInstance2 create, GDExtensionClassFreeInstance destroy);
void class_add_method(const char *name, GDExtensionClassMethodCall function, const void *context);
GDExtensionObjectPtr class_construct(void *instance);
void class_unregister(void);

#endif
