// The sampler's use of the store and of timers.

#include "json_read.h"
#include "json_write.h"
#include "methods.h"
#include "store.h"

#define ZONE "America/New_York"
#define PAGE 16

static bool return_flag(call_output_t *output, bool flag) {
    return return_json(output, text_copy(flag ? "true" : "false"));
}

METHOD(swap_value) {
    SCOPED key = string_argument(arguments, "key");
    SCOPED old = string_argument(arguments, "old");
    SCOPED new = string_argument(arguments, "new");
    bool swapped;
    return store_swap(key, json_member(arguments, "old").len ? &old : NULL,
                      json_member(arguments, "new").len ? &new : NULL, &swapped, error) &&
           return_flag(output, swapped);
}

METHOD(move_value) {
    SCOPED key = string_argument(arguments, "key");
    SCOPED to = string_argument(arguments, "to");
    SCOPED value = {0};
    bool found, moved;
    if (!store_get(key, &value, &found, error)) return false;
    if (!found) {
        return return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_NOT_FOUND,
                            text_copy("there is no such key"));
    }
    paddock_service_store_state_t before[] = {store_state(key, &value), store_state(to, NULL)};
    paddock_service_store_state_t after[] = {store_state(key, NULL), store_state(to, &value)};
    paddock_service_store_list_state_t expected = {before, 2}, changes = {after, 2};
    return paddock_service_store_commit(&expected, &changes, &moved, error) &&
           return_flag(output, moved);
}

METHOD(scan) {
    SCOPED prefix = string_argument(arguments, "prefix");
    SCOPED after = string_argument(arguments, "after");
    bool reverse = text_is(json_member(arguments, "reverse"), "true");
    full_string_t lines = {0};
    paddock_service_store_list_entry_t page;
    while (paddock_service_store_scan(&prefix, after.len ? &after : NULL, PAGE, reverse, &page,
                                      error)) {
        if (page.len == 0) return return_text(output, lines);
        for (size_t i = 0; i < page.len; i++) {
            text_append_format(&lines, "%.*s=%.*s\n", SPAN(page.ptr[i].key),
                               SPAN(page.ptr[i].value));
        }
        full_string_free(&after);
        text_append(&after, page.ptr[page.len - 1].key);
        paddock_service_store_list_entry_free(&page);
    }
    full_string_free(&lines);
    return false;
}

METHOD(remind) {
    SCOPED name = string_argument(arguments, "name");
    SCOPED line = string_argument(arguments, "cron");
    paddock_service_timers_schedule_t schedule = {PADDOCK_SERVICE_TIMERS_SCHEDULE_AFTER, {50}};
    int64_t at;
    if (json_member(arguments, "cron").len) {
        schedule.tag = PADDOCK_SERVICE_TIMERS_SCHEDULE_CRON;
        schedule.val.cron = (paddock_service_timers_cron_t){line, text_view(ZONE)};
    } else if (json_integer(json_member(arguments, "at"), &at)) {
        schedule.tag = PADDOCK_SERVICE_TIMERS_SCHEDULE_AT;
        schedule.val.at = (uint64_t)at;
    }
    full_string_t payload = json_member(arguments, "note"), json = {0};
    uint64_t due;
    if (!paddock_service_timers_set(&name, &schedule, &payload, &due, error)) return false;
    json_append_integer(&json, (int64_t)due);
    return return_json(output, json);
}

METHOD(cancel) {
    SCOPED name = string_argument(arguments, "name");
    bool was_set;
    return paddock_service_timers_cancel(&name, &was_set, error) && return_flag(output, was_set);
}

METHOD(list_timers) {
    paddock_service_timers_list_timer_t all;
    if (!paddock_service_timers_pending(&all, error)) return false;
    full_string_t lines = {0};
    for (size_t i = 0; i < all.len; i++) {
        paddock_service_timers_timer_t it = all.ptr[i];
        SCOPED note = json_string(it.payload, "");
        full_string_t line = it.cron.is_some ? it.cron.val.line : text_view("once");
        text_append_format(&lines, "%.*s %.*s %" PRIu64 " %.*s\n", SPAN(it.name), SPAN(note),
                           it.due, SPAN(line));
    }
    paddock_service_timers_list_timer_free(&all);
    return return_text(output, lines);
}

METHOD(look_ahead) {
    SCOPED line = string_argument(arguments, "cron");
    paddock_service_timers_cron_t cron = {line, text_view(ZONE)};
    int64_t after = 0;
    json_integer(json_member(arguments, "after"), &after);
    uint64_t due;
    int32_t offset;
    if (!paddock_service_timers_next(&cron, (uint64_t)after, &due, error)) return false;
    if (!paddock_service_timers_utc_offset(&cron.zone, due, &offset, error)) return false;
    full_string_t text = {0};
    text_append_format(&text, "%" PRIu64 " %" PRId32, due, offset);
    return return_text(output, text);
}

bool exports_paddock_service_wake_wake(exports_paddock_service_wake_wake_up_t *wake_up,
                                       call_error_t *error) {
    bool fails = text_is(wake_up->payload, "\"flaky\"") && wake_up->attempt == 1;
    SCOPED key = {0};
    SCOPED seen = {0};
    text_append_format(&key, "woke/%.*s", SPAN(wake_up->name));
    text_append_format(&seen, "[%.*s,%" PRIu64 ",%" PRIu32 ",%s]", SPAN(wake_up->payload),
                       wake_up->due, wake_up->attempt, wake_up->missed ? "true" : "false");
    exports_paddock_service_wake_wake_up_free(wake_up);
    if (!fails) return store_set(key, &seen, error);
    return return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_FAILED, text_copy("not yet"));
}
