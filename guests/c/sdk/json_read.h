// Reads JSON in place. A value is a borrowed slice of the text, and is empty where it is absent.
//
// The host has already checked arguments and config, so this is no validator. On text that is not
// JSON it stays within bounds, and its answers mean nothing.
#pragma once

#include <errno.h>

#include "text.h"

static inline bool json_is_gap(uint8_t byte) {
    return byte <= ' ' || byte == ',' || byte == ':';
}

// Takes the next value off the front of `rest`, and says whether there was one.
static inline bool json_next(full_string_t *rest, full_string_t *value) {
    size_t start = 0;
    while (start < rest->len && json_is_gap(rest->ptr[start])) start++;

    size_t end = start, depth = 0;
    for (bool quoted = false; end < rest->len; end++) {
        uint8_t byte = rest->ptr[end];
        bool closes = byte == '}' || byte == ']';
        if (quoted && byte == '\\' && end + 1 < rest->len) end++;
        else if (byte == '"') quoted = !quoted;
        else if (quoted) continue;
        else if (depth == 0 && (closes || json_is_gap(byte))) break;
        else if (closes) depth--;
        else if (byte == '{' || byte == '[') depth++;
    }
    if (end == start) return false;
    *value = (full_string_t){rest->ptr + start, end - start};
    *rest = (full_string_t){rest->ptr + end, rest->len - end};
    return true;
}

// For `json_next`: an array's items, or an object's keys and values in turn.
static inline full_string_t json_inside(full_string_t container) {
    full_string_t value;
    if (!json_next(&container, &value) || (value.ptr[0] != '[' && value.ptr[0] != '{')) {
        return text_view("");
    }
    return (full_string_t){value.ptr + 1, value.len - 1};
}

// The UTF-16 unit of the `\uXXXX` at `escape`, or -1 if something else is there.
static inline int32_t json_unit(const uint8_t *escape, const uint8_t *end) {
    if (end - escape < 6 || escape[0] != '\\' || escape[1] != 'u') return -1;
    char digits[5] = {0};
    memcpy(digits, escape + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (int32_t)strtol(digits, NULL, 16) : -1;
}

static inline void json_append_character(full_string_t *text, uint32_t code) {
    static const uint8_t lead[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    uint8_t *bytes = text_extend(text, length);
    for (size_t i = length - 1; i > 0; i--, code >>= 6) bytes[i] = 0x80 | (code & 0x3F);
    bytes[0] = (uint8_t)(lead[length] | code);
}

// Appends what the escape stands for, and returns its length. Half of a pair becomes U+FFFD.
static inline size_t json_unescape(full_string_t *text, const uint8_t *escape, const uint8_t *end) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    int32_t unit = json_unit(escape, end);
    if (unit < 0) {
        const char *letter = memchr(letters, escape[1], sizeof letters - 1);
        json_append_character(text, letter ? (uint32_t)meanings[letter - letters] : 0xFFFD);
        return letter ? 2 : 1;
    }
    int32_t low = json_unit(escape + 6, end);
    if (unit >= 0xD800 && unit <= 0xDBFF && low >= 0xDC00 && low <= 0xDFFF) {
        json_append_character(text, (uint32_t)(0x10000 + ((unit - 0xD800) << 10) + low - 0xDC00));
        return 12;
    }
    json_append_character(text, unit >= 0xD800 && unit <= 0xDFFF ? 0xFFFD : (uint32_t)unit);
    return 6;
}

// The owned text of a string, or a copy of `otherwise` if the value is not one.
static inline full_string_t json_string(full_string_t value, const char *otherwise) {
    if (value.len < 2 || value.ptr[0] != '"') return text_copy(otherwise);
    full_string_t text = text_copy("");
    uint8_t *at = value.ptr + 1, *end = value.ptr + value.len - 1;
    while (at < end) {
        uint8_t *escape = memchr(at, '\\', (size_t)(end - at));
        text_append(&text, (full_string_t){at, (size_t)((escape ? escape : end) - at)});
        at = escape ? escape + json_unescape(&text, escape, end) : end;
    }
    return text;
}

// The value under a key of an object. Of two, it is the last, which is the one the host checked.
static inline full_string_t json_member(full_string_t object, const char *key) {
    full_string_t rest = json_inside(object), found = text_view(""), quoted, value;
    while (json_next(&rest, &quoted) && json_next(&rest, &value)) {
        full_string_t name = json_string(quoted, "");
        if (text_is(name, key)) found = value;
        full_string_free(&name);
    }
    return found;
}

// Sets `number` if the value is one, and says whether it was.
static inline bool json_number(full_string_t value, double *number) {
    full_string_t digits = {0};
    text_append(&digits, value);
    char *end;
    double parsed = strtod((char *)digits.ptr, &end);
    bool read = digits.len > 0 && *end == '\0';
    full_string_free(&digits);
    if (read) *number = parsed;
    return read;
}

// Sets `integer` if the value is one that fits, and says whether it was.
static inline bool json_integer(full_string_t value, int64_t *integer) {
    full_string_t digits = {0};
    text_append(&digits, value);
    char *end;
    errno = 0;
    int64_t parsed = strtoll((char *)digits.ptr, &end, 10);
    bool read = digits.len > 0 && *end == '\0' && errno == 0;
    full_string_free(&digits);

    // To JSON Schema, `2.0` and `1e3` are integers too. Below 2^53 a double holds them exactly.
    double number;
    if (!read && json_number(value, &number) && number > -0x1p53 && number < 0x1p53) {
        parsed = (int64_t)number;
        read = (double)parsed == number;
    }
    if (read) *integer = parsed;
    return read;
}
