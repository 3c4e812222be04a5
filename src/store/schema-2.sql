-- What a capture takes in the file, with its reply and attempts.
ALTER TABLE captures ADD COLUMN stored_bytes INTEGER NOT NULL DEFAULT 0;
-- What repeats under another id are found by; see links.rs.
ALTER TABLE captures ADD COLUMN signed_key INTEGER;
ALTER TABLE captures ADD COLUMN once_key INTEGER;
ALTER TABLE captures ADD COLUMN first_once INTEGER;
ALTER TABLE captures ADD COLUMN order_id TEXT;
ALTER TABLE captures ADD COLUMN amount TEXT;
ALTER TABLE captures ADD COLUMN currency TEXT;
-- Its latest attempt, so that a list reads no other table.
ALTER TABLE captures ADD COLUMN latest_ms INTEGER;
ALTER TABLE captures ADD COLUMN latest_elapsed_us INTEGER;
ALTER TABLE captures ADD COLUMN latest_status INTEGER;
ALTER TABLE captures ADD COLUMN latest_delivered INTEGER;
ALTER TABLE captures ADD COLUMN latest_to_own_app INTEGER;

ALTER TABLE tallies ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;

-- The body is its capture's, and is not stored again.
ALTER TABLE attempts ADD COLUMN shares_body INTEGER NOT NULL DEFAULT 0;
-- The capture's sender was given the reply's body, and its head unless `payloads` has another.
ALTER TABLE attempts ADD COLUMN relayed INTEGER NOT NULL DEFAULT 0;

-- Which process has each capture that is `forwarding`; see claims.rs.
CREATE TABLE claims (capture INTEGER PRIMARY KEY, holder INTEGER NOT NULL) STRICT;

-- The events and objects whose captures past `after` must be linked afresh; see delete.rs.
CREATE TABLE stale_links (key INTEGER PRIMARY KEY, after INTEGER NOT NULL) STRICT;

-- The URL or saved target that each endpoint's captures were last sent to.
CREATE TABLE last_targets (endpoint TEXT PRIMARY KEY, place TEXT NOT NULL) STRICT, WITHOUT ROWID;

INSERT INTO last_targets SELECT endpoint, target FROM (
    SELECT endpoint, target, max(attempts.id) FROM attempts JOIN captures ON captures.id = capture
    WHERE kind = 'send' GROUP BY endpoint
) WHERE target IS NOT NULL;

-- Hashes of pruned events that the app had accepted, so that a late repeat is not owed; see settle.rs.
CREATE TABLE accepted_events (
    copy_key    INTEGER PRIMARY KEY,
    verified    INTEGER NOT NULL,
    received_ms INTEGER NOT NULL
) STRICT;

-- Fingerprints of the keys that have verified a request as public keys.
CREATE TABLE public_keys (fingerprint INTEGER PRIMARY KEY) STRICT;

-- Format 1 kept a delivery in four bits of `state`: sent (2048), unforwarded (4096),
-- acknowledged (8192) and settled (16384). The new numbers are those of `Delivery` and `Trust`.
CREATE TEMP TABLE forwards (id INTEGER PRIMARY KEY, delivered INTEGER);
INSERT INTO forwards
    SELECT capture, max(delivered) FROM attempts WHERE kind = 'forward' GROUP BY capture;
CREATE TEMP TABLE accepted (event_key, content_hash, PRIMARY KEY (event_key, content_hash));
INSERT OR IGNORE INTO accepted
    SELECT event_key, content_hash FROM forwards JOIN captures USING (id)
    WHERE delivered AND event_key IS NOT NULL AND state & 3 < 2;
-- A resend to any place counted as settling. Only one to where it was forwarded does.
CREATE TEMP TABLE resent (event, content_hash, to_own_app, PRIMARY KEY (event, content_hash));
INSERT INTO resent
    SELECT coalesce(event_key, capture), content_hash,
        max(url IN (SELECT url FROM attempts WHERE capture = sent.capture AND kind = 'forward'))
    FROM attempts AS sent JOIN captures ON captures.id = capture
    WHERE kind = 'send' AND delivered AND state & 16384 GROUP BY 1, 2;

UPDATE captures SET
    state = (state & 127)
        | (CASE
            WHEN id IN (SELECT id FROM forwards WHERE delivered) THEN 2
            WHEN state & 16384 = 0 AND state & 4096 THEN 4
            WHEN state & 16384 = 0 AND state & 8192 AND state & 128 THEN 5
            WHEN state & 3 < 2 AND state & (2048 | 8192)
                AND (event_key, content_hash) IN (SELECT * FROM accepted) THEN 2
            WHEN state & 16384 AND id IN (SELECT id FROM forwards)
                AND (coalesce(event_key, id), content_hash) IN (SELECT event, content_hash FROM resent)
                THEN CASE
                    WHEN (coalesce(event_key, id), content_hash, 1) IN (SELECT * FROM resent) THEN 2
                    WHEN state & 4096 THEN 4
                    ELSE 3
                END
            WHEN state & 16384 AND (state & 4096 OR state & 8192 AND state & 128) THEN 6
            WHEN state & 16384 THEN 0
            WHEN provider IS NOT NULL AND id IN (SELECT id FROM forwards) THEN 3
            WHEN state & 8192 THEN 5
            ELSE 0
        END << 7)
        | (min(state & 3, 2) << 10)
        | ((state >> 7 & 31) << 12)
        | ((state >> 15) << 17)
        | ((state & 3 >= 2 AND state & (4096 | 16384) = 4096) << 22), -- Marks::WAS_OWED
    stored_bytes = (
        SELECT length(head) + length(body) + coalesce(length(reply_head) + length(reply_body), 0)
        FROM payloads WHERE id = captures.id
    ) + (
        SELECT coalesce(sum(
            length(head) + length(body) + coalesce(length(reply_head) + length(reply_body), 0)
        ), 0)
        FROM attempts WHERE capture = captures.id
    );
DROP TABLE forwards;
DROP TABLE accepted;
DROP TABLE resent;

UPDATE captures SET
    (latest_ms, latest_elapsed_us, latest_status, latest_delivered, latest_to_own_app) = (
        SELECT sent_ms, elapsed_us, reply_status, delivered,
            url IN (SELECT url FROM attempts WHERE capture = sent.capture AND kind = 'forward')
        FROM attempts AS sent WHERE capture = captures.id ORDER BY sent_ms DESC, sent.id DESC LIMIT 1
    )
WHERE id IN (SELECT capture FROM attempts);

DELETE FROM tallies;
INSERT INTO tallies
    SELECT endpoint, state, count(*), sum(stored_bytes + 250) FROM captures GROUP BY endpoint, state;

-- Has the captures read again by today's provider files; see recheck.rs.
INSERT INTO judged SELECT '', 0 WHERE EXISTS (SELECT 1 FROM captures);
UPDATE history SET edits = edits + 1;
