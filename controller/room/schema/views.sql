-- The views for the office and the casino's own SQL, as docs/room.md describes them. None gives a
-- card of a hand in play. A public view never loses a column, and a new column goes last.

CREATE OR REPLACE VIEW public.hands AS
SELECT t.name AS table_name, h.journal, h.number AS hand, h.began, h.ended, h.dealer, h.spread,
    h.game, doorcard.units(h.small_bet) AS small_bet, doorcard.units(h.big_bet) AS big_bet,
    h.unit AS currency, h.players, doorcard.units(h.pot) AS pot, doorcard.units(h.rake) AS rake,
    doorcard.units(h."drop") AS "drop", h.winners, h.void,
    h.playing * interval '1 millisecond' AS playing, h.spread_limit, h.cards_only
FROM doorcard.hands h JOIN doorcard.tables t ON t.id = h.table_id;

-- For the office's search by a player's name.
CREATE VIEW doorcard.seated_hands AS
SELECT h.*, r.record -> 'seats' AS seats
FROM doorcard.hands h JOIN doorcard.records r USING (journal, seq);

CREATE OR REPLACE VIEW public.seats AS
SELECT t.name AS table_name, h.journal, h.number AS hand, h.began, h.ended,
    doorcard.whole(seat -> 'seat') AS seat, seat ->> 'name' AS player
FROM doorcard.seated_hands h JOIN doorcard.tables t ON t.id = h.table_id,
    jsonb_path_query(h.seats, '$[*]') AS seat;

-- The floor's reason is withheld while its hand is in play, since free text may name a card.
CREATE OR REPLACE VIEW public.facts AS
SELECT t.name AS table_name, f.journal, f.seq AS entry, f.nth, f.at, f.name,
    CASE WHEN f.in_play AND f.fact ? 'reason' THEN f.fact || '{"reason": ""}' ELSE f.fact END
        AS fact,
    f.in_play, f.repeat, CASE WHEN NOT f.in_play THEN f.effect END AS effect, f.entry_kind
FROM doorcard.owned_facts f JOIN doorcard.tables t ON t.id = f.table_id;

CREATE OR REPLACE VIEW public.incidents AS
SELECT table_name, journal, entry, at, doorcard.whole(fact -> 'hand') AS hand,
    fact ->> 'dealer' AS dealer,
    CASE WHEN fact ->> 'by' <> '' THEN 'floor' ELSE fact ->> 'kind' END AS kind,
    fact ->> 'what' AS what, fact ->> 'by' AS ruled_by,
    CASE WHEN NOT in_play THEN fact ->> 'reason' END AS reason, in_play
FROM public.facts
WHERE name = 'incident' AND NOT repeat;

CREATE OR REPLACE VIEW public.rulings AS
SELECT table_name, journal, entry, at, hand, dealer, what, ruled_by, reason, in_play
FROM public.incidents
WHERE ruled_by <> '';

-- As in reports/books.py, a purchase of chips is a top-up if its entry is named after it. An entry
-- that was undone stays, and the undo is a second row with the opposite amount.
CREATE OR REPLACE VIEW public.transactions AS
SELECT t.name AS table_name, f.journal, f.seq AS entry, f.at, CASE
        WHEN cash ->> 'kind' <> 'buy_in' OR doorcard.whole(cash -> 'player') = 0
            THEN cash ->> 'kind'
        WHEN f.entry_kind = 'cash' THEN 'top_up'
        WHEN f.name = 'undone' AND 'cash' = (
            -- An undo takes back the latest equal purchase that has not been undone already.
            SELECT entry_kind FROM (
                SELECT seq, entry_kind, sum(CASE name WHEN 'cash' THEN 1 ELSE -1 END)
                    OVER (ORDER BY seq DESC) AS standing
                FROM doorcard.facts p
                WHERE p.journal = f.journal AND p.name IN ('cash', 'undone')
                AND p.seq BETWEEN f.seq - 5000 AND f.seq - 1  -- further than any undo reaches
                AND (p.fact - 'fact' = cash OR p.fact -> 'cash' @> jsonb_build_array(cash))
            ) AS earlier WHERE standing = 1 ORDER BY seq DESC LIMIT 1
        ) THEN 'top_up'
        ELSE 'buy_in' END AS kind,
    doorcard.whole(cash -> 'seat') AS seat, cash ->> 'name' AS player, cash ->> 'dealer' AS dealer,
    doorcard.units(doorcard.whole(cash -> 'amount') * CASE f.name WHEN 'cash' THEN 1 ELSE -1 END)
        AS amount, (
        SELECT CASE WHEN doorcard.whole(fact #> '{terms,level}') > 0 THEN ''
            ELSE fact #>> '{terms,currency}' END
        FROM unnest('{table_started, game_opened}'::text[]) AS wanted, LATERAL (
            SELECT * FROM doorcard.facts g
            WHERE (g.journal, g.name) = (f.journal, wanted) AND g.seq <= f.seq
            ORDER BY g.seq DESC LIMIT 1
        ) AS latest ORDER BY seq DESC, nth DESC LIMIT 1
    ) AS currency, f.name = 'undone' OR (
        cash ->> 'kind' = 'jackpot' AND doorcard.whole(cash -> 'amount') < 0) AS undoes, f.nth
FROM doorcard.owned_facts f JOIN doorcard.tables t ON t.id = f.table_id,
    jsonb_path_query(CASE f.name WHEN 'cash' THEN f.fact ELSE f.fact -> 'cash' END, '$[*]') AS cash
WHERE f.name IN ('cash', 'undone') AND NOT f.repeat
AND cash ->> 'kind' IN ('buy_in', 'cash_out', 'time_charge', 'correction', 'jackpot');

-- Each jackpot that a hand qualified for. reports/jackpots.py derives them, and ranks high hands.
CREATE OR REPLACE VIEW public.jackpots AS
SELECT t.name AS table_name, h.journal, h.number AS hand, h.ended, hit ->> 'kind' AS kind,
    hit ->> 'name' AS jackpot, hit -> 'seats' AS seats, hit -> 'players' AS players,
    hit ->> 'cards' AS cards, hit ->> 'beaten_by' AS beaten_by, hit ->> 'by' AS ruled_by,
    doorcard.units(doorcard.whole(CASE WHEN hit ? 'by' THEN hit -> 'amount' ELSE (
        SELECT f.fact #> '{high_hand,paid}' FROM doorcard.owned_facts f
        WHERE f.name = 'high_hand_paid' AND f.table_id = h.table_id
        AND f.fact #> '{high_hand,hand}' = to_jsonb(h.number)
        AND f.fact #> '{high_hand,since}' = hit -> 'since'
        AND f.fact #> '{high_hand,jackpot}' = hit -> 'name' ORDER BY f.arrival DESC LIMIT 1
    ) END)) AS amount,
    h.currency,
    CASE WHEN hit ? 'until' THEN doorcard.moment(doorcard.whole(hit -> 'since')) END AS since,
    CASE WHEN hit ? 'until' THEN doorcard.moment(doorcard.whole(hit -> 'until')) END AS until
FROM doorcard.hands h JOIN doorcard.tables t ON t.id = h.table_id,
    jsonb_path_query(h.jackpots, '$[*]') AS hit
WHERE h.jackpots IS NOT NULL;

-- All the drop that was ever taken, less all the jackpots paid.
CREATE OR REPLACE VIEW public.fund AS
SELECT currency, sum("drop") AS "drop", sum(paid) AS paid, sum("drop" - paid) AS fund FROM (
    SELECT unit AS currency, doorcard.units(sum("drop")) AS "drop", 0 AS paid
    FROM doorcard.hands WHERE "drop" > 0 GROUP BY unit
    UNION ALL SELECT currency, 0, amount FROM doorcard.facts f, LATERAL (
        SELECT currency, amount FROM public.transactions
        WHERE (journal, entry, nth) = (f.journal, f.seq, f.nth) OFFSET 0
    ) AS share WHERE f.name = 'cash' AND f.fact ->> 'kind' = 'jackpot'
) AS amounts GROUP BY currency;

-- The books of a game with cards only have a count of hands, and every amount is null.
CREATE OR REPLACE VIEW public.shifts AS
SELECT t.name AS table_name, c.journal, seq AS entry, at AS closed,
    fact #>> '{closing,by}' AS closed_by, hands, books.*,
    on_table - (opening + buy_ins + corrections + races)
        + (cash_outs + rake + "drop" + time_charges) AS difference, cards_only
FROM (TABLE doorcard.closings OFFSET 0) AS c  -- so that its books are added up only once
JOIN doorcard.tables t ON t.id = c.table_id CROSS JOIN LATERAL (
    SELECT doorcard.whole(fact #> '{closing,books,hands}') AS hands,
        fact @> '{"closing": {"cards_only": true}}' AS cards_only
) AS played LEFT JOIN LATERAL (
    SELECT doorcard.units(doorcard.whole(fact #> '{closing,books,opening}')) AS opening,
        doorcard.units(doorcard.whole(fact #> '{closing,books,buy_ins}')) AS buy_ins,
        doorcard.units(doorcard.whole(fact #> '{closing,books,corrections}')) AS corrections,
        doorcard.units(doorcard.whole(fact #> '{closing,books,races}')) AS races,
        doorcard.units(doorcard.whole(fact #> '{closing,books,cash_outs}')) AS cash_outs,
        doorcard.units(doorcard.whole(fact #> '{closing,books,rake}')) AS rake,
        doorcard.units(doorcard.whole(fact #> '{closing,books,drop}')) AS "drop",
        doorcard.units(doorcard.whole(fact #> '{closing,books,time_charges}')) AS time_charges,
        doorcard.units(doorcard.whole(fact #> '{closing,on_table}')) AS on_table
) AS books ON NOT cards_only
-- A change to other chips closes the books too, unless nothing had happened in them.
WHERE c.name = 'shift_closed' OR (
    hands, opening - on_table, buy_ins, corrections, races, cash_outs, rake, "drop", time_charges
) <> (0, 0, 0, 0, 0, 0, 0, 0, 0);

CREATE OR REPLACE VIEW public.faults AS
SELECT table_name, journal, entry, at AS began, (
        SELECT later.at FROM doorcard.facts later
        WHERE later.journal = f.journal AND later.name = 'device_changed'
        AND later.fact ->> 'device' = f.fact ->> 'device'
        AND (later.seq, later.nth) > (f.entry, f.nth)
        ORDER BY later.seq, later.nth LIMIT 1
    ) AS ended,
    fact ->> 'device' AS device, fact ->> 'trouble' AS trouble
FROM public.facts f
WHERE name = 'device_changed' AND fact ->> 'trouble' IS NOT NULL AND NOT repeat;

CREATE OR REPLACE VIEW public.flags AS
SELECT t.name AS table_name, f.raised, f.kind, f.entry, f.detail, f.cleared, f.reason
FROM doorcard.flags f JOIN doorcard.tables t ON t.id = f.table_id;

CREATE OR REPLACE VIEW public.tables AS
SELECT t.name AS table_name, l.heard, now() - l.heard AS silent_for, l.status,
    l.behind AS clock_behind, l.called AS floor_since, (
        SELECT f.fact ->> 'cause' FROM doorcard.facts f
        WHERE f.journal = t.journal AND f.name = 'floor_called' AND l.called IS NOT NULL
            -- A call for a dispute, for chips or for a bad beat must not take an old hand's cause.
            AND (l.status ->> 'step' = 'floor' OR NOT l.status ? 'floor_for')
            AND NOT l.status @> '{"floor_for": ["bad_beat"]}'
        ORDER BY f.seq DESC LIMIT 1
    ) AS floor_why, (
        SELECT CASE WHEN f.fact -> 'dealer' = l.status -> 'dealer' THEN f.at + l.behind END
        FROM doorcard.facts f
        WHERE f.journal = t.journal AND f.name = 'dealer_changed' AND l.status ->> 'dealer' <> ''
        ORDER BY f.seq DESC LIMIT 1
    ) AS dealer_since, (
        SELECT count(*) FROM doorcard.hands h
        WHERE h.table_id = t.id
        AND h.ended > now() - coalesce(l.behind, '0') - interval '1 hour'
        AND h.ended < now() - coalesce(l.behind, '0') + interval '1 minute'
    ) AS hands_last_hour, (
        SELECT count(*) FROM doorcard.flags f WHERE f.table_id = t.id AND f.cleared IS NULL
    ) AS flags
FROM doorcard.tables t LEFT JOIN doorcard.live l ON l.table_id = t.id
WHERE t.retired IS NULL;

CREATE OR REPLACE VIEW public.journals AS
SELECT t.name AS table_name, j.id AS journal, j.id = t.journal AS latest, j.opened, j.parent,
    j.after_seq AS after_entry, j.after_link, j.last_seq AS last_entry, j.in_play_from, j.retold,
    j.v1_head, least(j.disowned_to, j.last_seq) AS disowned_to,
    j.disowned_to > j.last_seq AS disowned
FROM doorcard.journals j JOIN doorcard.tables t ON t.id = j.table_id;

-- A hand in play has its links withheld as well as its bodies, since hashing each of the 52 cards
-- would reveal an upcard from its link.
CREATE OR REPLACE VIEW public.entries AS
SELECT t.name AS table_name, e.journal, e.seq AS entry, e.at, e.kind, e.hand,
    CASE WHEN e.seq >= j.in_play_from THEN NULL ELSE e.body END AS body,
    CASE WHEN e.seq >= j.in_play_from THEN NULL ELSE e.link END AS link
FROM doorcard.entries e
JOIN doorcard.journals j ON j.id = e.journal
JOIN doorcard.tables t ON t.id = j.table_id;

-- The people who may sign in to the office page now, whether their roles were changed by a `room`
-- command or by hand.
CREATE VIEW doorcard.admitted AS
SELECT p.name, p.role, p.admission FROM doorcard.people p JOIN pg_roles r ON r.rolname = p.role
WHERE r.rolcanlogin AND (r.rolvaliduntil > now()) IS NOT false;

-- For `room verify`: each entry with the figures that are filed for it. The owner's role reads a
-- hand in play too.
CREATE VIEW doorcard.filed AS
SELECT e.journal, e.seq, e.at, e.kind, e.hand, shown.*
FROM doorcard.entries e JOIN doorcard.journals j ON j.id = e.journal LEFT JOIN LATERAL (
    SELECT e.body, e.link, f.facts, f.effect, r.record, r.playing FROM (
        SELECT jsonb_agg(fact ORDER BY nth) AS facts, min(effect) AS effect FROM doorcard.facts
        WHERE (journal, seq) = (e.journal, e.seq)
    ) AS f LEFT JOIN doorcard.records r ON e.hand > 0 AND (r.journal, r.seq) = (e.journal, e.seq)
) AS shown ON e.seq < j.in_play_from OR j.in_play_from IS NULL
    OR (SELECT has_table_privilege('doorcard.entries', 'SELECT'));

-- Figures that are filed under no entry, or whose table, time, name or hand is not the entry's.
CREATE VIEW doorcard.stray_figures AS
SELECT journal, seq FROM doorcard.facts f WHERE NOT EXISTS (
    SELECT FROM doorcard.entries e JOIN doorcard.journals j ON j.id = e.journal
    WHERE (e.journal, e.seq) = (f.journal, f.seq)
    AND (j.table_id, doorcard.moment(e.at), f.fact ->> 'fact') = (f.table_id, f.at, f.name)
    AND (f.name <> 'cash' OR f.entry_kind = e.kind))
UNION ALL
SELECT journal, seq FROM doorcard.records r WHERE NOT EXISTS (
    SELECT FROM doorcard.entries e JOIN doorcard.journals j ON j.id = e.journal
    WHERE (e.journal, e.seq) = (r.journal, r.seq)
    AND (j.table_id, doorcard.moment(e.at), e.kind, e.hand) = (r.table_id, r.at, r.kind, r.number)
    AND r.kind IN ('hand_ended', 'hand_reopened', 'award_amended'));
