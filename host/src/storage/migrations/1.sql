-- Keys are blobs, so that they sort by their bytes whatever they hold.
CREATE TABLE entries (key BLOB NOT NULL UNIQUE, value BLOB NOT NULL) STRICT;

CREATE TABLE timers (
    -- New each time that a timer is set, so that a wake-up settles only the one that it ran for.
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    payload TEXT NOT NULL,
    line TEXT,
    zone TEXT,
    due INTEGER NOT NULL,
    next_try INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX timers_by_try ON timers (next_try, serial);

-- One row. Each entry and timer counts 32 bytes besides its own.
CREATE TABLE summary (
    source TEXT NOT NULL,
    entries INTEGER NOT NULL,
    timers INTEGER NOT NULL,
    bytes INTEGER NOT NULL
) STRICT;
INSERT INTO summary VALUES ('', 0, 0, 0);

CREATE TRIGGER entry_added AFTER INSERT ON entries BEGIN
    UPDATE summary SET entries = entries + 1, bytes = bytes + length(new.key) + length(new.value) + 32;
END;
CREATE TRIGGER entry_changed AFTER UPDATE ON entries BEGIN
    UPDATE summary SET bytes = bytes + length(new.value) - length(old.value);
END;
CREATE TRIGGER entry_removed AFTER DELETE ON entries BEGIN
    UPDATE summary SET entries = entries - 1, bytes = bytes - length(old.key) - length(old.value) - 32;
END;
CREATE TRIGGER timer_added AFTER INSERT ON timers BEGIN
    UPDATE summary SET timers = timers + 1, bytes = bytes + octet_length(new.name) + octet_length(new.payload) + 32;
END;
CREATE TRIGGER timer_removed AFTER DELETE ON timers BEGIN
    UPDATE summary SET timers = timers - 1, bytes = bytes - octet_length(old.name) - octet_length(old.payload) - 32;
END;
