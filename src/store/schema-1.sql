-- One narrow row a capture, so that lists and filters never read a body.
CREATE TABLE captures (
    id            INTEGER PRIMARY KEY,
    state         INTEGER NOT NULL, -- verdicts and marks, packed as in row.rs
    received_ms   INTEGER NOT NULL,
    endpoint      TEXT NOT NULL,
    provider      TEXT,
    -- What duplicates and order are worked out from; see links.rs.
    event_key     INTEGER,
    object_key    INTEGER,
    import_key    INTEGER,
    content_hash  INTEGER NOT NULL,
    delivery_hash INTEGER NOT NULL,
    first_any     INTEGER,
    first_valid   INTEGER,
    count_any     INTEGER NOT NULL,
    count_valid   INTEGER NOT NULL,
    newest_any    INTEGER,
    newest_valid  INTEGER,
    duplicate_of  INTEGER,
    repeats       INTEGER NOT NULL,
    age_ms        INTEGER,
    event_id      TEXT,
    event_type    TEXT,
    object_id     TEXT,
    event_time_ms INTEGER,
    method        TEXT NOT NULL,
    path          TEXT NOT NULL,
    body_bytes    INTEGER NOT NULL,
    reply_status  INTEGER,
    refusal       TEXT,
    note          TEXT,
    previous      INTEGER
) STRICT;
CREATE INDEX captures_by_state ON captures (state);

CREATE TABLE payloads (
    id         INTEGER PRIMARY KEY,
    url        TEXT,
    reply_head BLOB,
    reply_body BLOB,
    head       BLOB NOT NULL,
    body       BLOB NOT NULL
) STRICT;

-- The keys of the captures up to history.indexed_through, written in large sorted batches.
CREATE TABLE keys (
    key     INTEGER NOT NULL,
    capture INTEGER NOT NULL,
    PRIMARY KEY (key, capture)
) STRICT, WITHOUT ROWID;

CREATE TABLE tallies (
    endpoint TEXT NOT NULL,
    state    INTEGER NOT NULL,
    count    INTEGER NOT NULL,
    PRIMARY KEY (endpoint, state)
) STRICT, WITHOUT ROWID;

CREATE TABLE attempts (
    id           INTEGER PRIMARY KEY,
    capture      INTEGER,
    kind         TEXT NOT NULL,
    sent_ms      INTEGER NOT NULL,
    elapsed_us   INTEGER NOT NULL,
    delivered    INTEGER NOT NULL,
    target       TEXT,
    url          TEXT NOT NULL,
    failure      TEXT,
    reply_status INTEGER,
    reply_head   BLOB,
    reply_body   BLOB,
    head         BLOB NOT NULL,
    body         BLOB NOT NULL
) STRICT;
CREATE INDEX attempts_by_capture ON attempts (capture);

-- A hash of the settings by which each endpoint's captures were judged.
CREATE TABLE judged (endpoint TEXT PRIMARY KEY, settings INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE history (
    last_id         INTEGER NOT NULL,
    indexed_through INTEGER NOT NULL,
    edits           INTEGER NOT NULL,
    last_attempt    INTEGER NOT NULL
) STRICT;
INSERT INTO history VALUES (0, 0, 0, 0);
