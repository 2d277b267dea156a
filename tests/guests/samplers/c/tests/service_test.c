// The sampler on the fake host, which is a test of both.

#include <assert.h>

#include "fake_host.h"
#include "json_write.h"

static bool returns(const char *method, const char *arguments, const char *expected) {
    return fake_call(method, arguments) && text_is(fake_host.result, expected);
}

static bool is_denied(const char *method, const char *arguments) {
    return !fake_call(method, arguments) &&
           fake_host.error_kind == PADDOCK_SERVICE_TYPES_ERROR_KIND_DENIED;
}

static bool echo_method(paddock_service_http_request_t *request,
                        paddock_service_http_response_t *response, call_error_t *error) {
    full_string_t body = {0};
    text_append(&body, request->method);
    *response = (paddock_service_http_response_t){.status = 201, .body = {body.ptr, body.len}};
    return true;
}

static bool echo_arguments(full_string_t *upstream, full_string_t *tool, full_string_t *arguments,
                           call_output_t *output, call_error_t *error) {
    full_string_t json = {0};
    text_append(&json, *arguments);
    return return_json(output, json);
}

static void state_and_config_reach_the_methods(void) {
    assert(returns("ToGreet", JSON({"name": "Ada"}), "Hi, Ada!"));
    assert(returns("ToCount", "{}", "1"));
    assert(returns("ToCount", JSON({"by": 4}), "5"));
    assert(returns("Reset", "{}", ""));
    assert(returns("ToCount", "{}", "1"));
    assert(returns("ToLog", JSON({"message": "noted"}), ""));
    assert(text_is(fake_host.log, "noted\n"));
}

static void only_what_was_set_up_is_granted(void) {
    const char *post = JSON({"url": "https://example.com", "body": ""});
    assert(is_denied("ToFetch", post));
    fake_host.send = echo_method;
    assert(returns("ToFetch", post, JSON({"status":201,"body":"POST"})));

    const char *relayed = JSON({"tool": "echo", "arguments": {"a": [1]}});
    assert(is_denied("ToRelay", relayed));
    fake_host.call_tool = echo_arguments;
    assert(returns("ToRelay", relayed, JSON({"a": [1]})));

    fake_host.secret_name = "KEY";
    fake_host.secret_value = "hunter2";
    assert(is_denied("ToReveal", JSON({"name": "OTHER"})));
    assert(returns("ToReveal", JSON({"name": "KEY"}), "hunter2"));
}

static void an_unknown_method_is_not_found(void) {
    assert(!fake_call("ToFly", "{}"));
    assert(fake_host.error_kind == PADDOCK_SERVICE_TYPES_ERROR_KIND_NOT_FOUND);
}

int main(void) {
    fake_host.config = JSON({"greeting": "Hi"});
    assert(fake_initialize());
    state_and_config_reach_the_methods();
    only_what_was_set_up_is_granted();
    an_unknown_method_is_not_found();
    puts("passed");
}
