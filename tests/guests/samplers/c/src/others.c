// The sampler's use of programs and of other services.

#include "json_read.h"
#include "json_write.h"
#include "methods.h"

#define STDOUT PADDOCK_SERVICE_PROCESS_CHANNEL_STDOUT
#define STDERR PADDOCK_SERVICE_PROCESS_CHANNEL_STDERR

static void append_ending(full_string_t *text, paddock_service_process_option_ending_t ending) {
    if (!ending.is_some) {
        text_append(text, text_view("running"));
    } else if (ending.val.tag == PADDOCK_SERVICE_PROCESS_ENDING_EXITED) {
        text_append_format(text, "exited %" PRId32, ending.val.val.exited);
    } else if (ending.val.tag == PADDOCK_SERVICE_PROCESS_ENDING_SIGNALLED) {
        text_append_format(text, "signalled %" PRId32, ending.val.val.signalled);
    } else {
        text_append(text, text_view("timed-out"));
    }
}

static bool await_ending(full_string_t *text, full_string_t id, call_error_t *error) {
    paddock_service_process_status_t status;
    if (!paddock_service_process_wait(&id, UINT32_MAX, &status, error)) return false;
    append_ending(text, status.ending);
    paddock_service_process_status_free(&status);
    return true;
}

static bool append_output(full_string_t *text, full_string_t id,
                          paddock_service_process_channel_t channel, uint64_t cursor,
                          call_error_t *error) {
    paddock_service_process_chunk_t chunk;
    if (!paddock_service_process_read(&id, channel, cursor, UINT32_MAX, 30000, &chunk, error)) {
        return false;
    }
    SCOPED read = text_from_bytes(chunk.data.ptr, chunk.data.len);
    text_append(text, read);
    paddock_service_process_chunk_free(&chunk);
    return true;
}

static bool launch(full_string_t arguments, bool keep, full_string_t *id, call_error_t *error) {
    SCOPED script = string_argument(arguments, "script");
    int64_t timeout = 0;
    bool has_timeout = json_integer(json_member(arguments, "timeout"), &timeout);
    full_string_t args[] = {text_view("-c"), script};
    paddock_service_process_command_t command = {
        .program = text_view("sh"),
        .args = {args, 2},
        .label = text_view("sample"),
        .keep = keep,
        .timeout_ms = {has_timeout, (uint64_t)timeout},
    };
    return paddock_service_process_start(&command, id, error);
}

static bool return_copy(call_output_t *output, full_string_t text) {
    full_string_t copy = {0};
    text_append(&copy, text);
    return return_text(output, copy);
}

METHOD(run_script) {
    SCOPED id = {0};
    SCOPED text = {0};
    if (!launch(arguments, false, &id, error)) return false;
    if (!paddock_service_process_close_input(&id, error)) return false;
    if (!await_ending(&text, id, error)) return false;
    for (uint8_t channel = STDOUT; channel <= STDERR; channel++) {
        text_append(&text, text_view("|"));
        if (!append_output(&text, id, channel, 0, error)) return false;
    }
    return paddock_service_process_close(&id, error) && return_copy(output, text);
}

METHOD(start_script) {
    full_string_t id;
    return launch(arguments, true, &id, error) && return_text(output, id);
}

METHOD(tell) {
    SCOPED id = string_argument(arguments, "id");
    SCOPED text = string_argument(arguments, "text");
    paddock_service_process_status_t status;
    if (!paddock_service_process_wait(&id, 0, &status, error)) return false;
    uint64_t cursor = status.stdout_bytes;
    paddock_service_process_status_free(&status);

    full_list_u8_t data = {text.ptr, text.len};
    full_string_t printed = {0};
    uint32_t taken;
    return paddock_service_process_write(&id, &data, UINT32_MAX, &taken, error) &&
           append_output(&printed, id, STDOUT, cursor, error) && return_text(output, printed);
}

METHOD(end_process) {
    SCOPED id = string_argument(arguments, "id");
    SCOPED text = {0};
    paddock_service_process_signal_kind_t kind = PADDOCK_SERVICE_PROCESS_SIGNAL_KIND_TERMINATE;
    return paddock_service_process_signal(&id, kind, error) && await_ending(&text, id, error) &&
           paddock_service_process_close(&id, error) && return_copy(output, text);
}

METHOD(list_processes) {
    full_string_t lines = {0};
    full_list_string_t programs;
    paddock_service_process_programs(&programs);
    for (size_t i = 0; i < programs.len; i++) {
        text_append_format(&lines, "%.*s\n", SPAN(programs.ptr[i]));
    }
    full_list_string_free(&programs);

    paddock_service_process_list_status_t all;
    paddock_service_process_all(&all);
    for (size_t i = 0; i < all.len; i++) {
        text_append_format(&lines, "%.*s %.*s ", SPAN(all.ptr[i].id), SPAN(all.ptr[i].label));
        append_ending(&lines, all.ptr[i].ending);
        text_append(&lines, text_view("\n"));
    }
    paddock_service_process_list_status_free(&all);
    return return_text(output, lines);
}

METHOD(call_method) {
    SCOPED method = string_argument(arguments, "method");
    full_string_t passed = json_member(arguments, "arguments");
    int64_t timeout = 0;
    bool has_timeout = json_integer(json_member(arguments, "timeout"), &timeout);
    uint32_t within = (uint32_t)timeout;
    return paddock_service_services_call(&method, &passed, has_timeout ? &within : NULL, output,
                                         error);
}

METHOD(list_granted_methods) {
    paddock_service_services_list_method_t all;
    if (!paddock_service_services_methods(&all, error)) return false;
    full_string_t lines = {0};
    for (size_t i = 0; i < all.len; i++) {
        text_append_format(&lines, "%.*s\n", SPAN(all.ptr[i].name));
    }
    paddock_service_services_list_method_free(&all);
    return return_text(output, lines);
}

METHOD(get_time_left) {
    full_string_t json = {0};
    json_append_integer(&json, (int64_t)paddock_service_binding_time_left());
    return return_json(output, json);
}
