-- For the office and the casino's own SQL; docs/room.md describes them. None gives a card of a
-- hand in play.

-- A table may send anything as a fact, and must not be able to make a view fail for everyone.
CREATE FUNCTION doorcard.whole(value jsonb) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN value::text ~ '^-?[0-9]{1,18}$' THEN value::text::bigint ELSE 0 END;

CREATE FUNCTION doorcard.units(cents numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN cents * 0.01;

CREATE VIEW public.hands AS
SELECT t.name AS table_name, h.journal, h.number AS hand, doorcard.moment(h.began) AS began,
    h.ended, h.dealer, h.spread, h.game, doorcard.units(h.small_bet) AS small_bet,
    doorcard.units(h.big_bet) AS big_bet, h.unit AS currency, h.players,
    doorcard.units(h.pot) AS pot, doorcard.units(h.rake) AS rake,
    doorcard.units(h."drop") AS "drop", h.winners, h.void,
    h.playing * interval '1 millisecond' AS playing
FROM doorcard.hands h JOIN doorcard.tables t ON t.id = h.table_id
WHERE NOT h.repeat AND NOT h.reopened;

-- The floor's reason is free text, and may name a card.
CREATE VIEW public.facts AS
SELECT t.name AS table_name, f.journal, f.seq AS entry, f.nth, f.at, f.name,
    CASE WHEN f.seq >= j.in_play_from AND f.fact ? 'reason'
        THEN f.fact || '{"reason": ""}' ELSE f.fact END AS fact,
    coalesce(f.seq >= j.in_play_from, false) AS in_play, f.repeat,
    CASE WHEN f.seq >= j.in_play_from THEN NULL ELSE f.effect END AS effect
FROM doorcard.facts f
JOIN doorcard.journals j ON j.id = f.journal
JOIN doorcard.tables t ON t.id = f.table_id;

CREATE VIEW public.incidents AS
SELECT table_name, journal, entry, at, doorcard.whole(fact -> 'hand') AS hand,
    fact ->> 'dealer' AS dealer,
    CASE WHEN fact ->> 'by' <> '' THEN 'floor' ELSE fact ->> 'kind' END AS kind,
    fact ->> 'what' AS what, fact ->> 'by' AS ruled_by,
    CASE WHEN NOT in_play THEN fact ->> 'reason' END AS reason, in_play
FROM public.facts
WHERE name = 'incident' AND NOT repeat;

CREATE VIEW public.rulings AS
SELECT table_name, journal, entry, at, hand, dealer, what, ruled_by, reason, in_play
FROM public.incidents
WHERE ruled_by <> '';

CREATE VIEW public.shifts AS
SELECT table_name, journal, entry, at AS closed, fact #>> '{closing,by}' AS closed_by, books.*,
    on_table - (opening + buy_ins + corrections + races)
        + (cash_outs + rake + "drop" + time_charges) AS difference
FROM public.facts, LATERAL (
    SELECT doorcard.whole(fact #> '{closing,books,hands}') AS hands,
        doorcard.units(doorcard.whole(fact #> '{closing,books,opening}')) AS opening,
        doorcard.units(doorcard.whole(fact #> '{closing,books,buy_ins}')) AS buy_ins,
        doorcard.units(doorcard.whole(fact #> '{closing,books,corrections}')) AS corrections,
        doorcard.units(doorcard.whole(fact #> '{closing,books,races}')) AS races,
        doorcard.units(doorcard.whole(fact #> '{closing,books,cash_outs}')) AS cash_outs,
        doorcard.units(doorcard.whole(fact #> '{closing,books,rake}')) AS rake,
        doorcard.units(doorcard.whole(fact #> '{closing,books,drop}')) AS "drop",
        doorcard.units(doorcard.whole(fact #> '{closing,books,time_charges}')) AS time_charges,
        doorcard.units(doorcard.whole(fact #> '{closing,on_table}')) AS on_table
) AS books
WHERE NOT repeat AND (
    name = 'shift_closed'
    -- A change to other chips closes the books too, unless nothing had happened in them.
    OR name = 'table_cleared' AND (
        hands, opening - on_table, buy_ins, corrections, races, cash_outs, rake, "drop",
        time_charges
    ) <> (0, 0, 0, 0, 0, 0, 0, 0, 0)
);

CREATE VIEW public.faults AS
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

CREATE VIEW public.flags AS
SELECT t.name AS table_name, f.raised, f.kind, f.entry, f.detail, f.cleared, f.reason
FROM doorcard.flags f JOIN doorcard.tables t ON t.id = f.table_id;

CREATE VIEW public.tables AS
SELECT t.name AS table_name, l.heard, now() - l.heard AS silent_for, l.status,
    l.behind AS clock_behind, l.called AS floor_since, (
        SELECT f.fact ->> 'cause' FROM doorcard.facts f
        WHERE f.journal = t.journal AND f.name = 'floor_called' AND l.status ->> 'step' = 'floor'
        ORDER BY f.seq DESC LIMIT 1
    ) AS floor_why, (
        SELECT CASE WHEN f.fact -> 'dealer' = l.status -> 'dealer' THEN f.at + l.behind END
        FROM doorcard.facts f
        WHERE f.journal = t.journal AND f.name = 'dealer_changed' AND l.status ->> 'dealer' <> ''
        ORDER BY f.seq DESC LIMIT 1
    ) AS dealer_since, (
        SELECT count(*) FROM doorcard.hands h
        WHERE h.table_id = t.id AND NOT h.repeat AND NOT h.reopened
        AND h.ended > now() - coalesce(l.behind, '0') - interval '1 hour'
        AND h.ended < now() - coalesce(l.behind, '0') + interval '1 minute'
    ) AS hands_last_hour, (
        SELECT count(*) FROM doorcard.flags f WHERE f.table_id = t.id AND f.cleared IS NULL
    ) AS flags
FROM doorcard.tables t LEFT JOIN doorcard.live l ON l.table_id = t.id;

CREATE VIEW public.journals AS
SELECT t.name AS table_name, j.id AS journal, j.id = t.journal AS latest, j.opened, j.parent,
    j.after_seq AS after_entry, j.after_link, j.last_seq AS last_entry, j.in_play_from, j.retold,
    j.v1_head
FROM doorcard.journals j JOIN doorcard.tables t ON t.id = j.table_id;

-- A link goes with its body, since an upcard could be found from it by trying all 52.
CREATE VIEW public.entries AS
SELECT t.name AS table_name, e.journal, e.seq AS entry, e.at, e.kind, e.hand,
    CASE WHEN e.seq >= j.in_play_from THEN NULL ELSE e.body END AS body,
    CASE WHEN e.seq >= j.in_play_from THEN NULL ELSE e.link END AS link
FROM doorcard.entries e
JOIN doorcard.journals j ON j.id = e.journal
JOIN doorcard.tables t ON t.id = j.table_id;
