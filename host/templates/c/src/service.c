#include "json_read.h"
#include "json_write.h"
#include "method_table.h"
#include "optional_exports.h"

static int64_t greetings;

static bool greet(full_string_t arguments, call_output_t *output, call_error_t *error) {
    full_string_t name = json_string(json_member(arguments, "name"), "");
    full_string_t greeting = text_copy("Hello, ");
    text_append(&greeting, name);
    text_append(&greeting, text_view("!"));
    full_string_free(&name);
    greetings++;
    return return_text(output, greeting);
}

static bool count_greetings(full_string_t arguments, call_output_t *output, call_error_t *error) {
    full_string_t json = {0};
    json_append_integer(&json, greetings);
    return return_json(output, json);
}

static const method_entry_t METHODS[] = {
    {
        .name = "ToGreet",
        .description = "Greets someone by name.",
        .input_schema = JSON({
            "type": "object",
            "properties": {"name": {"type": "string", "description": "Whom to greet."}},
            "required": ["name"],
            "additionalProperties": false
        }),
        .run = greet,
    },
    {
        .name = "ToCountGreetings",
        .description = "Returns how many greetings there have been.",
        .input_schema = JSON({"type": "object", "additionalProperties": false}),
        .output_schema = JSON({"type": "integer"}),
        .run = count_greetings,
    },
    {0},
};

void exports_paddock_service_service_identity(paddock_service_types_service_identity_t *identity) {
    *identity = (paddock_service_types_service_identity_t){
        .name = text_copy("TemplateNameService"),
        .version = text_copy("0.1.0"),
        .description = text_copy("Greets people, and counts the greetings."),
        .scope = PADDOCK_SERVICE_TYPES_SCOPE_PER_BINDING,
        .lifetime = PADDOCK_SERVICE_TYPES_LIFETIME_SHARED,
        .needs = text_copy("[]"),
    };
}

bool exports_paddock_service_service_initialize(call_error_t *error) {
    greetings = 0;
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
