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

static void the_store_swaps_moves_and_scans(void) {
    assert(returns("ToSwap", JSON({"key": "k/b", "new": "2"}), "true"));
    assert(returns("ToSwap", JSON({"key": "k/b", "new": "3"}), "false"));
    assert(returns("ToSwap", JSON({"key": "k/a", "new": ""}), "true"));
    assert(returns("ToSwap", JSON({"key": "k", "new": "outside"}), "true"));
    assert(returns("ToMove", JSON({"key": "k/a", "to": "k/b"}), "false"));
    assert(returns("ToMove", JSON({"key": "k/a", "to": "k/c"}), "true"));
    assert(returns("ToScan", JSON({"prefix": "k/"}), "k/b=2\nk/c=\n"));
    assert(returns("ToScan", JSON({"prefix": "k/", "reverse": true, "after": "k/c"}), "k/b=2\n"));
    assert(!fake_call("ToSwap", JSON({"key": ""})));

    fake_host.store_is_full = true;
    assert(!fake_call("ToMove", JSON({"key": "k/b", "to": "k/longer"})));
    fake_host.store_is_full = false;
    assert(returns("ToSwap", JSON({"key": "k/b", "old": "2"}), "true"));
    assert(returns("ToScan", JSON({"prefix": "k/"}), "k/c=\n"));
}

static void a_timer_is_spent_once_its_wake_up_succeeds(void) {
    assert(fake_call("ToRemind", JSON({"name": "a", "note": "flaky", "at": 4102444800000})));
    assert(!fake_wake("a", false));
    assert(returns("ToListTimers", "{}", "a flaky 4102444800000 once\n"));
    assert(fake_wake("a", true));
    assert(returns("ToScan", JSON({"prefix": "woke/"}), "woke/a=[\"flaky\",4102444800000,2,true]\n"));
    assert(!fake_wake("a", false));

    assert(fake_call("ToRemind", JSON({"name": "b", "note": "", "cron": "@daily"})));
    assert(fake_wake("b", false) && fake_wake("b", false));
    assert(returns("ToCancel", JSON({"name": "b"}), "true"));
    assert(returns("ToListTimers", "{}", ""));
}

static fake_run_t shell(paddock_service_process_command_t *command) {
    if (text_is(command->args.ptr[1], "cat")) return (fake_run_t){.goes_on = true};
    return (fake_run_t){.output = "out", .errors = "err", .code = 3};
}

static void a_program_runs_once_it_is_granted(void) {
    assert(is_denied("ToRun", JSON({"script": "ls"})));
    fake_host.program = "sh";
    fake_host.run = shell;
    assert(returns("ToRun", JSON({"script": "ls"}), "exited 3|out|err"));
    assert(returns("ToStart", JSON({"script": "cat"}), "p2"));
    assert(returns("ToTell", JSON({"id": "p2", "text": "hay"}), ""));
    assert(text_is(fake_host.input, "hay"));
    assert(returns("ToListProcesses", "{}", "sh\np2 sample running\n"));
    assert(returns("ToEnd", JSON({"id": "p2"}), "signalled 15"));
    assert(!fake_call("ToEnd", JSON({"id": "p2"})));
}

static bool echo_call(full_string_t *method, full_string_t *arguments, call_output_t *output,
                      call_error_t *error) {
    return echo_arguments(NULL, method, arguments, output, error);
}

static void another_service_is_called_once_it_is_granted(void) {
    const char *called = JSON({"method": "T.ToEcho", "arguments": {"a": 1}});
    assert(is_denied("ToCall", called) && returns("ToListMethods", "{}", ""));
    fake_host.call = echo_call;
    assert(returns("ToCall", called, JSON({"a": 1})));
    fake_host.time_spent = 59000;
    assert(returns("ToGetTimeLeft", "{}", "1000"));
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
    the_store_swaps_moves_and_scans();
    a_timer_is_spent_once_its_wake_up_succeeds();
    a_program_runs_once_it_is_granted();
    another_service_is_called_once_it_is_granted();
    an_unknown_method_is_not_found();
    puts("passed");
}
