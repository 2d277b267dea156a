// The sampler in C: the service that one behaviour suite calls in every language.

#define OFFERS_INSTRUCTIONS
#define OFFERS_PROMPTS
#define OFFERS_RESOURCES
#define OFFERS_WAKE
#define OFFERS_WEB

#include "json_read.h"
#include "json_write.h"
#include "methods.h"
#include "optional_exports.h"

static const char CONFIG_SCHEMA[] = JSON({
    "type": "object",
    "properties": {
        "greeting": {
            "type": "string",
            "default": "Hello",
            "description": "The word that a greeting starts with."
        }
    }
});

static const char NEEDS[] = JSON([{
    "kind": "root",
    "name": "/data",
    "purpose": "Files to write and read",
    "write": true,
    "optional": true
}, {
    "kind": "directory",
    "name": "directory",
    "purpose": "To list the bindings",
    "optional": true
}, {
    "kind": "program",
    "name": "sh",
    "purpose": "To run scripts",
    "optional": true
}, {
    "kind": "service",
    "name": "T.ToCount",
    "purpose": "To count elsewhere",
    "optional": true
}, {
    "kind": "public",
    "name": "/count",
    "purpose": "To show the total to anyone",
    "optional": true
}]);

static const char *const OFFERS[] = {"instructions", "prompts", "resources", "wake", "web"};

void exports_paddock_service_service_identity(paddock_service_types_service_identity_t *identity) {
    size_t count = sizeof OFFERS / sizeof *OFFERS;
    full_string_t *offered = calloc(count, sizeof *offered);
    if (!offered) abort();
    for (size_t i = 0; i < count; i++) offered[i] = text_copy(OFFERS[i]);
    *identity = (paddock_service_types_service_identity_t){
        .name = text_copy("SamplerService"),
        .version = text_copy("0.1.0"),
        .description = text_copy("Shows what a service can do."),
        .scope = PADDOCK_SERVICE_TYPES_SCOPE_PER_BINDING,
        .lifetime = PADDOCK_SERVICE_TYPES_LIFETIME_SHARED,
        .config_schema = {true, text_copy(CONFIG_SCHEMA)},
        .needs = text_copy(NEEDS),
        .offers = {offered, count},
    };
}

bool exports_paddock_service_service_initialize(call_error_t *error) {
    full_string_t config;
    paddock_service_binding_config(&config);
    greeting = json_string(json_member(config, "greeting"), "Hello");
    full_string_free(&config);
    return true;
}

bool exports_paddock_service_service_methods(exports_paddock_service_service_list_method_t *methods,
                                             call_error_t *error) {
    list_methods(METHODS, methods);
    for (size_t i = 0; i < methods->len; i++) {
        paddock_service_types_method_t *method = &methods->ptr[i];
        method->extra.is_some = text_is(method->name, "ToAnnounce");
        if (method->extra.is_some) method->extra.val = text_copy(JSON({"alias": "announce"}));
    }
    return true;
}

bool exports_paddock_service_service_invoke(full_string_t *method, full_string_t *arguments,
                                            call_output_t *output, call_error_t *error) {
    return run_method(METHODS, method, arguments, output, error);
}

void exports_paddock_service_instructions_instructions(full_string_t *instructions) {
    *instructions = text_copy("Sample freely.");
}
