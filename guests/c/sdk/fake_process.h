// The fake of `process`. It is a part of `fake_host.h`, which is the one to include.
//
// A program is a function, which has run by the time it is started.
#pragma once

typedef struct {
    paddock_service_process_status_t status;
    full_string_t output[2]; // By channel.
    bool takes_input;
} fake_process_t;

static struct {
    fake_process_t *ptr;
    size_t len;
    unsigned started;
} fake_processes;

static inline fake_process_t *fake_find_process(full_string_t *id, call_error_t *error) {
    for (size_t i = 0; i < fake_processes.len; i++) {
        if (!fake_order(fake_processes.ptr[i].status.id, *id)) return &fake_processes.ptr[i];
    }
    return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_NOT_FOUND,
                 text_copy("there is no such process"));
    return NULL;
}

static inline paddock_service_process_status_t fake_copy_status(const fake_process_t *it) {
    paddock_service_process_status_t status = it->status;
    status.id = fake_copy(status.id);
    status.label = fake_copy(status.label);
    return status;
}

void paddock_service_process_programs(full_list_string_t *names) {
    *names = (full_list_string_t){0};
    if (fake_host.program) FAKE_INSERT(*names, 0, text_copy(fake_host.program));
}

bool paddock_service_process_start(paddock_service_process_command_t *command, full_string_t *id,
                                   call_error_t *error) {
    if (!fake_host.program || !text_is(command->program, fake_host.program)) {
        return fake_deny(error, "that program");
    }
    fake_run_t run = fake_host.run ? fake_host.run(command) : (fake_run_t){0};
    *id = (full_string_t){0};
    text_append_format(id, "p%u", ++fake_processes.started);
    fake_process_t it = {
        .status = {.id = fake_copy(*id), .label = fake_copy(command->label), .started = fake_now()},
        .output = {text_copy(run.output ? run.output : ""),
                   text_copy(run.errors ? run.errors : "")},
        .takes_input = true,
    };
    it.status.ending.is_some = !run.goes_on;
    it.status.ending.val.tag = PADDOCK_SERVICE_PROCESS_ENDING_EXITED;
    it.status.ending.val.val.exited = run.code;
    it.status.stdout_bytes = it.output[PADDOCK_SERVICE_PROCESS_CHANNEL_STDOUT].len;
    it.status.stderr_bytes = it.output[PADDOCK_SERVICE_PROCESS_CHANNEL_STDERR].len;
    FAKE_INSERT(fake_processes, fake_processes.len, it);
    return true;
}

void paddock_service_process_all(paddock_service_process_list_status_t *all) {
    *all = (paddock_service_process_list_status_t){0};
    for (size_t i = 0; i < fake_processes.len; i++) {
        FAKE_INSERT(*all, i, fake_copy_status(&fake_processes.ptr[i]));
    }
}

bool paddock_service_process_write(full_string_t *id, full_list_u8_t *data, uint32_t wait_ms,
                                   uint32_t *taken, call_error_t *error) {
    fake_process_t *it = fake_find_process(id, error);
    if (!it) return false;
    if (!it->takes_input) {
        return return_error(error, PADDOCK_SERVICE_TYPES_ERROR_KIND_FAILED,
                            text_copy("its input is closed"));
    }
    text_append(&fake_host.input, fake_as_text(*data));
    *taken = (uint32_t)data->len;
    return true;
}

bool paddock_service_process_close_input(full_string_t *id, call_error_t *error) {
    fake_process_t *it = fake_find_process(id, error);
    if (it) it->takes_input = false;
    return it;
}

bool paddock_service_process_read(full_string_t *id, paddock_service_process_channel_t channel,
                                  uint64_t cursor, uint32_t most, uint32_t wait_ms,
                                  paddock_service_process_chunk_t *chunk, call_error_t *error) {
    fake_process_t *it = fake_find_process(id, error);
    if (!it) return false;
    full_string_t output = it->output[channel];
    if (cursor > output.len) return fake_invalid(error, "the cursor is past the end of the output");
    size_t rest = output.len - (size_t)cursor, count = rest < most ? rest : most;
    chunk->start = cursor;
    chunk->data = fake_copy_bytes((full_list_u8_t){output.ptr + cursor, count});
    chunk->last = it->status.ending.is_some && count == rest;
    return true;
}

bool paddock_service_process_wait(full_string_t *id, uint32_t wait_ms,
                                  paddock_service_process_status_t *status, call_error_t *error) {
    fake_process_t *it = fake_find_process(id, error);
    if (it) *status = fake_copy_status(it);
    return it;
}

bool paddock_service_process_signal(full_string_t *id, paddock_service_process_signal_kind_t kind,
                                    call_error_t *error) {
    static const int32_t numbers[] = {2, 15, 9};
    fake_process_t *it = fake_find_process(id, error);
    if (!it || it->status.ending.is_some) return it;
    it->status.ending.is_some = true;
    it->status.ending.val.tag = PADDOCK_SERVICE_PROCESS_ENDING_SIGNALLED;
    it->status.ending.val.val.signalled = numbers[kind];
    return true;
}

bool paddock_service_process_close(full_string_t *id, call_error_t *error) {
    fake_process_t *it = fake_find_process(id, error);
    if (!it) return false;
    paddock_service_process_status_free(&it->status);
    for (size_t i = 0; i < 2; i++) full_string_free(&it->output[i]);
    FAKE_REMOVE(fake_processes, (size_t)(it - fake_processes.ptr));
    return true;
}
