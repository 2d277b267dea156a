// What each of the sampler's methods does, and how it is described.

#include "methods.h"

#include <unistd.h>

#include "json_read.h"
#include "json_write.h"

full_string_t greeting;
int64_t total;

full_string_t string_argument(full_string_t arguments, const char *name) {
    return json_string(json_member(arguments, name), "");
}

static bool return_errno(call_error_t *error) {
    paddock_service_types_error_kind_t kind = PADDOCK_SERVICE_TYPES_ERROR_KIND_FAILED;
    if (errno == ENOENT) kind = PADDOCK_SERVICE_TYPES_ERROR_KIND_NOT_FOUND;
    if (errno == EACCES || errno == EPERM) kind = PADDOCK_SERVICE_TYPES_ERROR_KIND_DENIED;
    return return_error(error, kind, text_copy(strerror(errno)));
}

static bool return_invalid(call_error_t *error, const char *message) {
    return return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_INVALID, text_copy(message));
}

bool add_to_total(full_string_t json, call_error_t *error) {
    int64_t by = 1, sum;
    if ((json.len && !json_integer(json, &by)) || __builtin_add_overflow(total, by, &sum)) {
        return return_invalid(error, "the total must fit in 64 bits");
    }
    total = sum;
    return true;
}

static bool count(full_string_t arguments, call_output_t *output, call_error_t *error) {
    if (!add_to_total(json_member(arguments, "by"), error)) return false;
    full_string_t json = {0};
    json_append_integer(&json, total);
    return return_json(output, json);
}

full_string_t greeting_for(full_string_t arguments) {
    SCOPED name = string_argument(arguments, "name");
    full_string_t text = {0};
    text_append(&text, greeting);
    text_append(&text, text_view(", "));
    text_append(&text, name);
    text_append(&text, text_view("!"));
    return text;
}

static bool greet(full_string_t arguments, call_output_t *output, call_error_t *error) {
    return return_text(output, greeting_for(arguments));
}

static bool measure(full_string_t arguments, call_output_t *output, call_error_t *error) {
    SCOPED text = string_argument(arguments, "text");
    full_string_t json = {0};
    text_append_format(&json, "{\"bytes\":%zu,\"text\":", text.len);
    json_append_string(&json, text);
    text_append(&json, text_view("}"));
    return return_json(output, json);
}

static bool write_file(full_string_t arguments, call_output_t *output, call_error_t *error) {
    SCOPED path = string_argument(arguments, "path");
    SCOPED text = string_argument(arguments, "text");
    FILE *file = fopen((char *)path.ptr, "wb");
    if (!file) return return_errno(error);
    bool written = fwrite(text.ptr, 1, text.len, file) == text.len;
    return fclose(file) == 0 && written ? return_nothing(output) : return_errno(error);
}

static bool read_file(full_string_t arguments, call_output_t *output, call_error_t *error) {
    SCOPED path = string_argument(arguments, "path");
    FILE *file = fopen((char *)path.ptr, "rb");
    if (!file) return return_errno(error);
    full_string_t text = {0};
    uint8_t chunk[4096];
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, file));) {
        text_append(&text, (full_string_t){chunk, length});
    }
    bool is_text = utf8_prefix(text.ptr, text.len) == text.len;
    bool succeeded = ferror(file) ? return_errno(error)
                     : is_text    ? return_text(output, text)
                                  : return_invalid(error, "the file is not UTF-8");
    if (!succeeded) full_string_free(&text);
    fclose(file);
    return succeeded;
}

static bool fetch(full_string_t arguments, call_output_t *output, call_error_t *error) {
    SCOPED url = string_argument(arguments, "url");
    SCOPED sent = string_argument(arguments, "body");
    paddock_service_http_request_t request = {
        .method = text_view(json_member(arguments, "body").len ? "POST" : "GET"),
        .url = url,
        .body = {sent.ptr, sent.len},
    };
    paddock_service_http_response_t response;
    if (!paddock_service_http_send(&request, &response, error)) return false;

    SCOPED body = text_from_bytes(response.body.ptr, response.body.len);
    full_string_t json = {0};
    text_append_format(&json, "{\"status\":%d,\"body\":", response.status);
    json_append_string(&json, body);
    text_append(&json, text_view("}"));
    paddock_service_http_response_free(&response);
    return return_json(output, json);
}

static bool relay(full_string_t arguments, call_output_t *output, call_error_t *error) {
    SCOPED tool = string_argument(arguments, "tool");
    full_string_t upstream = text_view("server"), passed = json_member(arguments, "arguments");
    return paddock_service_mcp_call_tool(&upstream, &tool, &passed, output, error);
}

static bool reveal(full_string_t arguments, call_output_t *output, call_error_t *error) {
    SCOPED name = string_argument(arguments, "name");
    full_string_t value;
    return paddock_service_secrets_reveal(&name, &value, error) && return_text(output, value);
}

static bool fail(full_string_t arguments, call_output_t *output, call_error_t *error) {
    full_string_t message = string_argument(arguments, "message");
    return return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_NOT_FOUND, message);
}

static bool throw(full_string_t arguments, call_output_t *output, call_error_t *error) {
    full_string_t message = string_argument(arguments, "message");
    return return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_FAILED, message);
}

static bool roll(full_string_t arguments, call_output_t *output, call_error_t *error) {
    uint64_t random;
    if (getentropy(&random, sizeof random) != 0) return return_errno(error);
    full_string_t digits = {0};
    text_append_format(&digits, "%016" PRIx64, random);
    return return_text(output, digits);
}

static bool log_message(full_string_t arguments, call_output_t *output, call_error_t *error) {
    SCOPED message = string_argument(arguments, "message");
    puts((char *)message.ptr);
    // A service never exits, so nothing else would flush it.
    fflush(stdout);
    paddock_service_binding_log(PADDOCK_SERVICE_BINDING_LOG_LEVEL_WARN, &message);
    return return_nothing(output);
}

static bool ask(full_string_t arguments, call_output_t *output, call_error_t *error) {
    static const char *const ACTIONS[] = {"accepted", "declined", "dismissed"};
    SCOPED message = string_argument(arguments, "message");
    paddock_service_user_question_t question = {
        .name = text_view("amount"),
        .message = message,
        .schema = text_view(JSON({
            "type": "object",
            "properties": {"by": {"type": "integer"}, "reason": {"type": "string"}},
            "required": ["by"]
        })),
    };
    paddock_service_user_answer_t answer;
    if (!paddock_service_user_ask(&question, &answer, error)) return false;
    if (answer.tag == PADDOCK_SERVICE_USER_ANSWER_ACCEPTED) {
        SCOPED form = answer.val.accepted;
        if (!add_to_total(json_member(form, "by"), error)) return false;
    }
    return return_text(output, text_copy(ACTIONS[answer.tag]));
}

static bool announce(full_string_t arguments, call_output_t *output, call_error_t *error) {
    SCOPED message = string_argument(arguments, "message");
    paddock_service_binding_progress(0.5, &(double){2}, &message);
    paddock_service_binding_progress(2, NULL, NULL);
    full_string_t event = text_view("announced"), data = json_member(arguments, "message");
    if (!paddock_service_binding_emit(&event, &data, error)) return false;
    full_string_t uri = text_view(TOTAL_URI);
    paddock_service_binding_resource_updated(&uri);
    return return_nothing(output);
}

static bool list_bindings(full_string_t arguments, call_output_t *output, call_error_t *error) {
    SCOPED bindings = {0};
    if (!paddock_service_directory_bindings(&bindings, error)) return false;
    full_string_t names = {0}, rest = json_inside(bindings), binding;
    while (json_next(&rest, &binding)) {
        SCOPED name = string_argument(binding, "name");
        text_append_format(&names, "%s\n", (char *)name.ptr);
    }
    return return_text(output, names);
}

static bool reset(full_string_t arguments, call_output_t *output, call_error_t *error) {
    total = 0;
    return return_nothing(output);
}

#define TYPED(name, type, description) \
    "\"" name "\": {\"type\": \"" type "\", \"description\": \"" description "\"}"
#define STRING(name, description) TYPED(name, "string", description)
#define TIMEOUT TYPED("timeout", "integer", "How many milliseconds it may take.")
#define OBJECT(properties, ...) \
    "{\"type\": \"object\", \"additionalProperties\": false, \"properties\": {" properties "}, " \
    "\"required\": [" #__VA_ARGS__ "]}"

const method_entry_t METHODS[] = {
    {"ToCount", "Adds to the running total, and returns it.",
     OBJECT(TYPED("by", "integer", "How much to add. The default is 1."), ),
     JSON({"type": "integer"}), count},
    {"ToGreet", "Greets someone.", OBJECT(STRING("name", "Whom to greet."), "name"), NULL, greet},
    {"ToMeasure", "Returns a text with its length in UTF-8.",
     OBJECT(STRING("text", "Any text."), "text"),
     OBJECT(TYPED("bytes", "integer", "Its length.") "," STRING("text", "The same text."),
            "bytes", "text"),
     measure},
    {"ToWrite", "Writes a text file.",
     OBJECT(STRING("path", "The file to create or replace.") ","
            STRING("text", "What it will hold."), "path", "text"),
     NULL, write_file},
    {"ToRead", "Reads a text file.", OBJECT(STRING("path", "The file to read."), "path"), NULL,
     read_file},
    {"ToFetch", "Makes an HTTP request.",
     OBJECT(STRING("url", "Where to send it.") ","
            STRING("body", "What to POST. Without it, the request is a GET."), "url"),
     OBJECT(TYPED("status", "integer", "The status code.") "," STRING("body", "The body."),
            "status", "body"),
     fetch},
    {"ToRelay", "Calls a tool of the upstream named `server`.",
     OBJECT(STRING("tool", "The tool's name.") ","
            TYPED("arguments", "object", "The tool's arguments."), "tool", "arguments"),
     NULL, relay},
    {"ToReveal", "Returns the value of a secret.",
     OBJECT(STRING("name", "The secret's name."), "name"), NULL, reveal},
    {"ToFail", "Fails with `not-found`.",
     OBJECT(STRING("message", "The error's message."), "message"), NULL, fail},
    {"ToThrow", "Fails with `failed`.",
     OBJECT(STRING("message", "The error's message."), "message"), NULL, throw},
    {"ToRoll", "Returns 16 random hex digits.", OBJECT("", ), NULL, roll},
    {"ToLog", "Prints a message, and logs it as a warning.",
     OBJECT(STRING("message", "What to say."), "message"), NULL, log_message},
    {"ToAsk", "Asks how much to add to the running total, and returns what the person did.",
     OBJECT(STRING("message", "The question."), "message"), NULL, ask},
    {"ToAnnounce", "Reports progress, sends an event, and says that the total has changed.",
     OBJECT(STRING("message", "What to say."), "message"), NULL, announce},
    {"ToListBindings", "Returns the names of the host's bindings, a line for each.",
     OBJECT("", ), NULL, list_bindings},
    {"ToSwap", "Changes a stored value if it is as expected, and returns whether it was.",
     OBJECT(STRING("key", "Which value.") ","
            STRING("old", "What it must be. Without this, it must be absent.") ","
            STRING("new", "What it becomes. Without this, it is removed."), "key"),
     JSON({"type": "boolean"}), swap_value},
    {"ToMove", "Moves a stored value to a key that is free, and returns whether it was.",
     OBJECT(STRING("key", "Which value.") "," STRING("to", "Its new key."), "key", "to"),
     JSON({"type": "boolean"}), move_value},
    {"ToScan", "Returns stored entries, a line for each.",
     OBJECT(STRING("prefix", "What their keys start with.") ","
            STRING("after", "The key to start past.") ","
            TYPED("reverse", "boolean", "Whether the last comes first."), "prefix"),
     NULL, scan},
    {"ToRemind", "Sets a timer, by default for 50 ms from now, and returns when it is due.",
     OBJECT(STRING("name", "The timer's name.") "," STRING("note", "Its payload.") ","
            TYPED("at", "integer", "A time, in milliseconds since 1970.") ","
            STRING("cron", "A cron line, for New York."), "name", "note"),
     JSON({"type": "integer"}), remind},
    {"ToCancel", "Removes a timer, and returns whether there was one.",
     OBJECT(STRING("name", "The timer's name."), "name"), JSON({"type": "boolean"}), cancel},
    {"ToListTimers", "Returns the timers that are set, a line for each.", OBJECT("", ), NULL,
     list_timers},
    {"ToLookAhead", "Returns when a cron line next comes in New York, and the offset from UTC then.",
     OBJECT(STRING("cron", "The line.") ","
            TYPED("after", "integer", "A time, in milliseconds since 1970."), "cron", "after"),
     NULL, look_ahead},
    {"ToRun", "Runs a script to its end, and returns its ending and both of its outputs.",
     OBJECT(STRING("script", "What `sh` runs.") "," TIMEOUT, "script"), NULL, run_script},
    {"ToStart", "Starts a script that outlasts the call, and returns its id.",
     OBJECT(STRING("script", "What `sh` runs."), "script"), NULL, start_script},
    {"ToTell", "Writes to a process, and returns what it prints next.",
     OBJECT(STRING("id", "Which process.") "," STRING("text", "What to write."), "id", "text"),
     NULL, tell},
    {"ToEnd", "Terminates and closes a process, and returns its ending.",
     OBJECT(STRING("id", "Which process."), "id"), NULL, end_process},
    {"ToListProcesses", "Returns the granted programs and then the open processes, a line for each.",
     OBJECT("", ), NULL, list_processes},
    {"ToCall", "Calls a method of another binding.",
     OBJECT(STRING("method", "Its name, as `Binding.Method`.") ","
            TYPED("arguments", "object", "Its arguments.") "," TIMEOUT, "method", "arguments"),
     NULL, call_method},
    {"ToListMethods", "Returns the methods that it may call, a line for each.", OBJECT("", ), NULL,
     list_granted_methods},
    {"ToGetTimeLeft", "Returns how many milliseconds this call has left.", OBJECT("", ),
     JSON({"type": "integer"}), get_time_left},
    {"Reset", "Sets the running total to 0.", OBJECT("", ), NULL, reset},
    {0},
};
