-- The version of the ticket that the totals include.
ALTER TABLE tickets ADD COLUMN counted BIGINT NOT NULL DEFAULT 0;
-- When it was resolved, until it is erased.
ALTER TABLE tickets ADD COLUMN resolved_at BIGINT;
-- The incident whose end it waits to hear of.
ALTER TABLE tickets ADD COLUMN incident TEXT;

CREATE INDEX tickets_uncounted ON tickets (id) WHERE counted < version;
CREATE INDEX tickets_by_hand_off ON tickets (queued_at) WHERE queued_at IS NOT NULL;
CREATE INDEX tickets_by_age ON tickets (resolved_at) WHERE resolved_at IS NOT NULL;
CREATE INDEX tickets_by_incident ON tickets (incident) WHERE incident IS NOT NULL;

-- What each ticket has added to the totals. `stratum` is set while it can be drawn for review, by `lot`.
CREATE TABLE measures (
    ticket   TEXT PRIMARY KEY,
    day      TEXT NOT NULL,
    channel  TEXT NOT NULL,
    queue    TEXT NOT NULL,
    topic    TEXT NOT NULL,
    counters TEXT NOT NULL,
    stratum  TEXT,
    lot      BIGINT NOT NULL
);

CREATE INDEX measures_by_day ON measures (day, ticket);
CREATE INDEX measures_to_review ON measures (stratum, lot, day) WHERE stratum IS NOT NULL;

-- Sums of the counters. `grain` is day or month, and `day` the first that it covers.
CREATE TABLE totals (
    grain    TEXT NOT NULL,
    day      TEXT NOT NULL,
    channel  TEXT NOT NULL,
    queue    TEXT NOT NULL,
    topic    TEXT NOT NULL,
    counters TEXT NOT NULL,
    PRIMARY KEY (grain, day, channel, queue, topic)
);

-- The open ones, as JSON.
CREATE TABLE incidents (
    id   TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

CREATE TABLE audit (
    id      TEXT PRIMARY KEY,
    at      BIGINT NOT NULL,
    actor   TEXT NOT NULL,
    action  TEXT NOT NULL,
    subject TEXT NOT NULL
);

-- Work that one replica does for all.
CREATE TABLE leases (
    name   TEXT PRIMARY KEY,
    holder TEXT NOT NULL,
    until  BIGINT NOT NULL
);
