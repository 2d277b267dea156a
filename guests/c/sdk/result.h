// Fills in what `invoke` returns. Each function takes over its string, and returns what `invoke`
// should.
#pragma once

#include "text.h"

typedef paddock_service_types_output_t call_output_t;
typedef paddock_service_types_error_t call_error_t;

static inline bool return_nothing(call_output_t *output) {
    *output = (call_output_t){0};
    return true;
}

static inline bool return_text(call_output_t *output, full_string_t text) {
    paddock_service_types_content_t *part = malloc(sizeof *part);
    if (!part) abort();
    part->tag = PADDOCK_SERVICE_TYPES_CONTENT_TEXT;
    part->val.text = text;
    *output = (call_output_t){.content = {part, 1}};
    return true;
}

// A structured result. The host adds a copy as text.
static inline bool return_json(call_output_t *output, full_string_t json) {
    *output = (call_output_t){.structured = {true, json}};
    return true;
}

static inline bool return_error(call_error_t *error, paddock_service_types_error_kind_t kind,
                                full_string_t message) {
    *error = (call_error_t){.kind = kind, .message = message};
    return false;
}
