// The sampler in C: the service that one behaviour suite calls in every language.

#define OFFERS_INSTRUCTIONS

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
}]);

void exports_paddock_service_service_identity(paddock_service_types_service_identity_t *identity) {
    full_string_t *offered = malloc(sizeof *offered);
    if (!offered) abort();
    *offered = text_copy("instructions");
    *identity = (paddock_service_types_service_identity_t){
        .name = text_copy("SamplerService"),
        .version = text_copy("0.1.0"),
        .description = text_copy("Shows what a service can do."),
        .scope = PADDOCK_SERVICE_TYPES_SCOPE_PER_BINDING,
        .lifetime = PADDOCK_SERVICE_TYPES_LIFETIME_SHARED,
        .config_schema = {true, text_copy(CONFIG_SCHEMA)},
        .needs = text_copy(NEEDS),
        .offers = {offered, 1},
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
    return list_methods(METHODS, methods);
}

bool exports_paddock_service_service_invoke(full_string_t *method, full_string_t *arguments,
                                            call_output_t *output, call_error_t *error) {
    return run_method(METHODS, method, arguments, output, error);
}

void exports_paddock_service_instructions_instructions(full_string_t *instructions) {
    *instructions = text_copy("Sample freely.");
}
