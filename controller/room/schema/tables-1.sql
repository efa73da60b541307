-- What version 1 of a room holds; each later tables-N.sql changes it. A table's role has no right
-- to any of it, and reaches it only through the functions in intake.sql.

CREATE SCHEMA doorcard;

CREATE TABLE doorcard.room (
    version integer NOT NULL,
    office name NOT NULL  -- the office's role
);

CREATE TABLE doorcard.tables (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    role name NOT NULL UNIQUE,
    journal integer,  -- the one that it last added to
    daily_limit bigint NOT NULL DEFAULT 5000000000,  -- bytes: about a year's play
    day date,
    sent bigint NOT NULL DEFAULT 0  -- bytes, on that day
);

-- One row a table, written over, so that heartbeats take no room.
CREATE TABLE doorcard.live (
    table_id integer PRIMARY KEY REFERENCES doorcard.tables,
    heard timestamptz NOT NULL,
    behind interval NOT NULL,  -- how far the table's clock is behind the room's
    status jsonb NOT NULL,
    called timestamptz,  -- since when the floor has been wanted
    sender uuid NOT NULL,  -- each run of an uplink has its own
    sender_before uuid,
    swaps integer NOT NULL  -- how often those two have taken turns
) WITH (fillfactor = 20);

-- A run of entries that follow one another. A table has one, until its past changes.
CREATE TABLE doorcard.journals (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    table_id integer NOT NULL REFERENCES doorcard.tables,
    opened timestamptz NOT NULL DEFAULT now(),
    parent integer REFERENCES doorcard.journals,  -- holds its entries up to after_seq
    after_seq bigint NOT NULL,
    after_link bytea NOT NULL,
    last_seq bigint NOT NULL,
    last_link bytea NOT NULL,
    in_play_from bigint,  -- the first entry of the hand in play
    playing bigint NOT NULL DEFAULT 0,  -- milliseconds of play since a hand last ended
    retold bigint NOT NULL DEFAULT 0,  -- entries before this one retell version 1's
    v1_head text  -- the head that version 1 left
);
CREATE INDEX ON doorcard.journals (table_id);

-- As in a table's journal.db. A row is never changed.
CREATE TABLE doorcard.entries (
    journal integer NOT NULL,
    seq bigint NOT NULL,
    at bigint NOT NULL,
    kind text NOT NULL CHECK (kind ~ '^[a-z][a-z0-9_]*$' AND length(kind) <= 64),
    hand bigint,
    body bytea NOT NULL CHECK (length(body) <= 1000000),
    link bytea NOT NULL,
    PRIMARY KEY (journal, seq)
);
CREATE INDEX ON doorcard.entries (journal, hand, seq) WHERE hand IS NOT NULL;

-- PostgreSQL cannot open a compressed body, so the table fills the next two from its entries, and
-- `doorcard room verify` checks them. In both, a repeat tells again what another journal of the
-- same table has told, and is not counted.

CREATE TABLE doorcard.hands (
    journal integer NOT NULL,
    number bigint NOT NULL,
    table_id integer NOT NULL,
    seq bigint NOT NULL,  -- in which it last ended
    ended timestamptz NOT NULL,
    playing bigint NOT NULL,
    repeat boolean NOT NULL,
    reopened boolean NOT NULL,
    -- The rest is from its record. Amounts are cents.
    began bigint NOT NULL,
    small_bet bigint NOT NULL,
    big_bet bigint NOT NULL,
    pot bigint NOT NULL,
    rake bigint NOT NULL,
    "drop" bigint NOT NULL,
    players integer NOT NULL,
    dealer text NOT NULL,
    spread text NOT NULL,
    game text NOT NULL,
    currency text NOT NULL,  -- the table's, even in a tournament
    unit text NOT NULL,  -- the same, or empty for a tournament's chips
    void text,
    deck text NOT NULL,
    shown text NOT NULL,  -- faces, with spaces between
    misread text NOT NULL,
    winners jsonb NOT NULL,
    PRIMARY KEY (journal, number)
);
CREATE INDEX ON doorcard.hands (ended);
CREATE INDEX ON doorcard.hands (table_id, ended);
CREATE INDEX ON doorcard.hands (table_id, number);

-- The facts that a report counts, as their bodies have them. None names a card.
CREATE TABLE doorcard.facts (
    journal integer NOT NULL,
    seq bigint NOT NULL,
    nth integer NOT NULL,
    table_id integer NOT NULL,
    at timestamptz NOT NULL,
    repeat boolean NOT NULL,
    name text NOT NULL,
    fact jsonb NOT NULL,
    effect jsonb,  -- of a ruling; this may name an upcard
    PRIMARY KEY (journal, seq, nth)
);
CREATE INDEX ON doorcard.facts (at);
CREATE INDEX ON doorcard.facts (journal, name, seq);
CREATE INDEX ON doorcard.facts (journal, (fact ->> 'device'), seq, nth)
WHERE name = 'device_changed';

CREATE TABLE doorcard.flags (
    table_id integer NOT NULL REFERENCES doorcard.tables,
    place text NOT NULL,  -- the same trouble has the same place, and so is flagged once
    raised timestamptz NOT NULL DEFAULT now(),
    kind text NOT NULL,
    entry bigint,
    detail text NOT NULL,
    cleared timestamptz,
    reason text,
    PRIMARY KEY (table_id, place)
);
