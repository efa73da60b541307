-- Upgrades a room to its third schema. `room init` then files the seats of the hands that it holds.

-- Who may sign in to the office page. Only PostgreSQL has their passwords.
CREATE TABLE doorcard.people (
    name text PRIMARY KEY,
    role name NOT NULL UNIQUE,
    admission uuid NOT NULL DEFAULT gen_random_uuid()  -- a new value with each password
);

-- For the search by a player's name.
CREATE INDEX records_seats ON doorcard.records
USING gin ((record -> 'seats') jsonb_path_ops);

-- For the views `jackpots` and `fund`.
CREATE INDEX facts_high_hands ON doorcard.facts (table_id, (fact #> '{high_hand,hand}'))
WHERE name = 'high_hand_paid';
CREATE INDEX facts_jackpots ON doorcard.facts (journal, seq)
WHERE name = 'cash' AND fact ->> 'kind' = 'jackpot';

-- Only the kind of its entry tells a top-up from a buy-in, so a cash fact keeps a copy of that.
ALTER TABLE doorcard.facts ADD entry_kind text;
UPDATE doorcard.facts f SET entry_kind = e.kind FROM doorcard.entries e
WHERE f.name = 'cash' AND (e.journal, e.seq) = (f.journal, f.seq);
