// Builds and compares the contract's strings.
//
// A string that is built here is owned: return it to the host, or pass it to `full_string_free`.
// Once it has been appended to, it is followed by a NUL, so it is also a C string.
#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "full.h"

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

// Borrows a C string.
static inline full_string_t text_view(const char *string) {
    return (full_string_t){(uint8_t *)string, strlen(string)};
}

static inline bool text_is(full_string_t text, const char *string) {
    return text.len == strlen(string) && (text.len == 0 || !memcmp(text.ptr, string, text.len));
}

// Makes an owned string longer, and returns where the new bytes go.
static inline uint8_t *text_extend(full_string_t *text, size_t count) {
    // The bindings never free an empty string, so an empty one holds no allocation.
    static uint8_t empty[1];
    size_t old = text->len;
    text->len += count;
    text->ptr = text->len == 0 ? empty : realloc(old ? text->ptr : NULL, text->len + 1);
    if (!text->ptr) abort();
    text->ptr[text->len] = '\0';
    return text->ptr + old;
}

static inline void text_append(full_string_t *text, full_string_t more) {
    uint8_t *end = text_extend(text, more.len);
    if (more.len) memcpy(end, more.ptr, more.len);
}

__attribute__((format(printf, 2, 3)))
static inline void text_append_format(full_string_t *text, const char *format, ...) {
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, values);
    if (length < 0) abort();
    vsnprintf((char *)text_extend(text, (size_t)length), (size_t)length + 1, format, again);
    va_end(again);
    va_end(values);
}

// An owned copy of a C string.
static inline full_string_t text_copy(const char *string) {
    full_string_t text = {0};
    text_append(&text, text_view(string));
    return text;
}

// The length of the UTF-8 character that starts at `bytes`, or 0 if there is none.
static inline size_t utf8_length(const uint8_t *bytes, size_t left) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80) return 1;
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8 || length > left) return 0;
    uint32_t code = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (bytes[i] & 0x3Fu);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

// How many bytes at the start are UTF-8. A string that is not traps when it reaches the host.
static inline size_t utf8_prefix(const uint8_t *bytes, size_t count) {
    size_t valid = 0, length;
    while (valid < count && (length = utf8_length(bytes + valid, count - valid))) valid += length;
    return valid;
}

// An owned string from any bytes, with U+FFFD for each one that is not UTF-8.
static inline full_string_t text_from_bytes(uint8_t *bytes, size_t count) {
    full_string_t text = text_copy("");
    for (size_t at = 0; at < count; at++) {
        size_t valid = utf8_prefix(bytes + at, count - at);
        text_append(&text, (full_string_t){bytes + at, valid});
        at += valid;
        if (at < count) text_append(&text, text_view(REPLACEMENT_CHARACTER));
    }
    return text;
}
