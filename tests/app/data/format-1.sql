CREATE TABLE _sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE attachments (
    ticket text NOT NULL,
    id text NOT NULL,
    data text NOT NULL
);
CREATE TABLE audit (
    id text NOT NULL,
    at bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL
);
CREATE TABLE bookmarks (
    platform text NOT NULL,
    channel text NOT NULL,
    message text NOT NULL
);
CREATE TABLE context (
    ticket text NOT NULL,
    epoch bigint NOT NULL,
    page text NOT NULL
);
CREATE TABLE entries (
    id text NOT NULL,
    body text NOT NULL
);
CREATE TABLE events (
    ticket text NOT NULL,
    seq bigint NOT NULL,
    at bigint NOT NULL,
    kind text NOT NULL,
    body text NOT NULL
);
CREATE TABLE examples (
    id text NOT NULL,
    text text NOT NULL,
    entry text,
    origin text NOT NULL,
    customer text,
    ticket text,
    method text,
    vector text
);
CREATE TABLE incidents (
    id text NOT NULL,
    body text NOT NULL
);
CREATE TABLE indexes (
    recipe text NOT NULL,
    hash text NOT NULL,
    body text NOT NULL,
    failure text
);
CREATE TABLE leases (
    name text NOT NULL,
    holder text NOT NULL,
    until bigint NOT NULL
);
CREATE TABLE measures (
    ticket text NOT NULL,
    day text NOT NULL,
    channel text NOT NULL,
    queue text NOT NULL,
    topic text NOT NULL,
    counters text NOT NULL,
    stratum text,
    lot bigint NOT NULL
);
CREATE TABLE memories (
    customer text NOT NULL,
    path text NOT NULL,
    text text NOT NULL
);
CREATE TABLE notes (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE outbox (
    ticket text NOT NULL,
    platform text NOT NULL,
    lane text NOT NULL,
    seq bigint NOT NULL,
    due_at bigint NOT NULL,
    attempts bigint NOT NULL
);
CREATE TABLE passes (
    hash text NOT NULL,
    kind text NOT NULL,
    agent text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE posts (
    ticket text NOT NULL,
    platform text NOT NULL,
    lane text NOT NULL,
    seq bigint NOT NULL,
    message text NOT NULL
);
CREATE TABLE prompts (
    hash text NOT NULL,
    body text NOT NULL
);
CREATE TABLE receipts (
    key text NOT NULL,
    ticket text NOT NULL,
    result text NOT NULL
);
CREATE TABLE spending (
    day text NOT NULL,
    customer text NOT NULL,
    micros bigint NOT NULL
);
CREATE TABLE staff (
    id text NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    available bigint NOT NULL
);
CREATE TABLE switches (
    name text NOT NULL
);
CREATE TABLE tickets (
    id text NOT NULL,
    version bigint NOT NULL,
    state text NOT NULL,
    wake_at bigint,
    opened_at bigint NOT NULL,
    customer text,
    thread text,
    status text NOT NULL,
    priority bigint,
    queued_at bigint,
    waited bigint,
    approvals bigint,
    queue text,
    assignee text,
    due_at bigint,
    names text,
    counted bigint DEFAULT 0 NOT NULL,
    resolved_at bigint,
    incident text
);
CREATE TABLE totals (
    grain text NOT NULL,
    day text NOT NULL,
    channel text NOT NULL,
    queue text NOT NULL,
    topic text NOT NULL,
    counters text NOT NULL
);
INSERT INTO _sqlx_migrations VALUES (1, 'tickets', '2027-01-02 16:30:05.674864+00', true, '\x8385e0445206a393ed6a78dd6bc1ebacc955a600c53962cf6bfce0cec4faded85801ca8e9ce02cd61b3cf533f7320da2', 20470837);
INSERT INTO _sqlx_migrations VALUES (2, 'model', '2027-01-02 16:30:05.696147+00', true, '\x9b9337d7138dcf69b633602e314923440dec901afc697df3cd85e6ec781e8a7b3aad0adeeb5f23ff13678e91830b3211', 9435441);
INSERT INTO _sqlx_migrations VALUES (3, 'switches', '2027-01-02 16:30:05.706122+00', true, '\xb1ec3ca0e25f766e3aed5fc9b118bfd615629ab0d2f4aa6aa3f637e011a336ec2ebe7646617493fa9192fbfc5f04b89a', 2796224);
INSERT INTO _sqlx_migrations VALUES (4, 'routing', '2027-01-02 16:30:05.709307+00', true, '\x00087fe7bd3083edf93a3af245147f302ba42eaf1f38d7b786d844bc7a14516dbf4626cfa017aaffa896e5ebccb7adaf', 6089398);
INSERT INTO _sqlx_migrations VALUES (5, 'knowledge', '2027-01-02 16:30:05.715854+00', true, '\xc146cd95da221e29e2d3169bd97e8bc63e32bd3cf5aa9b6ff886e547c70a0f228abba9718f2f62af238fc7915af7afbd', 7502784);
INSERT INTO _sqlx_migrations VALUES (6, 'figures', '2027-01-02 16:30:05.723846+00', true, '\x66d55dd92d6c81354fe06baec8c5cb376c692271a3835db9b4b4a4317e11fa9366a9e130cfecb0b8aa6456c5a3ebc3f5', 15013713);
INSERT INTO _sqlx_migrations VALUES (7, 'indexes', '2027-01-02 16:30:05.739433+00', true, '\xd515eaae8b5916f4d53458b505f0dd569fad6cd239cf5afa0c8dfa0d3ca54baf75a3d37398432c3339fb6c57f22cc5ad', 2508095);
INSERT INTO audit VALUES ('01a2d73cae0874459a2ec9a9ba3a8fa5', 1798907407880, 'Support', 'note', 'ticket 01a2d73cadf373b5aa8d37c905fa808d');
INSERT INTO events VALUES ('01a2d73cadc37518bddca171748dd7b4', 1, 1798907407814, 'customer_wrote', '{"kind":"customer_wrote","text":"I want a refund"}');
INSERT INTO events VALUES ('01a2d73cadc37518bddca171748dd7b4', 2, 1798907407848, 'bot_replied', '{"kind":"bot_replied","reply":{"text":"I want to be sure that I give you the right answer.","questions":[{"text":"Which of these is closest to your question?","header":"Topic","multi_select":false,"choices":[{"label":"Refund for a damaged item","description":"We refund or replace anything that arrives damaged, and you need not send it back. Open Orders,…","meaning":{"entry":{"id":"refund-damaged","passage":0}}},{"label":"Refund for a returned item","description":"You can return unused items within 60 days for a full refund. Open Orders, choose Return items and…","meaning":{"entry":{"id":"refund-return","passage":0}}},{"label":"Refund for a double charge","description":"A second charge is usually a hold that your bank releases within three working days. If both are…","meaning":{"entry":{"id":"refund-double-charge","passage":0}}},{"label":"None of these","description":"Pass my question to a person","meaning":"none_of_these"}]}]},"first":true,"small_talk":false}');
INSERT INTO events VALUES ('01a2d73cadf373b5aa8d37c905fa808d', 1, 1798907407861, 'customer_wrote', '{"kind":"customer_wrote","text":"Zebras yodel quickly, order 55120"}');
INSERT INTO events VALUES ('01a2d73cadf373b5aa8d37c905fa808d', 2, 1798907407861, 'pinned', '{"kind":"pinned","fact":"order","text":"55120","seq":1}');
INSERT INTO events VALUES ('01a2d73cadf373b5aa8d37c905fa808d', 3, 1798907407867, 'handed_off', '{"kind":"handed_off","reason":"no_answer","reply":null,"wait":"unknown","first":true}');
INSERT INTO events VALUES ('01a2d73cadf373b5aa8d37c905fa808d', 4, 1798907407880, 'noted', '{"kind":"noted","agent":{"id":"Support","name":"Support"},"text":"A note."}');
INSERT INTO events VALUES ('01a2d73cae0f70dc9a55171c92ec6469', 1, 1798907407888, 'customer_wrote', '{"kind":"customer_wrote","text":"How do I reset my password?"}');
INSERT INTO events VALUES ('01a2d73cae0f70dc9a55171c92ec6469', 2, 1798907407901, 'bot_replied', '{"kind":"bot_replied","reply":{"text":"Choose **Forgot password** on the sign-in page and enter your email address. We send a reset link that works for one hour. If it has not arrived after five minutes, look in your spam folder.","sources":[{"id":"password-reset","title":"Reset your password","url":null}]},"first":true,"small_talk":false}');
INSERT INTO events VALUES ('01a2d73cae0f70dc9a55171c92ec6469', 3, 1798907407907, 'rated', '{"kind":"rated","solved":true}');
INSERT INTO events VALUES ('01a2d73cae0f70dc9a55171c92ec6469', 4, 1798907407907, 'resolved', '{"kind":"resolved","outcome":"confirmed","by":"customer"}');
INSERT INTO measures VALUES ('01a2d73cadc37518bddca171748dd7b4', '2027-01-02', 'api', '', '', '{"asked":1,"bot_reply:00":1,"bot_reply_ms:00":36,"outcome:open":1,"tickets":1}', NULL, 4477187872372595513);
INSERT INTO measures VALUES ('01a2d73cadf373b5aa8d37c905fa808d', '2027-01-02', 'api', 'support', '', '{"asked":1,"bot_reply:00":1,"bot_reply_ms:00":7,"outcome:escalated":1,"queue:support":1,"reason:no_answer":1,"stratum:escalated":1,"tickets":1}', 'escalated', 5504366780857862003);
INSERT INTO measures VALUES ('01a2d73cae0f70dc9a55171c92ec6469', '2027-01-02', 'api', '', '', '{"answered":1,"asked":1,"bot_reply:00":1,"bot_reply_ms:00":14,"bot_resolution:00":1,"bot_resolution_ms:00":20,"outcome:confirmed":1,"stratum:cited":1,"tickets":1}', 'cited', 1611961174129598882);
INSERT INTO notes VALUES ('counted in', '"Some(\"UTC\")"');
INSERT INTO tickets VALUES ('01a2d73cadf373b5aa8d37c905fa808d', 4, '{"id":"01a2d73cadf373b5aa8d37c905fa808d","customer":{"platform":"api","id":"queued"},"customer_name":null,"account":{"id":null,"tier":null},"origin":null,"thread":null,"shadow":false,"shared_with_colleagues":false,"subject":"Zebras yodel quickly, order 55120","language":null,"topics":[],"prompt":"","customer_spoke_last":false,"helped_by":null,"opened_at":"2027-01-02T16:30:07.859983087Z","heard_at":"2027-01-02T16:30:07.86138488Z","status":{"state":"queued"},"handoff":{"reason":"no_answer","queue":"support","priority":"normal","at":"2027-01-02T16:30:07.867878806Z","waited":null,"target":null,"quiet_at":null,"pressed":true,"passed_by":[]},"standing":"nothing","seq":4,"handled":3,"retracted_at":0,"epoch":1,"introduced":true,"checklist":[],"approvals":[],"incident":null,"record":{"bot_replied_after":"PT0.007895719S","staff_replied_after":null,"met_target":null,"resolved_at":null,"answered_from":null,"spoke_uncited":false,"excused":false,"came_back":null,"needed_a_human":null,"reviewed_as":null,"usage":{"micros":0,"input":0,"cached":0,"cleared":0,"compacted":0}},"score":null,"erased":false}', NULL, 1798907407859, 'api:queued', NULL, 'queued', 1, 1798907407867, NULL, NULL, 'support', NULL, 4952507407867, 'fa808d queued  ', 4, NULL, NULL);
INSERT INTO tickets VALUES ('01a2d73cae0f70dc9a55171c92ec6469', 3, '{"id":"01a2d73cae0f70dc9a55171c92ec6469","customer":{"platform":"api","id":"solved"},"customer_name":null,"account":{"id":null,"tier":null},"origin":null,"thread":null,"shadow":false,"shared_with_colleagues":false,"subject":"How do I reset my password?","language":null,"topics":[],"prompt":"Choose **Forgot password** on the sign-in page and enter your email address. We send a reset link that works for one hour. If it has not arrived after five minutes, look in your spam folder.","customer_spoke_last":false,"helped_by":null,"opened_at":"2027-01-02T16:30:07.887221782Z","heard_at":"2027-01-02T16:30:07.888486389Z","status":{"state":"resolved","outcome":"confirmed","followed_up_by":null},"handoff":null,"standing":{"answered":2},"seq":4,"handled":4,"retracted_at":0,"epoch":1,"introduced":true,"checklist":[],"approvals":[],"incident":null,"record":{"bot_replied_after":"PT0.014776268S","staff_replied_after":null,"met_target":null,"resolved_at":"2027-01-02T16:30:07.907856966Z","answered_from":"password-reset","spoke_uncited":false,"excused":false,"came_back":null,"needed_a_human":null,"reviewed_as":null,"usage":{"micros":0,"input":0,"cached":0,"cleared":0,"compacted":0}},"score":null,"erased":false}', NULL, 1798907407887, 'api:solved', NULL, 'resolved', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'ec6469 solved  ', 3, 1798907407907, NULL);
INSERT INTO tickets VALUES ('01a2d73cadc37518bddca171748dd7b4', 2, '{"id":"01a2d73cadc37518bddca171748dd7b4","customer":{"platform":"api","id":"asking"},"customer_name":null,"account":{"id":null,"tier":null},"origin":null,"thread":null,"shadow":false,"shared_with_colleagues":false,"subject":"I want a refund","language":null,"topics":[],"prompt":"I want to be sure that I give you the right answer. Which of these is closest to your question?","customer_spoke_last":false,"helped_by":null,"opened_at":"2027-01-02T16:30:07.811948055Z","heard_at":"2027-01-02T16:30:07.814479223Z","status":{"state":"bot","turn":null,"question":{"seq":2,"questions":[{"text":"Which of these is closest to your question?","header":"Topic","multi_select":false,"choices":[{"label":"Refund for a damaged item","description":"We refund or replace anything that arrives damaged, and you need not send it back. Open Orders,…","meaning":{"entry":{"id":"refund-damaged","passage":0}}},{"label":"Refund for a returned item","description":"You can return unused items within 60 days for a full refund. Open Orders, choose Return items and…","meaning":{"entry":{"id":"refund-return","passage":0}}},{"label":"Refund for a double charge","description":"A second charge is usually a hold that your bank releases within three working days. If both are…","meaning":{"entry":{"id":"refund-double-charge","passage":0}}},{"label":"None of these","description":"Pass my question to a person","meaning":"none_of_these"}]}],"answered":[]},"idle_at":"2125-07-27T16:30:07.848837875Z","remind_at":"2125-07-26T16:30:07.848837875Z","reopened_from":null,"needs_a_person":false,"unhelpful":0,"repeated":[8611088306650105474,1]},"handoff":null,"standing":"unanswered","seq":2,"handled":2,"retracted_at":0,"epoch":1,"introduced":true,"checklist":[],"approvals":[],"incident":null,"record":{"bot_replied_after":"PT0.03688982S","staff_replied_after":null,"met_target":null,"resolved_at":null,"answered_from":null,"spoke_uncited":false,"excused":false,"came_back":null,"needed_a_human":null,"reviewed_as":null,"usage":{"micros":0,"input":0,"cached":0,"cleared":0,"compacted":0}},"score":null,"erased":false}', 4909221007848, 1798907407811, 'api:asking', NULL, 'bot', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '8dd7b4 asking  ', 2, NULL, NULL);
INSERT INTO totals VALUES ('day', '2027-01-02', 'api', '', '', '{"answered":1,"asked":2,"bot_reply:00":2,"bot_reply_ms:00":50,"bot_resolution:00":1,"bot_resolution_ms:00":20,"outcome:confirmed":1,"outcome:open":1,"stratum:cited":1,"tickets":2}');
INSERT INTO totals VALUES ('day', '2027-01-02', 'api', 'support', '', '{"asked":1,"bot_reply:00":1,"bot_reply_ms:00":7,"outcome:escalated":1,"queue:support":1,"reason:no_answer":1,"stratum:escalated":1,"tickets":1}');
INSERT INTO totals VALUES ('month', '2027-01-01', 'api', '', '', '{"answered":1,"asked":2,"bot_reply:00":2,"bot_reply_ms:00":50,"bot_resolution:00":1,"bot_resolution_ms:00":20,"outcome:confirmed":1,"outcome:open":1,"stratum:cited":1,"tickets":2}');
INSERT INTO totals VALUES ('month', '2027-01-01', 'api', 'support', '', '{"asked":1,"bot_reply:00":1,"bot_reply_ms:00":7,"outcome:escalated":1,"queue:support":1,"reason:no_answer":1,"stratum:escalated":1,"tickets":1}');
ALTER TABLE ONLY _sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY attachments
    ADD CONSTRAINT attachments_pkey PRIMARY KEY (ticket, id);
ALTER TABLE ONLY audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY bookmarks
    ADD CONSTRAINT bookmarks_pkey PRIMARY KEY (platform, channel);
ALTER TABLE ONLY context
    ADD CONSTRAINT context_pkey PRIMARY KEY (ticket, epoch);
ALTER TABLE ONLY entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY events
    ADD CONSTRAINT events_pkey PRIMARY KEY (ticket, seq);
ALTER TABLE ONLY examples
    ADD CONSTRAINT examples_pkey PRIMARY KEY (id);
ALTER TABLE ONLY incidents
    ADD CONSTRAINT incidents_pkey PRIMARY KEY (id);
ALTER TABLE ONLY indexes
    ADD CONSTRAINT indexes_pkey PRIMARY KEY (recipe);
ALTER TABLE ONLY leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (name);
ALTER TABLE ONLY measures
    ADD CONSTRAINT measures_pkey PRIMARY KEY (ticket);
ALTER TABLE ONLY memories
    ADD CONSTRAINT memories_pkey PRIMARY KEY (customer, path);
ALTER TABLE ONLY notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (name);
ALTER TABLE ONLY outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (ticket, platform, lane, seq);
ALTER TABLE ONLY passes
    ADD CONSTRAINT passes_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY posts
    ADD CONSTRAINT posts_pkey PRIMARY KEY (ticket, platform, lane, seq);
ALTER TABLE ONLY prompts
    ADD CONSTRAINT prompts_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (key);
ALTER TABLE ONLY spending
    ADD CONSTRAINT spending_pkey PRIMARY KEY (day, customer);
ALTER TABLE ONLY staff
    ADD CONSTRAINT staff_pkey PRIMARY KEY (id);
ALTER TABLE ONLY switches
    ADD CONSTRAINT switches_pkey PRIMARY KEY (name);
ALTER TABLE ONLY tickets
    ADD CONSTRAINT tickets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY totals
    ADD CONSTRAINT totals_pkey PRIMARY KEY (grain, day, channel, queue, topic);
CREATE INDEX examples_by_ticket ON examples USING btree (ticket) WHERE (ticket IS NOT NULL);
CREATE INDEX measures_by_day ON measures USING btree (day, ticket);
CREATE INDEX measures_to_review ON measures USING btree (stratum, lot, day) WHERE (stratum IS NOT NULL);
CREATE INDEX outbox_due ON outbox USING btree (due_at);
CREATE INDEX receipts_by_ticket ON receipts USING btree (ticket);
CREATE INDEX tickets_awaiting_approval ON tickets USING btree (opened_at) WHERE (approvals IS NOT NULL);
CREATE INDEX tickets_by_age ON tickets USING btree (resolved_at) WHERE (resolved_at IS NOT NULL);
CREATE INDEX tickets_by_assignee ON tickets USING btree (assignee) WHERE (assignee IS NOT NULL);
CREATE INDEX tickets_by_customer ON tickets USING btree (customer, opened_at);
CREATE INDEX tickets_by_hand_off ON tickets USING btree (queued_at) WHERE (queued_at IS NOT NULL);
CREATE INDEX tickets_by_incident ON tickets USING btree (incident) WHERE (incident IS NOT NULL);
CREATE INDEX tickets_by_names ON tickets USING btree (id, names);
CREATE UNIQUE INDEX tickets_by_thread ON tickets USING btree (thread) WHERE (thread IS NOT NULL);
CREATE INDEX tickets_claimed ON tickets USING btree (queue, queued_at) WHERE (waited IS NOT NULL);
CREATE INDEX tickets_due ON tickets USING btree (wake_at) WHERE (wake_at IS NOT NULL);
CREATE INDEX tickets_in_open_threads ON tickets USING btree (thread) WHERE ((thread IS NOT NULL) AND (status <> 'resolved'::text));
CREATE INDEX tickets_uncounted ON tickets USING btree (id) WHERE (counted < version);
CREATE INDEX tickets_with_staff ON tickets USING btree (status, priority DESC, due_at, queue) WHERE (queued_at IS NOT NULL);
