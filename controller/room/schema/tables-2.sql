-- Upgrades a room to its second schema, which keeps each entry's figures as they were derived.
-- counting.sql alone decides which of them count.

-- The view doorcard.room takes this table's name.
ALTER TABLE doorcard.room RENAME TO settings;
REVOKE ALL ON doorcard.settings FROM PUBLIC;

ALTER TABLE doorcard.tables
    ADD former_names text[] NOT NULL DEFAULT '{}',
    ADD retired timestamptz;

-- An arrival numbers journals and facts in the order in which the room got them. Unlike a time, it
-- never goes back. What a room already holds is taken to have come one journal after another.
CREATE SEQUENCE doorcard.arrivals;
SELECT setval('doorcard.arrivals', coalesce(max(id) + 1, 1)::bigint << 32) FROM doorcard.journals;

ALTER TABLE doorcard.journals
    ADD disowned_to bigint NOT NULL DEFAULT 0,  -- entries up to this one are not this table's
    ADD arrival bigint;
ALTER TABLE doorcard.journals
    ALTER arrival TYPE bigint USING id::bigint << 32,
    ALTER arrival SET NOT NULL,
    ALTER arrival SET DEFAULT nextval('doorcard.arrivals');
ALTER TABLE doorcard.journals ADD last_arrival bigint NOT NULL DEFAULT 0;  -- of its last entry
UPDATE doorcard.journals SET last_arrival = CASE
    WHEN id IN (SELECT journal FROM doorcard.tables) THEN nextval('doorcard.arrivals')
    ELSE arrival END;

DROP VIEW IF EXISTS public.facts;  -- its columns change
ALTER TABLE doorcard.facts DROP repeat, DROP effect;
ALTER TABLE doorcard.facts
    ADD effect text,  -- what a ruling did, which may name an upcard
    ADD arrival bigint;
ALTER TABLE doorcard.facts
    ALTER arrival TYPE bigint USING (journal::bigint << 32) + least(seq, 4000000000),
    ALTER arrival SET NOT NULL,
    ALTER arrival SET DEFAULT nextval('doorcard.arrivals');
CREATE INDEX ON doorcard.facts (table_id, arrival) WHERE name IN ('shift_closed', 'table_cleared');

-- Each entry that ends, reopens or amends a hand. `room init` fills it from the entries.
DROP TABLE IF EXISTS doorcard.hands;
CREATE TABLE doorcard.records (
    journal integer NOT NULL,
    seq bigint NOT NULL,
    table_id integer NOT NULL,
    number bigint NOT NULL,
    kind text NOT NULL,
    at timestamptz NOT NULL,
    received timestamptz NOT NULL DEFAULT now(),
    playing bigint NOT NULL,  -- for an ending, milliseconds of play since the previous ending
    record jsonb,  -- the hand's figures; a reopening has none
    PRIMARY KEY (journal, seq)
);
CREATE INDEX ON doorcard.records (table_id, number);
