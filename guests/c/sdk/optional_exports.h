// Defines the optional exports that a service does not offer, since the world has them all.
//
// Include it in one file. To offer an interface, define its macro first, write its functions, and
// list it in the identity's `offers`: the host calls no others.
#pragma once

#include "result.h"

static inline bool not_offered(call_error_t *error) {
    return return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_NOT_FOUND,
                        text_copy("the service does not offer this"));
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

#ifndef OFFERS_INSTRUCTIONS
void exports_paddock_service_instructions_instructions(full_string_t *instructions) {
    *instructions = (full_string_t){0};
}
#endif

#ifndef OFFERS_STOP
void exports_paddock_service_stop_stop(void) {}
#endif

#ifndef OFFERS_RESOURCES
bool exports_paddock_service_resources_list_resources(full_string_t *list, call_error_t *error) {
    return not_offered(error);
}

bool exports_paddock_service_resources_list_resource_templates(full_string_t *list,
                                                               call_error_t *error) {
    return not_offered(error);
}

bool exports_paddock_service_resources_read_resource(
    full_string_t *uri, exports_paddock_service_resources_list_content_t *contents,
    call_error_t *error) {
    full_string_free(uri);
    return not_offered(error);
}
#endif

#ifndef OFFERS_PROMPTS
bool exports_paddock_service_prompts_list_prompts(full_string_t *list, call_error_t *error) {
    return not_offered(error);
}

bool exports_paddock_service_prompts_get_prompt(full_string_t *name, full_string_t *arguments,
                                                full_string_t *filled, call_error_t *error) {
    full_string_free(name);
    full_string_free(arguments);
    return not_offered(error);
}
#endif

#ifndef OFFERS_WAKE
bool exports_paddock_service_wake_wake(exports_paddock_service_wake_wake_up_t *wake_up,
                                       call_error_t *error) {
    exports_paddock_service_wake_wake_up_free(wake_up);
    return not_offered(error);
}
#endif

#ifndef OFFERS_WEB
bool exports_paddock_service_web_handle(paddock_service_http_request_t *request,
                                        paddock_service_http_response_t *response,
                                        call_error_t *error) {
    paddock_service_http_request_free(request);
    return not_offered(error);
}
#endif

#pragma GCC diagnostic pop
