ALTER TABLE tickets ADD COLUMN queue TEXT;
ALTER TABLE tickets ADD COLUMN assignee TEXT;
-- When the first reply is due. Tickets without a target follow the others, oldest first.
ALTER TABLE tickets ADD COLUMN due_at BIGINT;
-- In lower case, what staff may search for it by: its short id, the customer, and their account.
ALTER TABLE tickets ADD COLUMN names TEXT;

CREATE INDEX tickets_with_staff ON tickets (status, priority DESC, due_at, queue) WHERE queued_at IS NOT NULL;
CREATE INDEX tickets_claimed ON tickets (queue, queued_at) WHERE waited IS NOT NULL;
-- A search reads this through, which is far less than the rows.
CREATE INDEX tickets_by_names ON tickets (id, names);
CREATE INDEX tickets_by_assignee ON tickets (assignee) WHERE assignee IS NOT NULL;

CREATE TABLE staff (
    id        TEXT PRIMARY KEY,
    name      TEXT NOT NULL,
    role      TEXT NOT NULL,
    available BIGINT NOT NULL
);
