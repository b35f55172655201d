-- The search index that one replica made for all, in base64. `recipe` stands for the settings behind it.
CREATE TABLE indexes (
    recipe  TEXT PRIMARY KEY,
    hash    TEXT NOT NULL,
    body    TEXT NOT NULL,
    failure TEXT
);
