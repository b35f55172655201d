-- What staff have switched on: a pause, or a block on one customer.
CREATE TABLE switches (
    name TEXT PRIMARY KEY
);
