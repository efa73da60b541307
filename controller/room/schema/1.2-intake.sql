-- All that a table can do: marks, append, ends_at, damaged and beat. They run with the owner's
-- rights, and take the table from who signed in, never from an argument.

SET LOCAL search_path = doorcard, pg_temp;

-- A clock that had gone wild gives 1970, as it does in a table's own report.
CREATE FUNCTION doorcard.moment(at bigint) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN to_timestamp(CASE WHEN at BETWEEN 0 AND 99999999999999 THEN at / 1000.0 ELSE 0 END);

CREATE FUNCTION doorcard.hash(before bytea, e doorcard.entries, body bytea) RETURNS bytea
LANGUAGE sql STABLE
RETURN substr(sha256(before || convert_to(
    format(E'%s %s %s %s\n', e.seq, e.at, e.kind, coalesce(e.hand::text, 'None')), 'UTF8'
) || body), 1, 16);

-- For whoever reads it to parse.
CREATE FUNCTION doorcard.too_deep(value jsonb) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN value @? 'strict $.**{20}';

CREATE FUNCTION doorcard.caller() RETURNS integer
LANGUAGE plpgsql STABLE AS $$
DECLARE
    caller integer := (SELECT id FROM tables WHERE role = session_user);
BEGIN
    IF caller IS NULL THEN
        RAISE 'This role is not a table''s. Use the address that `doorcard room add` gave.';
    END IF;
    RETURN caller;
END $$;

-- Which of a table's journals holds this entry.
CREATE FUNCTION doorcard.holder(owner integer, seq bigint, link bytea) RETURNS integer
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT j.id FROM journals j
        WHERE j.table_id = owner AND holder.seq BETWEEN j.after_seq AND j.last_seq
        AND holder.link = (
            SELECT e.link FROM entries e WHERE e.journal = j.id AND e.seq = holder.seq)
        LIMIT 1
    );
END $$;

CREATE FUNCTION doorcard.flag(owner integer, place text, kind text, entry bigint, detail text)
RETURNS void LANGUAGE sql
BEGIN ATOMIC
    INSERT INTO doorcard.flags (table_id, place, kind, entry, detail)
    SELECT owner, place, kind, entry, detail
    WHERE (SELECT count(*) FROM doorcard.flags WHERE table_id = owner AND cleared IS NULL) < 100
    ON CONFLICT DO NOTHING;
END;

-- Where the table may go on from: each journal's last entry, and ever sparser ones before it.
CREATE FUNCTION doorcard.marks()
RETURNS TABLE (seq bigint, link text, last_seq bigint, v1_head text)
LANGUAGE sql SECURITY DEFINER SET search_path = doorcard, pg_temp
BEGIN ATOMIC
    SELECT DISTINCT e.seq, encode(e.link, 'hex'), j.last_seq, j.v1_head
    FROM (SELECT doorcard.caller() AS id) AS caller
    JOIN doorcard.journals j ON j.table_id = caller.id, generate_series(0, 40) AS power,
    LATERAL (
        SELECT seq, link FROM doorcard.entries
        WHERE journal = j.id AND seq >= j.last_seq + 1 - (1::bigint << power) ORDER BY seq LIMIT 1
    ) AS e;
END;

-- The journal that goes on from (seq, link). Unless one ends there, it is new, and is flagged.
CREATE FUNCTION doorcard.journal_after(owner integer, seq bigint, link bytea, next_link bytea)
RETURNS doorcard.journals LANGUAGE plpgsql AS $$
DECLARE
    j journals;
    parent integer;
    others integer := (SELECT count(*) FROM journals WHERE table_id = owner);
BEGIN
    SELECT * INTO j FROM journals WHERE table_id = owner AND last_seq = seq AND last_link = link;
    IF FOUND THEN
        RETURN j;
    ELSIF others >= 1000 THEN
        RAISE 'This table has begun 1,000 journals. Add it to the room again, under a new name.';
    END IF;
    parent := holder(owner, seq, link);
    IF parent IS NOT NULL THEN
        PERFORM flag(owner, encode(link, 'hex'), 'rewritten', seq + 1, format(
            'From entry %s on, its journal is not what the room holds. It was rewritten, or a '
            'backup was restored. The room keeps both.', seq + 1));
    ELSIF seq > 0 THEN
        PERFORM flag(owner, 'damage at ' || seq, 'damaged', seq, format(
            'The room has nothing that leads to entry %s.', seq + 1))
        WHERE NOT EXISTS (  -- unless the table has owned up to it
            SELECT FROM flags WHERE table_id = owner AND kind = 'damaged' AND entry <= seq
            AND cleared IS NULL);
    ELSIF others > 0 THEN
        PERFORM flag(owner, 'from ' || encode(next_link, 'hex'), 'new_journal', 1,
            'It has begun a new journal, or rewritten its own from the first entry. The room '
            'keeps both.');
    END IF;
    -- One that begins in the middle may begin in a hand.
    INSERT INTO journals (
        table_id, parent, after_seq, after_link, last_seq, last_link, in_play_from
    ) VALUES (owner, parent, seq, link, seq, link, CASE WHEN seq > 0 THEN seq + 1 END)
    RETURNING * INTO j;
    RETURN j;
END $$;

-- Keep a hand's row, and which hand is in play, in step with an entry.
CREATE FUNCTION doorcard.follow(INOUT j doorcard.journals, e doorcard.entries, record jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    was hands;
    h hands;
BEGIN
    CASE e.kind
    WHEN 'hand_began' THEN
        j.in_play_from := e.seq;
    WHEN 'upgraded' THEN
        j.in_play_from := least(j.in_play_from, e.seq);
    WHEN 'hand_reopened' THEN
        j.in_play_from := least(j.in_play_from, e.seq, (
            SELECT min(seq) FROM entries WHERE journal = j.id AND hand = e.hand));
        UPDATE hands SET reopened = true, shown = '', misread = '', winners = '[]'
        WHERE journal = j.id AND number = e.hand;
    WHEN 'award_amended' THEN
        UPDATE hands SET winners = record -> 'winners'
        WHERE journal = j.id AND number = e.hand AND NOT reopened;
    WHEN 'hand_ended' THEN
        DELETE FROM hands WHERE journal = j.id AND number = e.hand RETURNING * INTO was;
        h := jsonb_populate_record(h, record);
        h.journal := j.id;
        h.number := e.hand;
        h.table_id := j.table_id;
        h.seq := e.seq;
        h.ended := moment(e.at);
        h.playing := j.playing + coalesce(was.playing, 0);
        h.reopened := false;
        h.repeat := EXISTS (
            SELECT FROM hands told
            WHERE told.table_id = j.table_id AND told.number = h.number AND told.began = h.began
            AND NOT told.repeat AND NOT told.reopened);
        INSERT INTO hands SELECT h.*;
        j.playing := 0;
        j.in_play_from := NULL;
        -- So has ended the hand, if any, in which this journal parted from another.
        UPDATE journals SET in_play_from = j.after_seq + 1
        WHERE id = j.parent AND in_play_from <= j.after_seq;
    ELSE NULL;
    END CASE;
END $$;

CREATE FUNCTION doorcard.keep_facts(j doorcard.journals, e doorcard.entries, sent jsonb)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO facts
    SELECT j.id, e.seq, nth, j.table_id, moment(e.at), EXISTS (
        SELECT FROM facts told
        WHERE told.at = moment(e.at) AND told.table_id = j.table_id AND told.journal <> j.id
        AND told.name = new.fact ->> 'fact'
    ), new.fact ->> 'fact', new.fact,
    CASE WHEN new.fact ->> 'fact' = 'incident' AND new.fact ->> 'by' <> ''
        AND pg_column_size(sent -> 'effect') <= 2000 THEN nullif(sent -> 'effect', 'null') END
    FROM jsonb_array_elements(sent -> 'facts') WITH ORDINALITY AS new (fact, nth);
END $$;

CREATE FUNCTION doorcard.save(j doorcard.journals) RETURNS void LANGUAGE sql
BEGIN ATOMIC
    UPDATE doorcard.journals
    SET (last_seq, last_link, in_play_from, playing, retold)
        = (j.last_seq, j.last_link, j.in_play_from, j.playing, j.retold)
    WHERE id = j.id;
END;

-- Take the entries that follow (last_seq, last_link), all or none, and say how many were new.
CREATE FUNCTION doorcard.append(last_seq bigint, last_link bytea, batch jsonb) RETURNS integer
LANGUAGE plpgsql STRICT SECURITY DEFINER SET search_path = doorcard, pg_temp AS $$
DECLARE
    today date := (now() AT TIME ZONE 'UTC')::date;
    t tables;
    j journals;
    e entries;
    sent jsonb;
    sound boolean;
    taken integer := 0;
    size bigint := 0;
BEGIN
    SELECT * INTO t FROM tables WHERE id = caller() FOR NO KEY UPDATE;
    IF jsonb_array_length(batch) > 1000 OR pg_column_size(batch) > 8000000 OR too_deep(batch) THEN
        RAISE 'A batch may have 1,000 entries, and 8 MB.';
    ELSIF last_seq < 0 OR length(last_link) <> (CASE last_seq WHEN 0 THEN 0 ELSE 16 END) THEN
        RAISE 'That is no place in a journal.';
    END IF;
    FOR sent IN SELECT jsonb_array_elements(batch) LOOP
        e := (
            NULL, sent ->> 'seq', sent ->> 'at', sent ->> 'kind', sent ->> 'hand',
            decode(sent ->> 'body', 'base64'), decode(sent ->> 'link', 'hex')
        );
        -- An anchor keeps the number and link of the entry that it stands in for.
        sound := CASE e.kind
            WHEN 'anchor' THEN
                e.seq > last_seq AND length(e.link) = 16 AND e.body = hash(last_link, e, e.link)
            ELSE e.seq = last_seq + 1 AND e.link = hash(last_link, e, e.body)
        END;
        IF sound IS NOT TRUE THEN
            RAISE 'Entry % does not follow the one before it.', e.seq;
        END IF;
        IF holder(t.id, e.seq, e.link) IS NULL THEN
            IF (j.last_seq, j.last_link) IS DISTINCT FROM (last_seq, last_link) THEN
                PERFORM save(j);
                j := journal_after(t.id, last_seq, last_link, e.link);
            END IF;
            IF e.kind = 'anchor' AND EXISTS (
                SELECT FROM entries
                WHERE journal = j.id AND hand IS NOT NULL AND kind IN ('hand_began', 'upgraded')
            ) THEN
                RAISE 'An anchor can only follow what version 1 wrote.';
            END IF;
            e.journal := j.id;
            INSERT INTO entries SELECT e.*;
            j.last_seq := e.seq;
            j.last_link := e.link;
            j.playing := j.playing + least(greatest((sent ->> 'playing')::integer, 0), 3600000);
            IF e.kind = 'anchor' THEN
                j.retold := e.seq;
            ELSIF e.hand > 0 THEN
                j := follow(j, e, sent -> 'record');
            END IF;
            IF sent ? 'facts' THEN
                PERFORM keep_facts(j, e, sent);
            END IF;
            taken := taken + 1;
            -- Each fact has a row of its own, perhaps with the effect.
            size := size + pg_column_size(sent) + coalesce(jsonb_array_length(sent -> 'facts'), 0)
                * (200 + coalesce(pg_column_size(sent -> 'effect'), 0)::bigint);
        END IF;
        last_seq := e.seq;
        last_link := e.link;
    END LOOP;
    IF taken > 0 THEN
        PERFORM save(j);
        size := size + CASE t.day WHEN today THEN t.sent ELSE 0 END;
        IF size > t.daily_limit THEN
            RAISE 'This table has sent all that it may in a day. The rest will follow tomorrow.';
        END IF;
        UPDATE tables SET journal = j.id, day = today, sent = size WHERE id = t.id;
    END IF;
    RETURN taken;
END $$;

-- The table has sent all that it has, and is told what stands flagged against it. It is `short`
-- if the room had a higher number. `disowned` are heads of version 1 that it no longer leads to.
CREATE FUNCTION doorcard.ends_at(seq bigint, link bytea, short boolean, head text, disowned text[])
RETURNS SETOF text LANGUAGE plpgsql SECURITY DEFINER SET search_path = doorcard, pg_temp AS $$
DECLARE
    owner integer := caller();
    j journals;
BEGIN
    PERFORM FROM tables WHERE id = owner FOR NO KEY UPDATE;
    SELECT * INTO j FROM journals WHERE table_id = owner AND last_seq = seq AND last_link = link;
    IF NOT FOUND AND short AND (seq = 0 OR holder(owner, seq, link) IS NOT NULL) THEN
        PERFORM flag(owner, encode(substr(link, 1, 16), 'hex'), 'cut_short', seq + 1, format(
            'Its journal ends at entry %s, and the room holds more. It was cut short, or a '
            'backup was restored.', seq));
    ELSIF j.v1_head = ANY (disowned) THEN
        PERFORM flag(owner, j.v1_head, 'rewritten', NULL, format(
            'What version 1 wrote no longer leads to the head %s.', j.v1_head));
    ELSIF head ~ '^[0-9]{1,18}(-[0-9A-Z]{4}){5}$' THEN
        UPDATE journals SET v1_head = head, retold = CASE
            WHEN EXISTS (
                SELECT FROM entries e
                WHERE e.journal = j.id AND e.seq = j.retold AND e.kind = 'anchor'
            ) THEN retold ELSE last_seq + 1 END
        WHERE id = j.id;
    END IF;
    RETURN QUERY SELECT detail FROM flags WHERE table_id = owner AND cleared IS NULL ORDER BY raised;
END $$;

-- The table has found that these entries of its own journal do not hold.
CREATE FUNCTION doorcard.damaged(first bigint, last bigint) RETURNS void
LANGUAGE sql STRICT SECURITY DEFINER SET search_path = doorcard, pg_temp
RETURN doorcard.flag(doorcard.caller(), 'damage at ' || first, 'damaged', first, CASE first
    WHEN last THEN format('Entry %s of its own journal has been changed or lost.', first)
    ELSE format('Entries %s to %s of its own journal have been changed or lost.', first, last)
END);

CREATE FUNCTION doorcard.beat(sender uuid, clock bigint, status jsonb) RETURNS void
LANGUAGE plpgsql STRICT SECURITY DEFINER SET search_path = doorcard, pg_temp AS $$
DECLARE
    owner integer := caller();
    was live;
    swaps integer;
BEGIN
    IF jsonb_typeof(status) <> 'object' OR pg_column_size(status) > 4000
        OR length(status::text) > 4000 OR too_deep(status)
    THEN
        RAISE 'A status is a JSON object of up to 4,000 bytes.';
    END IF;
    SELECT * INTO was FROM live WHERE table_id = owner FOR UPDATE;
    swaps := CASE sender
        WHEN was.sender THEN was.swaps WHEN was.sender_before THEN was.swaps + 1 ELSE 0 END;
    -- The last beat of an uplink that was restarted may come late, which makes two swaps.
    IF swaps > 2 THEN
        swaps := 0;
        PERFORM flag(owner, 'two at ' || extract(epoch FROM now()), 'two_tables', NULL,
            'Two uplinks are using its role at once. Give each table its own.')
        WHERE NOT EXISTS (
            SELECT FROM flags WHERE table_id = owner AND kind = 'two_tables' AND cleared IS NULL);
    END IF;
    INSERT INTO live VALUES (
        owner, now(), now() - moment(clock), status,
        CASE WHEN status -> 'floor' = 'true' THEN coalesce(was.called, now()) END,
        sender, CASE sender WHEN was.sender THEN was.sender_before ELSE was.sender END, swaps
    ) ON CONFLICT (table_id) DO UPDATE
    SET (heard, behind, status, called, sender, sender_before, swaps) = (
        excluded.heard, excluded.behind, excluded.status, excluded.called, excluded.sender,
        excluded.sender_before, excluded.swaps);
END $$;
