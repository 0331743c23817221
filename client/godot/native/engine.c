#include "engine.h"

#include <stdlib.h>
#include <string.h>

#define CLASS_NAME "LockonNative"

// Godot's header names this one type against its own pattern.
typedef GDExtensionVariantGetInternalPtrFunc (*GDExtensionInterfaceInternalGetter)(
    GDExtensionVariantType type);

// clang-format off
#define FUNCTIONS(X) \
    X(ClassdbConstructObject2, classdb_construct_object2) \
    X(ClassdbRegisterExtensionClass5, classdb_register_extension_class5) \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method) \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class) \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor) \
    X(GlobalGetSingleton, global_get_singleton) \
    X(ObjectSetInstance, object_set_instance) \
    X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index) \
    X(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const) \
    X(PackedVector3ArrayOperatorIndex, packed_vector3_array_operator_index) \
    X(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars) \
    X(StringNewWithUtf8Chars, string_new_with_utf8_chars) \
    X(StringToUtf8Chars, string_to_utf8_chars) \
    X(VariantBooleanize, variant_booleanize) \
    X(VariantCall, variant_call) \
    X(VariantConstruct, variant_construct) \
    X(VariantDestroy, variant_destroy) \
    X(VariantGetNamed, variant_get_named) \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor) \
    X(InternalGetter, variant_get_ptr_internal_getter) \
    X(VariantGetType, variant_get_type) \
    X(VariantSetNamed, variant_set_named)
// clang-format on

static struct {
#define DECLARE(type, name) GDExtensionInterface##type name;
    FUNCTIONS(DECLARE)
    GDExtensionClassLibraryPtr library;
} godot;

const char *engine_start(GDExtensionInterfaceGetProcAddress find,
                         GDExtensionClassLibraryPtr library) {
#define FIND(type, name) \
    godot.name = (GDExtensionInterface##type)(void (*)(void))find(#name); \
    if (!godot.name) return #name;
    FUNCTIONS(FIND)
    godot.library = library;
    return NULL;
}

string_name name_create(const char *text) {
    string_name name;
    godot.string_name_new_with_utf8_chars(&name, text);
    return name;
}

void name_destroy(string_name *name) {
    godot.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING_NAME)(name);
}

// ---- Variants

static variant wrap(GDExtensionVariantType type, void *value) {
    variant v;
    godot.get_variant_from_type_constructor(type)(&v, value);
    return v;
}

// The value within a Variant, or NULL if it is of another type.
static void *unwrap(const variant *v, GDExtensionVariantType type) {
    return variant_type(v) == type ? godot.variant_get_ptr_internal_getter(type)((void *)v) : NULL;
}

variant variant_from_bool(bool value) {
    return wrap(GDEXTENSION_VARIANT_TYPE_BOOL, &(GDExtensionBool){value});
}

variant variant_from_int(int64_t value) {
    return wrap(GDEXTENSION_VARIANT_TYPE_INT, &value);
}

variant variant_from_float(double value) {
    return wrap(GDEXTENSION_VARIANT_TYPE_FLOAT, &value);
}

variant variant_from_vec3(lockon_vec3 value) {
    return wrap(GDEXTENSION_VARIANT_TYPE_VECTOR3, &value);
}

variant variant_from_text(const char *text) {
    void *string;
    godot.string_new_with_utf8_chars(&string, text ? text : "");
    variant v = wrap(GDEXTENSION_VARIANT_TYPE_STRING, &string);
    godot.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING)(&string);
    return v;
}

static size_t packed_size(const variant *array) {
    const variant size = variant_call(array, "size", NULL, 0);
    return (size_t)variant_int(&size);
}

// Returns the array within `*v`, or NULL if it is empty, as it also is without memory.
static void *create_packed(variant *v, GDExtensionVariantType type, size_t count) {
    GDExtensionCallError error;
    godot.variant_construct(type, v, NULL, 0, &error);
    const variant size = variant_from_int((int64_t)count);
    variant_call(v, "resize", (const variant *[]){&size}, 1);
    return packed_size(v) > 0 ? unwrap(v, type) : NULL;
}

variant variant_from_bytes(const void *bytes, size_t size) {
    variant v;
    void *array = create_packed(&v, GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, size);
    if (array) memcpy(godot.packed_byte_array_operator_index(array, 0), bytes, size);
    return v;
}

variant variant_with_vectors(size_t count, lockon_vec3 **vectors) {
    variant v;
    void *array = create_packed(&v, GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, count);
    *vectors = array ? godot.packed_vector3_array_operator_index(array, 0) : NULL;
    return v;
}

void variant_destroy(variant *v) {
    godot.variant_destroy(v);
}

GDExtensionVariantType variant_type(const variant *v) {
    return godot.variant_get_type(v);
}

bool variant_is_null(const variant *v) {
    return !godot.variant_booleanize(v);
}

bool variant_bool(const variant *v) {
    const bool *value = unwrap(v, GDEXTENSION_VARIANT_TYPE_BOOL);
    return value && *value;
}

int64_t variant_int(const variant *v) {
    const int64_t *value = unwrap(v, GDEXTENSION_VARIANT_TYPE_INT);
    return value ? *value : 0;
}

double variant_float(const variant *v) {
    const double *value = unwrap(v, GDEXTENSION_VARIANT_TYPE_FLOAT);
    return value ? *value : 0;
}

lockon_vec3 variant_vec3(const variant *v) {
    const lockon_vec3 *value = unwrap(v, GDEXTENSION_VARIANT_TYPE_VECTOR3);
    return value ? *value : (lockon_vec3){0};
}

char *variant_text(const variant *v) {
    const void *string = unwrap(v, GDEXTENSION_VARIANT_TYPE_STRING);
    const GDExtensionInt length = string ? godot.string_to_utf8_chars(string, NULL, 0) : 0;
    char *text = length > 0 ? calloc((size_t)length + 1, 1) : NULL;
    if (text) godot.string_to_utf8_chars(string, text, length);
    return text;
}

const void *variant_bytes(const variant *v, size_t *size) {
    const void *array = unwrap(v, GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
    *size = array ? packed_size(v) : 0;
    return *size > 0 ? (const void *)godot.packed_byte_array_operator_index_const(array, 0) : "";
}

variant variant_get(const variant *v, const string_name *property) {
    variant value;
    GDExtensionBool valid;
    godot.variant_get_named(v, property, &value, &valid);
    return value;
}

void variant_set(const variant *v, const string_name *property, const variant *value) {
    GDExtensionBool valid;
    godot.variant_set_named((void *)v, property, value, &valid);
}

variant variant_call(const variant *v, const char *method, const variant *const *arguments,
                     size_t count) {
    string_name name = name_create(method);
    variant result;
    GDExtensionCallError error;
    godot.variant_call((void *)v, &name, (const GDExtensionConstVariantPtr *)arguments,
                       (GDExtensionInt)count, &result, &error);
    name_destroy(&name);
    return result;
}

// ---- The class

static string_name own_class, parent_class;

static bool is_editor(void) {
    string_name name = name_create("Engine");
    GDExtensionObjectPtr singleton = godot.global_get_singleton(&name);
    name_destroy(&name);
    variant engine = wrap(GDEXTENSION_VARIANT_TYPE_OBJECT, &singleton);
    const variant answer = variant_call(&engine, "is_editor_hint", NULL, 0);
    variant_destroy(&engine);
    return variant_bool(&answer);
}

// The editor is not shown the class. It is no use there, and Godot 4.5 and 4.6 crash if they quit
// before they have documented a new extension's classes, as a first `--headless --import` does.
void class_register(GDExtensionClassCreateInstance2 create, GDExtensionClassFreeInstance destroy) {
    own_class = name_create(CLASS_NAME);
    parent_class = name_create("RefCounted");
    const GDExtensionClassCreationInfo5 info = {
        .is_exposed = !is_editor(), .create_instance_func = create, .free_instance_func = destroy};
    godot.classdb_register_extension_class5(godot.library, &own_class, &parent_class, &info);
}

// It takes any arguments and returns a Variant. The scripts that call it supply the types.
void class_add_method(const char *name, GDExtensionClassMethodCall function, const void *context) {
    enum { USAGE_NIL_IS_VARIANT = 1 << 17 };
    string_name method_name = name_create(name), no_name = {0};
    void *no_text = NULL;
    GDExtensionPropertyInfo result = {.name = &no_name,
                                      .class_name = &no_name,
                                      .hint_string = &no_text,
                                      .usage = USAGE_NIL_IS_VARIANT};
    const GDExtensionClassMethodInfo info = {
        .name = &method_name,
        .method_userdata = (void *)context,
        .call_func = function,
        .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG,
        .has_return_value = true,
        .return_value_info = &result,
    };
    godot.classdb_register_extension_class_method(godot.library, &own_class, &info);
    name_destroy(&method_name);
}

GDExtensionObjectPtr class_construct(void *instance) {
    GDExtensionObjectPtr object = godot.classdb_construct_object2(&parent_class);
    godot.object_set_instance(object, &own_class, instance);
    return object;
}

void class_unregister(void) {
    godot.classdb_unregister_extension_class(godot.library, &own_class);
    name_destroy(&own_class);
    name_destroy(&parent_class);
}
