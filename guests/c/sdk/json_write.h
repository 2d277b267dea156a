// Appends JSON values to an owned string. `text_append_format` does the keys and punctuation.
#pragma once

#include <inttypes.h>
#include <math.h>

#include "text.h"

// Turns JSON that is written in the source, with no quoting, into a C string.
#define JSON(...) #__VA_ARGS__

static inline void json_append_escape(full_string_t *json, uint8_t byte) {
    static const char meanings[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *meaning = memchr(meanings, byte, sizeof meanings - 1);
    if (meaning) text_append_format(json, "\\%c", letters[meaning - meanings]);
    else text_append_format(json, "\\u%04x", byte);
}

// Appends UTF-8 text in quotes.
static inline void json_append_string(full_string_t *json, full_string_t text) {
    text_append(json, text_view("\""));
    size_t written = 0;
    for (size_t at = 0; at < text.len; at++) {
        uint8_t byte = text.ptr[at];
        if (byte >= ' ' && byte != '"' && byte != '\\') continue;
        text_append(json, (full_string_t){text.ptr + written, at - written});
        json_append_escape(json, byte);
        written = at + 1;
    }
    if (text.len) text_append(json, (full_string_t){text.ptr + written, text.len - written});
    text_append(json, text_view("\""));
}

static inline void json_append_integer(full_string_t *json, int64_t integer) {
    text_append_format(json, "%" PRId64, integer);
}

// Appends a number that reads back the same, or `null` for what JSON cannot hold.
static inline void json_append_number(full_string_t *json, double number) {
    if (isfinite(number)) text_append_format(json, "%.17g", number);
    else text_append(json, text_view("null"));
}
