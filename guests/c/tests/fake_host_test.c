// The fake imports and default exports that the sampler does not use.

#include <assert.h>

#include "fake_host.h"
#include "json_write.h"
#include "optional_exports.h"

static void what_the_caller_is_told_is_kept(void) {
    full_string_t name = text_view("saved"), data = text_view("1"), uri = text_view("notes/a");
    call_error_t error;
    paddock_service_binding_progress(2, NULL, NULL);
    paddock_service_binding_resource_updated(&uri);
    assert(paddock_service_binding_emit(&name, &data, &error));

    assert(fake_host.progress == 2);
    assert(text_is(fake_host.updated_resources, "notes/a\n"));
    assert(text_is(fake_host.events, "saved 1\n"));
}

static void a_question_is_declined_until_it_has_an_answer(void) {
    paddock_service_user_question_t question = {.message = text_view("Sure?")};
    paddock_service_user_answer_t answer;
    call_error_t error;
    assert(paddock_service_user_ask(&question, &answer, &error));
    assert(answer.tag == PADDOCK_SERVICE_USER_ANSWER_DECLINED);

    fake_host.answer = JSON({"sure": true});
    assert(paddock_service_user_ask(&question, &answer, &error));
    assert(text_is(answer.val.accepted, fake_host.answer));
    assert(text_is(fake_host.questions, "Sure?\nSure?\n"));
    paddock_service_user_answer_free(&answer);
}

static void the_directory_is_denied_until_it_is_set(void) {
    full_string_t bindings;
    call_error_t error;
    assert(!paddock_service_directory_bindings(&bindings, &error));
    fake_keep_error(&error);
    assert(fake_host.error_kind == PADDOCK_SERVICE_TYPES_ERROR_KIND_DENIED);

    fake_host.directory = "[]";
    assert(paddock_service_directory_bindings(&bindings, &error) && text_is(bindings, "[]"));
    full_string_free(&bindings);
}

static void a_page_that_is_not_offered_is_not_found(void) {
    paddock_service_http_request_t request = {.method = text_copy("GET"), .url = text_copy("/")};
    paddock_service_http_response_t response;
    call_error_t error;
    assert(!exports_paddock_service_web_handle(&request, &response, &error));
    fake_keep_error(&error);
    assert(fake_host.error_kind == PADDOCK_SERVICE_TYPES_ERROR_KIND_NOT_FOUND);
}

int main(void) {
    what_the_caller_is_told_is_kept();
    a_question_is_declined_until_it_has_an_answer();
    the_directory_is_denied_until_it_is_set();
    a_page_that_is_not_offered_is_not_found();
    puts("passed");
}
