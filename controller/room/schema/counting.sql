-- Decides which hands and facts count. Each counts once, under one table, whatever was restored,
-- rewritten or filed wrongly. Every view, report and page of the room is made from these.
--
-- The tables `records` and `facts` hold what figures.py derives from each entry by itself. A poker
-- table may send any JSON for them, so no view may raise an error on a bad value.

-- Milliseconds as a timestamp. An impossible time gives 1970, as in a table's own report.
CREATE OR REPLACE FUNCTION doorcard.moment(at bigint) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN to_timestamp(CASE WHEN at BETWEEN 0 AND 99999999999999 THEN at / 1000.0 ELSE 0 END);

-- A JSON value as a whole number, or 0 if it is anything else.
CREATE OR REPLACE FUNCTION doorcard.whole(value jsonb) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN value::text ~ '^-?[0-9]{1,18}$' THEN value::text::bigint ELSE 0 END;

CREATE OR REPLACE FUNCTION doorcard.units(cents numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN cents * 0.01;


-- Journals

-- The journals that may repeat an earlier journal of their table, as a rewritten one does. A
-- journal restored from a backup repeats nothing, even if its clock shows the same times again. A
-- restore is recognised by its first entry: a new start of the table, straight after a checkpoint.
CREATE VIEW doorcard.may_repeat AS
SELECT j.id AS journal FROM doorcard.journals j
WHERE CASE WHEN j.id IN (SELECT min(id) FROM doorcard.journals GROUP BY table_id) THEN false
ELSE NOT EXISTS (
    SELECT FROM doorcard.entries previous, doorcard.facts start
    WHERE (previous.journal, previous.seq, previous.kind) = (j.parent, j.after_seq, 'checkpoint')
    AND (start.journal, start.seq, start.name) = (j.id, j.after_seq + 1, 'table_started')
    AND NOT EXISTS (
        SELECT FROM doorcard.facts earlier
        WHERE (earlier.at, earlier.table_id, earlier.name) = (start.at, j.table_id, start.name)
        AND earlier.journal < j.id)
) END;

-- Entries that no two tables could write independently. Two new tables may write the same first
-- entries, but their chains differ from the first card on, whose seal has a random salt.
CREATE VIEW doorcard.unique_entries AS
SELECT j.table_id, e.journal, e.seq, e.link
FROM doorcard.entries e JOIN doorcard.journals j ON j.id = e.journal
WHERE e.seq > j.disowned_to
AND (e.kind IN ('hand_ended', 'shift_closed') OR position('"seal":' IN e.body) > 0);

-- Journals of two tables that hold the same entries. The room's first schema allowed that.
CREATE VIEW doorcard.shared_entries AS
SELECT j.id AS journal, other.id AS other, (
    SELECT max(e.seq) FROM doorcard.entries e
    WHERE e.journal = j.id AND e.seq <= other.last_seq AND e.link = (
        SELECT link FROM doorcard.entries WHERE journal = other.id AND seq = e.seq)
) AS up_to
FROM doorcard.journals j, LATERAL (
    SELECT seq, link FROM doorcard.unique_entries
    WHERE journal = j.id AND seq > j.disowned_to ORDER BY seq LIMIT 1
) AS first, doorcard.journals other
WHERE other.table_id <> j.table_id AND first.link = (
    SELECT link FROM doorcard.unique_entries WHERE journal = other.id AND seq = first.seq);


-- Facts

-- A repeat has the same name and instant as a fact in an earlier journal, and is not counted.
CREATE VIEW doorcard.owned_facts AS
SELECT f.*, coalesce(f.seq >= j.in_play_from, false) AS in_play,
    CASE WHEN f.journal IN (TABLE doorcard.may_repeat) THEN EXISTS (
        SELECT FROM doorcard.facts earlier JOIN doorcard.journals k ON k.id = earlier.journal
        WHERE (earlier.at, earlier.table_id, earlier.name) = (f.at, f.table_id, f.name)
        AND earlier.journal < f.journal AND earlier.seq > k.disowned_to
    ) ELSE false END AS repeat
FROM doorcard.facts f JOIN doorcard.journals j ON j.id = f.journal
WHERE f.seq > j.disowned_to;


-- Hands

-- Each hand's last ending in each journal. A reopened hand is in play and has none, unless the
-- table was restored to before the reopening.
CREATE VIEW doorcard.endings AS
SELECT r.* FROM doorcard.records r JOIN doorcard.journals j ON j.id = r.journal
WHERE r.kind = 'hand_ended' AND r.seq > j.disowned_to AND NOT EXISTS (
    SELECT FROM doorcard.records later
    WHERE (later.table_id, later.number, later.journal) = (r.table_id, r.number, r.journal)
    AND later.seq > r.seq
    AND (later.kind = 'hand_ended' OR later.kind = 'hand_reopened' AND NOT EXISTS (
        SELECT FROM doorcard.journals restored
        WHERE restored.table_id = r.table_id AND restored.parent = r.journal
        AND restored.after_seq >= r.seq AND restored.after_seq < later.seq)));

-- A hand is identified by its number and the instant at which it began. Its figures come from the
-- first journal that has it, and its winners from its last amendment in any journal. Amounts are
-- cents, or null if the hand was played with cards only.
CREATE VIEW doorcard.counted_hands AS
SELECT e.table_id, e.journal, e.number, e.seq,
    coalesce(amended.journal, e.journal) AS last_told_in,
    doorcard.moment(doorcard.whole(e.record -> 'began')) AS began, e.at AS ended, e.received, (
        SELECT sum(r.playing)::bigint FROM doorcard.records r
        WHERE (r.table_id, r.number, r.journal) = (e.table_id, e.number, e.journal)
    ) AS playing,
    doorcard.whole(e.record -> 'small_bet') AS small_bet,
    doorcard.whole(e.record -> 'big_bet') AS big_bet,
    e.record @> '{"spread_limit": true}' AS spread_limit,
    cards_only,
    CASE WHEN NOT cards_only THEN doorcard.whole(e.record -> 'pot') END AS pot,
    CASE WHEN NOT cards_only THEN doorcard.whole(e.record -> 'rake') END AS rake,
    CASE WHEN NOT cards_only THEN doorcard.whole(e.record -> 'drop') END AS "drop",
    (doorcard.whole(e.record -> 'players') % 100)::integer AS players,
    coalesce(e.record ->> 'dealer', '') AS dealer,
    coalesce(e.record ->> 'spread', '') AS spread,
    coalesce(e.record ->> 'game', '') AS game,
    coalesce(e.record ->> 'currency', '') AS currency,  -- the table's, even in a tournament
    coalesce(e.record ->> 'unit', '') AS unit,  -- the same, or empty for a tournament's chips
    nullif(e.record ->> 'void', '') AS void,
    coalesce(e.record ->> 'deck', '') AS deck,
    coalesce(e.record ->> 'shown', '') AS shown,  -- faces, with spaces between
    coalesce(e.record ->> 'misread', '') AS misread,
    coalesce(amended.record, e.record) -> 'winners' AS winners,
    e.record -> 'jackpots' AS jackpots
FROM doorcard.endings e CROSS JOIN LATERAL (
    SELECT e.record @> '{"cards_only": true}' IS true AS cards_only
) AS kind LEFT JOIN LATERAL (
    SELECT a.journal, a.record
    FROM doorcard.records a JOIN doorcard.journals j ON j.id = a.journal
    WHERE (a.table_id, a.number, a.kind) = (e.table_id, e.number, 'award_amended')
    AND a.record -> 'began' = e.record -> 'began' AND a.seq > j.disowned_to
    AND (a.journal <> e.journal OR a.seq > e.seq)
    AND NOT EXISTS (  -- no later amendment in a journal that was restored from this one
        SELECT FROM doorcard.records later JOIN doorcard.journals k ON k.id = later.journal
        WHERE (later.table_id, later.number, later.kind) = (a.table_id, a.number, a.kind)
        AND k.parent = a.journal AND k.after_seq >= a.seq AND later.seq > k.disowned_to)
    -- An old SD card's journal may arrive after its replacement's, and no clock is trusted. An
    -- amendment made after a restart therefore wins, and then the journal that was added to last.
    ORDER BY EXISTS (
        SELECT FROM doorcard.facts
        WHERE (journal, name) = (a.journal, 'table_started') AND seq BETWEEN e.seq AND a.seq
    ) DESC, j.last_arrival DESC, a.seq DESC LIMIT 1
) AS amended ON true
WHERE CASE WHEN e.journal IN (TABLE doorcard.may_repeat) THEN NOT EXISTS (
    SELECT FROM doorcard.endings earlier
    WHERE (earlier.table_id, earlier.number) = (e.table_id, e.number)
    AND earlier.journal < e.journal AND earlier.record -> 'began' = e.record -> 'began'
) ELSE true END;

-- A copy of counted_hands, for speed. Only `recount` writes it, and `room verify` compares the two.
CREATE TABLE doorcard.hands AS TABLE doorcard.counted_hands;
ALTER TABLE doorcard.hands ADD PRIMARY KEY (journal, seq);
CREATE INDEX ON doorcard.hands (ended);
CREATE INDEX ON doorcard.hands (table_id, ended);
CREATE INDEX ON doorcard.hands (table_id, number);
CREATE INDEX ON doorcard.hands (ended) WHERE jackpots IS NOT NULL;
CREATE INDEX ON doorcard.hands (unit) INCLUDE ("drop") WHERE "drop" > 0;  -- for the view `fund`
-- The few hands whose times suggest a wrong clock, for office/search.py and office/day.py.
CREATE INDEX ON doorcard.hands (table_id) WHERE ended - began NOT BETWEEN '0' AND '1 hour';
CREATE INDEX ON doorcard.hands (received)
WHERE ended < '2020-01-01 00:00Z' OR ended - received > '1 day';

CREATE FUNCTION doorcard.recount(owner integer, hand bigint) RETURNS void
LANGUAGE plpgsql SET jit = off AS $$
BEGIN
    DELETE FROM doorcard.hands WHERE table_id = owner AND number = hand;
    INSERT INTO doorcard.hands
    SELECT * FROM doorcard.counted_hands WHERE table_id = owner AND number = hand;
END $$;

CREATE FUNCTION doorcard.recount(owner integer) RETURNS void
LANGUAGE plpgsql SET jit = off AS $$
BEGIN
    DELETE FROM doorcard.hands
    WHERE table_id = owner OR journal IN (SELECT id FROM doorcard.journals WHERE table_id = owner);
    INSERT INTO doorcard.hands SELECT * FROM doorcard.counted_hands WHERE table_id = owner;
END $$;


-- Shifts

-- Every amount that goes into a shift's books, with the name of its line in them.
CREATE VIEW doorcard.amounts AS
SELECT journal, seq, line, amount
FROM doorcard.hands,
    LATERAL (VALUES ('hands', 1), ('rake', rake), ('drop', "drop")) AS lines (line, amount)
UNION ALL
SELECT journal, seq, (fact ->> 'kind') || 's', doorcard.whole(fact -> 'amount')
FROM doorcard.owned_facts WHERE name = 'cash' AND NOT repeat
UNION ALL
SELECT journal, seq, (cash ->> 'kind') || 's', -doorcard.whole(cash -> 'amount')
FROM doorcard.owned_facts, jsonb_path_query(fact, '$.cash[*]') AS cash
WHERE name = 'undone' AND NOT repeat;

-- Each closing of a shift's books, as the table reported it.
CREATE VIEW doorcard.told_closings AS
SELECT * FROM doorcard.owned_facts
WHERE name IN ('shift_closed', 'table_cleared') AND jsonb_typeof(fact -> 'closing') = 'object';

-- What the chips stand for from each start or change of game: a currency, or a tournament.
-- A game with cards only has books of its own, which hold no amounts.
CREATE VIEW doorcard.chips AS
SELECT journal, seq, CASE WHEN doorcard.whole(fact #> '{terms,level}') > 0 THEN ''
    ELSE fact #>> '{terms,currency}' END
    || CASE WHEN fact @> '{"terms": {"cards_only": true}}' THEN ' cards only' ELSE '' END AS unit
FROM doorcard.facts WHERE name IN ('table_started', 'game_opened');

-- The entries after each journal's last closing. If the table has left that journal, as after a
-- restore, they count in the next closing of another journal that is in the same currency or chips.
CREATE VIEW doorcard.unclosed AS
SELECT j.table_id, j.id AS journal, coalesce(closed.seq, 0) AS after_seq, (
    SELECT next.arrival FROM doorcard.told_closings next
    WHERE next.table_id = j.table_id AND next.journal <> j.id AND NOT next.repeat
    AND next.arrival > coalesce((
        SELECT signed_in.arrival FROM doorcard.facts signed_in
        WHERE (signed_in.journal, signed_in.name) = (j.id, 'dealer_changed')
        AND signed_in.seq > closed.seq ORDER BY signed_in.seq LIMIT 1
    ), closed.arrival, j.arrival)
    AND (
        (SELECT unit FROM doorcard.chips WHERE journal = j.id ORDER BY seq DESC LIMIT 1) = (
            SELECT unit FROM doorcard.chips WHERE journal = next.journal AND seq < next.seq
            ORDER BY seq DESC LIMIT 1)
    ) IS NOT false
    ORDER BY next.arrival LIMIT 1
) AS closed_by_arrival
FROM doorcard.journals j LEFT JOIN LATERAL (
    SELECT seq, arrival FROM doorcard.told_closings
    WHERE table_id = j.table_id AND journal = j.id ORDER BY arrival DESC LIMIT 1
) AS closed ON true
WHERE j.last_seq > j.disowned_to;

-- Each closing, with its books corrected. A restored table's books go on from its backup's, so
-- they may repeat an earlier closing's amounts, and they lack what was played after the backup.
-- This view adds those books up again, as it does for a journal whose beginning is disowned. The
-- restore's change to the stacks goes to the corrections or, if no play was lost, to the opening.
-- The difference between the books and the chips thus stays as the table found it.
CREATE VIEW doorcard.closings AS
SELECT c.table_id, c.journal, c.seq, c.nth, c.at, c.name, CASE
    WHEN EXISTS (
        SELECT FROM doorcard.journals
        WHERE table_id = c.table_id AND (id <> c.journal OR disowned_to > 0)
    ) THEN coalesce((
        WITH before AS (
            SELECT max(seq) AS seq FROM doorcard.told_closings
            WHERE table_id = c.table_id AND journal = c.journal AND arrival < c.arrival
        ), lost AS (
            SELECT journal, after_seq, 9223372036854775807 AS last_seq FROM doorcard.unclosed
            WHERE table_id = c.table_id AND closed_by_arrival = c.arrival
        ), counted AS (
            SELECT a.* FROM (
                TABLE lost UNION ALL SELECT c.journal, coalesce(seq, 0), c.seq FROM before
            ) AS part, LATERAL (
                SELECT * FROM doorcard.amounts
                WHERE journal = part.journal AND seq > part.after_seq AND seq <= part.last_seq
                OFFSET 0
            ) AS a
        ), lines AS (
            SELECT line, sign, doorcard.whole(c.fact -> 'closing' -> 'books' -> line) AS reported,
                (SELECT coalesce(sum(amount), 0) FROM counted WHERE line = l.line) AS amount
            FROM (VALUES
                ('opening', 1), ('buy_ins', 1), ('corrections', 1), ('races', 1),
                ('cash_outs', -1), ('rake', -1), ('drop', -1), ('time_charges', -1), ('hands', 0)
            ) AS l (line, sign)
        ), books AS (
            SELECT line, sign, reported,
                CASE line WHEN 'opening' THEN reported ELSE amount END AS amount
            FROM lines
        ), restore AS (
            SELECT sum(sign * (reported - amount)) AS moved, CASE
                WHEN EXISTS (SELECT FROM counted WHERE journal <> c.journal) THEN 'corrections'
                ELSE 'opening' END AS line
            FROM books
        )
        SELECT jsonb_set(c.fact, '{closing,books}', (
            SELECT jsonb_object_agg(line, amount + coalesce(moved, 0))
            FROM books LEFT JOIN restore USING (line)))
        FROM before, doorcard.journals j
        WHERE j.id = c.journal AND (
            EXISTS (TABLE lost)
            OR before.seq IS NULL AND (j.parent IS NOT NULL OR j.disowned_to > 0))
    ), c.fact) ELSE c.fact END AS fact
FROM doorcard.told_closings c
WHERE NOT c.repeat;
