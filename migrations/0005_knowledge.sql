-- Small values that all replicas share, as JSON.
CREATE TABLE notes (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- The entries that were written in the desk, as JSON.
CREATE TABLE entries (
    id   TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

-- Labelled questions. `entry` is null where nothing should answer. `origin` is file, staff or customer.
CREATE TABLE examples (
    id       TEXT PRIMARY KEY,
    text     TEXT NOT NULL,
    entry    TEXT,
    origin   TEXT NOT NULL,
    customer TEXT,
    ticket   TEXT,
    method   TEXT,
    vector   TEXT
);

CREATE INDEX examples_by_ticket ON examples (ticket) WHERE ticket IS NOT NULL;
