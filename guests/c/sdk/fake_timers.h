// The fake of `timers`. It is a part of `fake_host.h`, which is the one to include.
//
// None fires until the test says so. It reads no cron line: each comes in a minute, and every zone
// is at UTC.
#pragma once

#define FAKE_MINUTE 60000

typedef struct {
    paddock_service_timers_timer_t timer;
    uint32_t attempts;
} fake_timer_t;

// The soonest first.
static struct {
    fake_timer_t *ptr;
    size_t len;
} fake_timers;

static inline fake_timer_t *fake_find_timer(full_string_t name) {
    for (size_t i = 0; i < fake_timers.len; i++) {
        if (!fake_order(fake_timers.ptr[i].timer.name, name)) return &fake_timers.ptr[i];
    }
    return NULL;
}

static inline bool fake_remove_timer(full_string_t name) {
    fake_timer_t *found = fake_find_timer(name);
    if (!found) return false;
    paddock_service_timers_timer_free(&found->timer);
    FAKE_REMOVE(fake_timers, (size_t)(found - fake_timers.ptr));
    return true;
}

static inline paddock_service_timers_timer_t fake_copy_timer(paddock_service_timers_timer_t it) {
    it.name = fake_copy(it.name);
    it.payload = fake_copy(it.payload);
    if (it.cron.is_some) {
        it.cron.val.line = fake_copy(it.cron.val.line);
        it.cron.val.zone = fake_copy(it.cron.val.zone);
    }
    return it;
}

static inline void fake_put_timer(paddock_service_timers_timer_t borrowed) {
    fake_timer_t added = {fake_copy_timer(borrowed), 0};
    fake_remove_timer(added.timer.name);
    size_t at = 0;
    while (at < fake_timers.len && fake_timers.ptr[at].timer.due <= added.timer.due) at++;
    FAKE_INSERT(fake_timers, at, added);
}

// Fires a timer now, and says whether that succeeded. Then it is spent, unless it is a cron's.
static inline bool fake_wake(const char *name, bool missed) {
    call_error_t error;
    fake_timer_t *it = fake_find_timer(text_view(name));
    if (!it) {
        return_error(&error, PADDOCK_SERVICE_TYPES_ERROR_KIND_NOT_FOUND,
                     text_copy("no such timer is set"));
        return fake_keep_error(&error);
    }
    exports_paddock_service_wake_wake_up_t wake_up = {
        .name = text_copy(name),
        .payload = fake_copy(it->timer.payload),
        .due = it->timer.due,
        .attempt = ++it->attempts,
        .missed = missed,
    };
    if (!exports_paddock_service_wake_wake(&wake_up, &error)) return fake_keep_error(&error);

    it = fake_find_timer(text_view(name));
    // It was cancelled, or set again.
    if (!it || it->attempts == 0) return true;
    it->timer.due += FAKE_MINUTE;
    if (it->timer.cron.is_some) fake_put_timer(it->timer);
    else fake_remove_timer(text_view(name));
    return true;
}

bool paddock_service_timers_set(full_string_t *name, paddock_service_timers_schedule_t *schedule,
                                full_string_t *payload, uint64_t *due, call_error_t *error) {
    paddock_service_timers_timer_t timer = {.name = *name, .payload = *payload, .due = fake_now()};
    if (schedule->tag == PADDOCK_SERVICE_TIMERS_SCHEDULE_CRON) {
        timer.cron = (paddock_service_timers_option_cron_t){true, schedule->val.cron};
        timer.due += FAKE_MINUTE;
    } else if (schedule->tag == PADDOCK_SERVICE_TIMERS_SCHEDULE_AFTER) {
        timer.due += schedule->val.after;
    } else if (schedule->val.at > timer.due) {
        timer.due = schedule->val.at;
    }
    fake_put_timer(timer);
    *due = timer.due;
    return true;
}

bool paddock_service_timers_cancel(full_string_t *name, bool *was_set, call_error_t *error) {
    *was_set = fake_remove_timer(*name);
    return true;
}

bool paddock_service_timers_pending(paddock_service_timers_list_timer_t *all, call_error_t *error) {
    *all = (paddock_service_timers_list_timer_t){0};
    for (size_t i = 0; i < fake_timers.len; i++) {
        FAKE_INSERT(*all, i, fake_copy_timer(fake_timers.ptr[i].timer));
    }
    return true;
}

bool paddock_service_timers_next(paddock_service_timers_cron_t *cron, uint64_t after,
                                 uint64_t *next, call_error_t *error) {
    *next = after + FAKE_MINUTE;
    return true;
}

bool paddock_service_timers_utc_offset(full_string_t *zone, uint64_t moment, int32_t *seconds,
                                       call_error_t *error) {
    *seconds = 0;
    return true;
}
