// What the parts of `fake_host.h` use to make values that are owned, as the host's are.
#pragma once

#include <time.h>

#include "result.h"

// Puts an item into any of the bindings' lists.
#define FAKE_INSERT(list, at, item) \
    do { \
        size_t place = (at), size = sizeof *(list).ptr; \
        (list).ptr = realloc((list).ptr, ((list).len + 1) * size); \
        if (!(list).ptr) abort(); \
        memmove((list).ptr + place + 1, (list).ptr + place, ((list).len++ - place) * size); \
        (list).ptr[place] = (item); \
    } while (0)

#define FAKE_REMOVE(list, at) \
    do { \
        size_t place = (at), size = sizeof *(list).ptr; \
        memmove((list).ptr + place, (list).ptr + place + 1, (--(list).len - place) * size); \
    } while (0)

static inline full_string_t fake_copy(full_string_t text) {
    full_string_t copy = {0};
    text_append(&copy, text);
    return copy;
}

static inline full_string_t fake_as_text(full_list_u8_t bytes) {
    return (full_string_t){bytes.ptr, bytes.len};
}

static inline full_list_u8_t fake_copy_bytes(full_list_u8_t bytes) {
    return (full_list_u8_t){fake_copy(fake_as_text(bytes)).ptr, bytes.len};
}

// By their bytes, as `memcmp` says it.
static inline int fake_order(full_string_t a, full_string_t b) {
    size_t shared = a.len < b.len ? a.len : b.len;
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

static inline uint64_t fake_now(void) { return (uint64_t)time(NULL) * 1000; }

static inline bool fake_invalid(call_error_t *error, const char *message) {
    return return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_INVALID, text_copy(message));
}
