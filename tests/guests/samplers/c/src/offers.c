// The sampler's resource, prompt and web module. Each export frees what it is given.

#include "json_write.h"
#include "methods.h"

static bool return_not_found(call_error_t *error, const char *message) {
    return return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_NOT_FOUND, text_copy(message));
}

static full_string_t total_text(void) {
    full_string_t text = {0};
    json_append_integer(&text, total);
    return text;
}

bool exports_paddock_service_resources_list_resources(full_string_t *list, call_error_t *error) {
    *list = text_copy(JSON([{"uri": "count://total", "name": "total", "mimeType": "text/plain"}]));
    return true;
}

bool exports_paddock_service_resources_list_resource_templates(full_string_t *list,
                                                               call_error_t *error) {
    *list = text_copy(JSON([{"uriTemplate": "count://{name}", "name": "counts"}]));
    return true;
}

bool exports_paddock_service_resources_read_resource(
    full_string_t *uri, exports_paddock_service_resources_list_content_t *contents,
    call_error_t *error) {
    SCOPED asked = *uri;
    if (!text_is(asked, TOTAL_URI)) return return_not_found(error, "there is no resource there");
    call_output_t output;
    return_text(&output, total_text());
    contents->ptr = output.content.ptr;
    contents->len = output.content.len;
    return true;
}

bool exports_paddock_service_prompts_list_prompts(full_string_t *list, call_error_t *error) {
    *list = text_copy(JSON([{
        "name": "greet",
        "description": "Greets someone.",
        "arguments": [{"name": "name", "description": "Whom to greet.", "required": true}]
    }]));
    return true;
}

bool exports_paddock_service_prompts_get_prompt(full_string_t *name, full_string_t *arguments,
                                                full_string_t *filled, call_error_t *error) {
    SCOPED text = greeting_for(*arguments);
    *filled = text_copy("{\"messages\": [{\"role\": \"user\", "
                        "\"content\": {\"type\": \"text\", \"text\": ");
    json_append_string(filled, text);
    text_append(filled, text_view("}}]}"));
    full_string_free(name);
    full_string_free(arguments);
    return true;
}

static bool respond(paddock_service_http_response_t *response, uint16_t status, const char *header,
                    const char *value, full_string_t body) {
    *response = (paddock_service_http_response_t){.status = status, .body = {body.ptr, body.len}};
    response->headers.ptr = malloc(sizeof *response->headers.ptr);
    if (!response->headers.ptr) abort();
    response->headers.len = 1;
    response->headers.ptr->f0 = text_copy(header);
    response->headers.ptr->f1 = text_copy(value);
    return true;
}

static bool route(paddock_service_http_request_t *request,
                  paddock_service_http_response_t *response, call_error_t *error) {
    if (!text_is(request->url, "/count")) return return_not_found(error, "there is no such page");
    if (!text_is(request->method, "POST")) {
        return respond(response, 200, "content-type", "application/json", total_text());
    }
    // The form has one field, so its value is all that follows the name.
    size_t start = strlen("by="), length = request->body.len;
    full_string_t by = {0};
    if (length > start) by = (full_string_t){request->body.ptr + start, length - start};
    return add_to_total(by, error) && respond(response, 303, "location", "/count", text_copy(""));
}

bool exports_paddock_service_web_handle(paddock_service_http_request_t *request,
                                        paddock_service_http_response_t *response,
                                        call_error_t *error) {
    bool succeeded = route(request, response, error);
    paddock_service_http_request_free(request);
    return succeeded;
}
