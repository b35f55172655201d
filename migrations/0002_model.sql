-- The system prompts and tools that tickets began with, and keep.
CREATE TABLE prompts (
    hash TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

-- The model's history, a page for each turn. Compaction replaces the pages with one.
CREATE TABLE context (
    ticket TEXT NOT NULL,
    epoch  BIGINT NOT NULL,
    page   TEXT NOT NULL,
    PRIMARY KEY (ticket, epoch)
);

-- In base64, the form in which models take them.
CREATE TABLE attachments (
    ticket TEXT NOT NULL,
    id     TEXT NOT NULL,
    data   TEXT NOT NULL,
    PRIMARY KEY (ticket, id)
);

-- Millionths of a US dollar, by UTC day. The row with no customer is the day's total.
CREATE TABLE spending (
    day      TEXT NOT NULL,
    customer TEXT NOT NULL,
    micros   BIGINT NOT NULL,
    PRIMARY KEY (day, customer)
);

-- How many actions wait for staff, if any do.
ALTER TABLE tickets ADD COLUMN approvals BIGINT;
CREATE INDEX tickets_awaiting_approval ON tickets (opened_at) WHERE approvals IS NOT NULL;
