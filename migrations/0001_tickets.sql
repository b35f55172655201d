-- One schema for SQLite and PostgreSQL. Times are milliseconds since 1970, UTC.

-- `state` is the ticket. The other columns repeat parts of it, so that they can be searched.
CREATE TABLE tickets (
    id        TEXT PRIMARY KEY,
    version   BIGINT NOT NULL,
    state     TEXT NOT NULL,
    wake_at   BIGINT,
    opened_at BIGINT NOT NULL,
    customer  TEXT,
    thread    TEXT,
    status    TEXT NOT NULL,
    priority  BIGINT,
    queued_at BIGINT,
    waited    BIGINT
);
CREATE INDEX tickets_due ON tickets (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX tickets_by_customer ON tickets (customer, opened_at);
CREATE UNIQUE INDEX tickets_by_thread ON tickets (thread) WHERE thread IS NOT NULL;
CREATE INDEX tickets_in_open_threads ON tickets (thread) WHERE thread IS NOT NULL AND status <> 'resolved';

CREATE TABLE events (
    ticket TEXT NOT NULL,
    seq    BIGINT NOT NULL,
    at     BIGINT NOT NULL,
    kind   TEXT NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (ticket, seq)
);

-- The result of each input that came with a platform id or an idempotency key.
CREATE TABLE receipts (
    key    TEXT PRIMARY KEY,
    ticket TEXT NOT NULL,
    result TEXT NOT NULL
);
CREATE INDEX receipts_by_ticket ON receipts (ticket);

-- What is still to be sent. Rows of one ticket, platform and lane go out in order.
CREATE TABLE outbox (
    ticket   TEXT NOT NULL,
    platform TEXT NOT NULL,
    lane     TEXT NOT NULL,
    seq      BIGINT NOT NULL,
    due_at   BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    PRIMARY KEY (ticket, platform, lane, seq)
);
CREATE INDEX outbox_due ON outbox (due_at);

-- The platform's id for each message that was sent.
CREATE TABLE posts (
    ticket   TEXT NOT NULL,
    platform TEXT NOT NULL,
    lane     TEXT NOT NULL,
    seq      BIGINT NOT NULL,
    message  TEXT NOT NULL,
    PRIMARY KEY (ticket, platform, lane, seq)
);

-- The last message read in each channel, to catch up from after downtime.
CREATE TABLE bookmarks (
    platform TEXT NOT NULL,
    channel  TEXT NOT NULL,
    message  TEXT NOT NULL,
    PRIMARY KEY (platform, channel)
);

-- One-time sign-in links and staff sessions. Only a hash of each secret is kept.
CREATE TABLE passes (
    hash       TEXT PRIMARY KEY,
    kind       TEXT NOT NULL,
    agent      TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE memories (
    customer TEXT NOT NULL,
    path     TEXT NOT NULL,
    text     TEXT NOT NULL,
    PRIMARY KEY (customer, path)
);
