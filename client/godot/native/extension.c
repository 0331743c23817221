// The entry point, which gives Godot the class LockonNative. Games use the add-on's scripts, which
// find that class by name, and so can still load and say what is wrong when it is missing.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "methods.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

EXPORTED GDExtensionBool lockon_godot_start(GDExtensionInterfaceGetProcAddress find,
                                            GDExtensionClassLibraryPtr library,
                                            GDExtensionInitialization *initialization);

// A RefCounted does nothing on the notification that Godot may ask for here.
static GDExtensionObjectPtr create_instance(void *context, GDExtensionBool notify) {
    (void)context, (void)notify;
    instance *self = calloc(1, sizeof *self);
    return self ? class_construct(self) : NULL;
}

static void free_instance(void *context, GDExtensionClassInstancePtr pointer) {
    (void)context;
    instance *self = pointer;
    lockon_client_destroy(self->client);
    lockon_camera_destroy(self->camera);
    free(self);
}

static GDExtensionVariantType type_of_letter(char letter) {
    switch (letter) {
    case 'b': return GDEXTENSION_VARIANT_TYPE_BOOL;
    case 'i': return GDEXTENSION_VARIANT_TYPE_INT;
    case 'f': return GDEXTENSION_VARIANT_TYPE_FLOAT;
    case 'v': return GDEXTENSION_VARIANT_TYPE_VECTOR3;
    case 't': return GDEXTENSION_VARIANT_TYPE_STRING;
    case 'p': return GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
    default: return GDEXTENSION_VARIANT_TYPE_OBJECT;
    }
}

static GDExtensionCallError check_call(const method *m, const instance *self,
                                       const variant *const *arguments, GDExtensionInt count) {
    const int32_t wanted = (int32_t)strlen(m->signature);
    if (count != wanted)
        return (GDExtensionCallError){.error = count < wanted
                                                   ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                                   : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS,
                                      .expected = wanted};
    for (int32_t i = 0; i < wanted; i++) {
        const GDExtensionVariantType type = type_of_letter(m->signature[i]),
                                     given = variant_type(arguments[i]);
        const bool is_null_object =
            type == GDEXTENSION_VARIANT_TYPE_OBJECT && given == GDEXTENSION_VARIANT_TYPE_NIL;
        if (given != type && !is_null_object)
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i,
                                          (int32_t)type};
    }
    if (!self || (m->needs_client && !self->client))
        return (GDExtensionCallError){.error = GDEXTENSION_CALL_ERROR_INSTANCE_IS_NULL};
    return (GDExtensionCallError){.error = GDEXTENSION_CALL_OK};
}

static void call_method(void *context, GDExtensionClassInstancePtr self,
                        const GDExtensionConstVariantPtr *pointers, GDExtensionInt count,
                        GDExtensionVariantPtr result, GDExtensionCallError *error) {
    const method *m = context;
    const variant *const *arguments = (const variant *const *)pointers;
    *error = check_call(m, self, arguments, count);
    if (error->error == GDEXTENSION_CALL_OK) *(variant *)result = m->function(self, arguments);
}

static void initialize(void *context, GDExtensionInitializationLevel level) {
    (void)context;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    for (const layout *const *l = generated_layouts; *l; l++) layout_start(*l);
    class_register(create_instance, free_instance);
    for (const method *m = written_methods; m->name; m++) class_add_method(m->name, call_method, m);
    for (const method *m = generated_methods; m->name; m++)
        class_add_method(m->name, call_method, m);
}

static void deinitialize(void *context, GDExtensionInitializationLevel level) {
    (void)context;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    class_unregister();
    for (const layout *const *l = generated_layouts; *l; l++) layout_stop(*l);
}

GDExtensionBool lockon_godot_start(GDExtensionInterfaceGetProcAddress find,
                                   GDExtensionClassLibraryPtr library,
                                   GDExtensionInitialization *initialization) {
    const char *missing = engine_start(find, library);
    if (missing) {
        fprintf(stderr, "Lockon cannot start in this Godot, which has no %s.\n", missing);
        return false;
    }
    *initialization = (GDExtensionInitialization){
        .minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE,
        .initialize = initialize,
        .deinitialize = deinitialize,
    };
    return true;
}
