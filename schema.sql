-- The log. `hash` is SHA-256 over the previous row's hash, "<seq> <at> <format> " and `data`.
CREATE TABLE IF NOT EXISTS events (
    seq    INTEGER PRIMARY KEY,
    at     INTEGER NOT NULL,
    data   TEXT NOT NULL,
    hash   BLOB NOT NULL,
    format INTEGER NOT NULL DEFAULT 1,  -- the format version that `data` was written in
    type   TEXT AS (json_extract(data, '$.type')),
    key    TEXT AS (json_extract(data, '$.key')),
    run    TEXT AS (json_extract(data, '$.run'))
);

CREATE TRIGGER IF NOT EXISTS events_never_change BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'events are immutable'); END;

CREATE TRIGGER IF NOT EXISTS events_never_go BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'events are immutable'); END;

-- INSERT OR REPLACE fires neither trigger above.
CREATE TRIGGER IF NOT EXISTS events_only_append BEFORE INSERT ON events
WHEN NEW.seq IS NOT (SELECT coalesce(max(seq), 0) + 1 FROM events)
BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;

-- The projections. Drop any of them, and the next command folds the log again.
-- Each `value` is the JSON of the struct in the file of the same name under projections/.
-- Small rows go WITHOUT ROWID, which saves a page in each commit; large ones would overflow there.
CREATE TABLE IF NOT EXISTS keys (
    id    TEXT PRIMARY KEY,
    value TEXT NOT NULL,
    state TEXT AS (json_extract(value, '$.state'))
);
CREATE INDEX IF NOT EXISTS keys_by_state ON keys (state);

CREATE TABLE IF NOT EXISTS rejections (
    id          TEXT PRIMARY KEY,
    value       TEXT NOT NULL,
    ruled_as    TEXT AS (json_extract(value, '$.ruled_as')),
    changed_seq INTEGER AS (json_extract(value, '$.changed_seq'))
);
CREATE INDEX IF NOT EXISTS rejections_by_ruling ON rejections (ruled_as);
CREATE INDEX IF NOT EXISTS rejections_by_change ON rejections (changed_seq);

CREATE TABLE IF NOT EXISTS memories (
    id        TEXT PRIMARY KEY,
    value     TEXT NOT NULL,
    misplaced INTEGER AS (json_extract(value, '$.misplaced')),
    adopted   INTEGER AS (json_extract(value, '$.origin') != '')
);
CREATE INDEX IF NOT EXISTS memories_adopted ON memories (adopted) WHERE adopted;
CREATE INDEX IF NOT EXISTS memories_misplaced ON memories (misplaced) WHERE misplaced;

CREATE TABLE IF NOT EXISTS bugs (
    id     TEXT PRIMARY KEY,
    value  TEXT NOT NULL,
    status TEXT AS (json_extract(value, '$.status'))
);
CREATE INDEX IF NOT EXISTS bugs_by_status ON bugs (status);

CREATE TABLE IF NOT EXISTS ideas      (id TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS schedule   (id TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS gates      (id TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- projections/appraisals.py
CREATE TABLE IF NOT EXISTS appraisals (
    id    TEXT PRIMARY KEY,
    value TEXT NOT NULL,
    worth INTEGER AS (json_extract(value, '$.appraisal.worth'))
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS appraisals_by_worth ON appraisals (worth);
CREATE TABLE IF NOT EXISTS appraising (id TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- projections/rulings.py
CREATE TABLE IF NOT EXISTS rulings  (id TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS unshared (id TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS applied (
    id      TEXT PRIMARY KEY,
    value   TEXT NOT NULL,
    is_tied INTEGER AS (json_array_length(value, '$.tie') > 0)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS applied_tied ON applied (is_tied) WHERE is_tied;

-- projections/outbox.py
CREATE TABLE IF NOT EXISTS outbox   (id TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS notified (id TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- projections/spend.py
CREATE TABLE IF NOT EXISTS reservations (id TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS pause        (id TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS charges (
    id       TEXT PRIMARY KEY,
    value    TEXT NOT NULL,
    month    TEXT    AS (json_extract(value, '$.month')) STORED,
    run      TEXT    AS (json_extract(value, '$.run')) STORED,
    model    TEXT    AS (json_extract(value, '$.model')) STORED,
    micros   INTEGER AS (json_extract(value, '$.micros')) STORED,
    notional INTEGER AS (json_extract(value, '$.notional')) STORED
) WITHOUT ROWID;
