// Reading and writing JSON and UTF-8.

#include <assert.h>

#include "json_read.h"
#include "json_write.h"

#define BAD REPLACEMENT_CHARACTER

static bool was(full_string_t owned, const char *expected) {
    bool same = text_is(owned, expected);
    full_string_free(&owned);
    return same;
}

static bool reads_as(const char *json, const char *expected) {
    return was(json_string(text_view(json), "otherwise"), expected);
}

static bool member_is(const char *object, const char *key, const char *expected) {
    return text_is(json_member(text_view(object), key), expected);
}

static void escapes_are_read(void) {
    assert(reads_as("\"\"", ""));
    assert(reads_as("\"\\\"\\\\\\/\\b\\f\\n\\r\\t\"", "\"\\/\b\f\n\r\t"));
    assert(reads_as("\"\\u0041\\u00e9\\u65E5\\ud83d\\ude00\"", "Aé日😀"));
    assert(reads_as("\"\\ud83dx\\ude00\\ud83d\\u0041\"", BAD "x" BAD BAD "A"));
    assert(reads_as("null", "otherwise"));
}

static void escapes_are_written_in_their_short_form(void) {
    full_string_t json = {0};
    json_append_string(&json, text_view("\"\\/\b\f\n\r\t\x1F é"));
    assert(was(json, "\"\\\"\\\\/\\b\\f\\n\\r\\t\\u001f é\""));
}

static void every_character_is_written_and_read_back(void) {
    full_string_t text = {0}, json = {0};
    for (uint32_t code = 0; code <= 0x10FFFF; code += code < 0x1000 ? 1 : 0x101) {
        if (code < 0xD800 || code > 0xDFFF) json_append_character(&text, code);
    }
    assert(utf8_prefix(text.ptr, text.len) == text.len);
    json_append_string(&json, text);
    for (size_t i = 0; i < json.len; i++) assert(json.ptr[i] >= ' ');
    full_string_t back = json_string(json, "");
    assert(back.len == text.len && !memcmp(back.ptr, text.ptr, text.len));
    full_string_free(&back);
    full_string_free(&json);
    full_string_free(&text);
}

static void a_member_is_found_at_the_top_level_only(void) {
    const char *object = " {\"a\": {\"b\": [1, \"}\\\"\"]},\r\n\"c\":\"b\", \"\\u0064\" : true}";
    assert(member_is(object, "a", "{\"b\": [1, \"}\\\"\"]}"));
    assert(member_is(object, "b", ""));
    assert(member_is(object, "d", "true"));
    assert(member_is(JSON({"a": 1, "a": 2}), "a", "2"));
}

static void items_come_in_order(void) {
    full_string_t rest = json_inside(text_view("[1, [2], \"3\"]")), item;
    assert(json_next(&rest, &item) && text_is(item, "1"));
    assert(json_next(&rest, &item) && text_is(item, "[2]"));
    assert(json_next(&rest, &item) && text_is(item, "\"3\""));
    assert(!json_next(&rest, &item));
}

static void numbers_are_exact_or_refused(void) {
    int64_t integer;
    assert(json_integer(text_view("-9223372036854775807"), &integer) && integer == -INT64_MAX);
    assert(json_integer(text_view("1.5e3"), &integer) && integer == 1500);
    const char *refused[] = {"", "1.5", "9223372036854775808", "1e30", "\"1\"", "null"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        assert(!json_integer(text_view(refused[i]), &integer) && integer == 1500);
    }

    full_string_t json = {0};
    double number;
    json_append_number(&json, 0.1 + 0.2);
    assert(json_number(json, &number) && number == 0.1 + 0.2);
    full_string_free(&json);
    json_append_number(&json, NAN);
    assert(was(json, "null"));
}

static void bytes_that_are_not_utf8_are_replaced(void) {
    // Too long a form, a surrogate, beyond U+10FFFF, and cut short.
    uint8_t bytes[] = "é\xC0\x80|\xED\xA0\x80|\xF4\x90\x80\x80|\xE6\x97";
    assert(was(text_from_bytes(bytes, sizeof bytes - 1),
               "é" BAD BAD "|" BAD BAD BAD "|" BAD BAD BAD BAD "|" BAD BAD));
}

// Each cut has an allocation of its own, so that the sanitizer sees a read beyond it.
static void text_that_is_cut_short_is_read_within_bounds(void) {
    const char *whole = "{\"a\": \"\\ud83d\\ude00\\n\", \"b\": [1e3]}";
    for (size_t length = 0; length <= strlen(whole); length++) {
        full_string_t cut;
        full_string_dup_n(&cut, whole, length);
        full_string_t text = json_string(json_member(cut, "a"), "");
        assert(utf8_prefix(text.ptr, text.len) == text.len);
        full_string_free(&text);
        full_string_free(&cut);
    }
}

int main(void) {
    escapes_are_read();
    escapes_are_written_in_their_short_form();
    every_character_is_written_and_read_back();
    a_member_is_found_at_the_top_level_only();
    items_come_in_order();
    numbers_are_exact_or_refused();
    bytes_that_are_not_utf8_are_replaced();
    text_that_is_cut_short_is_read_within_bounds();
    puts("passed");
}
