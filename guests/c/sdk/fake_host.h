// A fake host, for a service's native tests. Include it in one file of the test program.
//
// What a test did not set in `fake_host` is denied. Nothing is checked against a schema.
#pragma once

#include "fake_values.h"

// What a fake program does.
typedef struct {
    const char *output, *errors; // What it writes to each channel. NULL is nothing.
    int32_t code;
    bool goes_on; // It runs until it is signalled.
} fake_run_t;

static struct {
    const char *name;   // The binding's name and key. NULL is "test".
    const char *config; // NULL is "{}".
    const char *secret_name, *secret_value;
    const char *answer;    // The JSON object that answers each question. NULL declines.
    const char *directory; // The JSON array of bindings.
    const char *program;   // The one that is granted.
    bool store_is_full;    // Every write to the store fails.
    uint64_t time_spent;   // How many milliseconds of each call's minute have gone.

    fake_run_t (*run)(paddock_service_process_command_t *); // NULL prints nothing, and succeeds.

    // These answer the imports of the same names, and return owned values as the host does.
    bool (*send)(paddock_service_http_request_t *, paddock_service_http_response_t *,
                 call_error_t *);
    bool (*call_tool)(full_string_t *upstream, full_string_t *tool, full_string_t *arguments,
                      call_output_t *, call_error_t *);
    bool (*call)(full_string_t *method, full_string_t *arguments, call_output_t *, call_error_t *);
    bool (*methods)(paddock_service_services_list_method_t *, call_error_t *);

    // The rest is for the test to read.
    full_string_t log, questions, updated_resources; // A line for each message or URI.
    full_string_t events;                            // A line for each: its name, a space, its data.
    double progress;                                 // What was last reported as done.
    unsigned method_changes;
    full_string_t input;  // All that was written to processes.
    full_string_t result; // The last call's first text, structured data or error message.
    paddock_service_types_error_kind_t error_kind;
} fake_host;

static inline void fake_keep_result(full_string_t result) {
    full_string_free(&fake_host.result);
    text_append(&fake_host.result, result);
}

static inline bool fake_keep_error(call_error_t *error) {
    fake_host.error_kind = error->kind;
    fake_keep_result(error->message);
    paddock_service_types_error_free(error);
    return false;
}

// Initializes the service, and says whether that succeeded.
static inline bool fake_initialize(void) {
    call_error_t error;
    return exports_paddock_service_service_initialize(&error) || fake_keep_error(&error);
}

// Calls a method, and says whether it succeeded.
static inline bool fake_call(const char *method, const char *arguments) {
    full_string_t name = text_copy(method), json = text_copy(arguments);
    call_output_t output;
    call_error_t error;
    if (!exports_paddock_service_service_invoke(&name, &json, &output, &error)) {
        return fake_keep_error(&error);
    }
    if (output.content.len && output.content.ptr->tag == PADDOCK_SERVICE_TYPES_CONTENT_TEXT) {
        fake_keep_result(output.content.ptr->val.text);
    } else {
        fake_keep_result(output.structured.is_some ? output.structured.val : text_view(""));
    }
    paddock_service_types_output_free(&output);
    return true;
}

static inline bool fake_deny(call_error_t *error, const char *what) {
    full_string_t message = text_copy("the fake host does not grant ");
    text_append(&message, text_view(what));
    return return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_DENIED, message);
}

static inline void fake_keep_line(full_string_t *lines, full_string_t line) {
    text_append(lines, line);
    text_append(lines, text_view("\n"));
}

// The imports. Those that only deny have no use for their parameters.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

void paddock_service_binding_name(full_string_t *name) {
    *name = text_copy(fake_host.name ? fake_host.name : "test");
}

void paddock_service_binding_key(full_string_t *key) { paddock_service_binding_name(key); }

void paddock_service_binding_config(full_string_t *config) {
    *config = text_copy(fake_host.config ? fake_host.config : "{}");
}

void paddock_service_binding_caller(full_string_t *caller) { *caller = text_copy("{}"); }

uint64_t paddock_service_binding_time_left(void) {
    return fake_host.time_spent < 60000 ? 60000 - fake_host.time_spent : 0;
}

void paddock_service_binding_log(paddock_service_binding_log_level_t level, full_string_t *line) {
    fake_keep_line(&fake_host.log, *line);
}

void paddock_service_binding_progress(double done, double *total, full_string_t *message) {
    fake_host.progress = done;
}

bool paddock_service_binding_emit(full_string_t *name, full_string_t *data, call_error_t *error) {
    text_append(&fake_host.events, *name);
    text_append(&fake_host.events, text_view(" "));
    fake_keep_line(&fake_host.events, *data);
    return true;
}

void paddock_service_binding_resource_updated(full_string_t *uri) {
    fake_keep_line(&fake_host.updated_resources, *uri);
}

void paddock_service_binding_methods_changed(void) { fake_host.method_changes++; }

bool paddock_service_user_ask(paddock_service_user_question_t *question,
                              paddock_service_user_answer_t *answer, call_error_t *error) {
    fake_keep_line(&fake_host.questions, question->message);
    answer->tag = fake_host.answer ? PADDOCK_SERVICE_USER_ANSWER_ACCEPTED
                                   : PADDOCK_SERVICE_USER_ANSWER_DECLINED;
    if (fake_host.answer) answer->val.accepted = text_copy(fake_host.answer);
    return true;
}

bool paddock_service_directory_bindings(full_string_t *bindings, call_error_t *error) {
    if (!fake_host.directory) return fake_deny(error, "the directory");
    *bindings = text_copy(fake_host.directory);
    return true;
}

bool paddock_service_http_send(paddock_service_http_request_t *request,
                               paddock_service_http_response_t *response, call_error_t *error) {
    return fake_host.send ? fake_host.send(request, response, error) : fake_deny(error, "HTTP");
}

void paddock_service_secrets_names(full_list_string_t *names) {
    *names = (full_list_string_t){0};
    if (!fake_host.secret_name) return;
    *names = (full_list_string_t){malloc(sizeof *names->ptr), 1};
    if (!names->ptr) abort();
    names->ptr[0] = text_copy(fake_host.secret_name);
}

bool paddock_service_secrets_reveal(full_string_t *name, full_string_t *value,
                                    call_error_t *error) {
    if (!fake_host.secret_name || !text_is(*name, fake_host.secret_name)) {
        return fake_deny(error, "that secret");
    }
    *value = text_copy(fake_host.secret_value);
    return true;
}

void paddock_service_mcp_upstreams(full_list_string_t *names) { *names = (full_list_string_t){0}; }

bool paddock_service_mcp_call_tool(full_string_t *upstream, full_string_t *tool,
                                   full_string_t *arguments, call_output_t *output,
                                   call_error_t *error) {
    return fake_host.call_tool ? fake_host.call_tool(upstream, tool, arguments, output, error)
                               : fake_deny(error, "tools");
}

bool paddock_service_services_call(full_string_t *method, full_string_t *arguments,
                                   uint32_t *timeout_ms, call_output_t *output,
                                   call_error_t *error) {
    return fake_host.call ? fake_host.call(method, arguments, output, error)
                          : fake_deny(error, "other services");
}

bool paddock_service_services_methods(paddock_service_services_list_method_t *methods,
                                      call_error_t *error) {
    *methods = (paddock_service_services_list_method_t){0};
    return !fake_host.methods || fake_host.methods(methods, error);
}

#include "fake_process.h"
#include "fake_store.h"
#include "fake_timers.h"

#define FAKE_DENIES(import, ...) \
    bool paddock_service_##import(__VA_ARGS__, call_error_t *error) { \
        return fake_deny(error, #import); \
    }

FAKE_DENIES(mcp_initialize, full_string_t *upstream, paddock_service_mcp_server_info_t *server)
FAKE_DENIES(mcp_ping, full_string_t *upstream)
FAKE_DENIES(mcp_list_tools, full_string_t *upstream, paddock_service_mcp_list_method_t *tools)
FAKE_DENIES(mcp_list_resources, full_string_t *upstream, full_string_t *resources)
FAKE_DENIES(mcp_list_resource_templates, full_string_t *upstream, full_string_t *templates)
FAKE_DENIES(mcp_read_resource, full_string_t *upstream, full_string_t *uri,
            paddock_service_mcp_list_content_t *contents)
FAKE_DENIES(mcp_list_prompts, full_string_t *upstream, full_string_t *prompts)
FAKE_DENIES(mcp_get_prompt, full_string_t *upstream, full_string_t *prompt,
            full_string_t *arguments, full_string_t *filled)
FAKE_DENIES(secret_store_names, full_list_string_t *names)
FAKE_DENIES(secret_store_add, full_string_t *name, full_string_t *value)

#pragma GCC diagnostic pop
