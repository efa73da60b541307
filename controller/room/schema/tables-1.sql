-- The SQL tables of a room's first schema; each later tables-N.sql alters them. A poker table's
-- role has no right to them, and reaches them only through the functions in intake.sql.

CREATE SCHEMA doorcard;

CREATE TABLE doorcard.room (
    version integer NOT NULL,
    office name NOT NULL  -- the office's role
);

CREATE TABLE doorcard.tables (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    role name NOT NULL UNIQUE,
    journal integer,  -- the journal that the table last added to
    daily_limit bigint NOT NULL DEFAULT 5000000000,  -- bytes: about a year's play
    day date,
    sent bigint NOT NULL DEFAULT 0  -- bytes, on that day
);

-- Each table's last heartbeat. The row is overwritten, so that heartbeats take no space.
CREATE TABLE doorcard.live (
    table_id integer PRIMARY KEY REFERENCES doorcard.tables,
    heard timestamptz NOT NULL,
    behind interval NOT NULL,  -- how far the table's clock is behind the room's
    status jsonb NOT NULL,
    called timestamptz,  -- since when the floor has been wanted
    sender uuid NOT NULL,  -- a new value for each run of an uplink
    sender_before uuid,
    swaps integer NOT NULL  -- how often the two senders have taken turns
) WITH (fillfactor = 20);

-- A run of entries that follow one another. A table has one, until its journal is restored,
-- rewritten or replaced.
CREATE TABLE doorcard.journals (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    table_id integer NOT NULL REFERENCES doorcard.tables,
    opened timestamptz NOT NULL DEFAULT now(),
    parent integer REFERENCES doorcard.journals,  -- which holds the entries up to after_seq
    after_seq bigint NOT NULL,
    after_link bytea NOT NULL,
    last_seq bigint NOT NULL,
    last_link bytea NOT NULL,
    in_play_from bigint,  -- the first entry of the hand in play
    playing bigint NOT NULL DEFAULT 0,  -- milliseconds of play since a hand last ended
    retold bigint NOT NULL DEFAULT 0,  -- earlier entries were rewritten for a public copy
    v1_head text  -- the table's own head at the end of those rewritten entries
);
CREATE INDEX ON doorcard.journals (table_id);

-- The columns are those of a table's journal.db. A row is never changed.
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

-- PostgreSQL cannot open a compressed body, so a poker table derives `hands` and `facts` from its
-- entries, and `doorcard room verify` checks them. In both, `repeat` marks a row that another
-- journal of the same table already has, and that is not counted.

CREATE TABLE doorcard.hands (
    journal integer NOT NULL,
    number bigint NOT NULL,
    table_id integer NOT NULL,
    seq bigint NOT NULL,  -- the entry in which the hand last ended
    ended timestamptz NOT NULL,
    playing bigint NOT NULL,
    repeat boolean NOT NULL,
    reopened boolean NOT NULL,
    -- The other columns are from the hand's record. Amounts are cents.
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
    effect jsonb,  -- what a ruling did, which may name an upcard
    PRIMARY KEY (journal, seq, nth)
);
CREATE INDEX ON doorcard.facts (at);
CREATE INDEX ON doorcard.facts (journal, name, seq);
CREATE INDEX ON doorcard.facts (journal, (fact ->> 'device'), seq, nth)
WHERE name = 'device_changed';

CREATE TABLE doorcard.flags (
    table_id integer NOT NULL REFERENCES doorcard.tables,
    place text NOT NULL,  -- identifies the trouble, so that it is flagged only once
    raised timestamptz NOT NULL DEFAULT now(),
    kind text NOT NULL,
    entry bigint,
    detail text NOT NULL,
    cleared timestamptz,
    reason text,
    PRIMARY KEY (table_id, place)
);
