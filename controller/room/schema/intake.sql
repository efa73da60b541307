-- The five functions that a table may call: marks, append, ends_at, damaged and beat. They run with
-- the owner's rights, and identify the table by the role that signed in, never by an argument.

SET LOCAL search_path = doorcard, pg_temp;

-- Every release reads this view first, so its columns never change. A table's role sees the version
-- of the five functions, and every other role sees the schema's, so that a room can be upgraded
-- before its tables are.
CREATE VIEW doorcard.room AS
SELECT CASE WHEN session_user IN (SELECT role FROM doorcard.tables) THEN 1 ELSE version END
    AS version, office
FROM doorcard.settings;

CREATE FUNCTION doorcard.hash(before bytea, e doorcard.entries, body bytea) RETURNS bytea
LANGUAGE sql STABLE
RETURN substr(sha256(before || convert_to(
    format(E'%s %s %s %s\n', e.seq, e.at, e.kind, coalesce(e.hand::text, 'None')), 'UTF8'
) || body), 1, 16);

-- Whether JSON is nested so deeply that a program which reads it might fail to parse it.
CREATE FUNCTION doorcard.too_deep(value jsonb) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN value @? 'strict $.**{20}';

CREATE FUNCTION doorcard.caller() RETURNS integer
LANGUAGE plpgsql STABLE AS $$
DECLARE
    caller integer := (SELECT id FROM tables WHERE role = session_user AND retired IS NULL);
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

-- The other table that has a name, unless the name is also a former name of the `owner` table.
CREATE FUNCTION doorcard.namesake(owner integer, named text) RETURNS text LANGUAGE sql STABLE
RETURN (
    SELECT other.name FROM doorcard.tables t, doorcard.tables other
    WHERE t.id = owner AND other.id <> owner AND lower(other.name) = lower(named)
    AND lower(named) NOT IN (SELECT lower(unnest(t.former_names)))
    LIMIT 1
);

-- Flag a journal whose table, at its last start, had the name of another.
CREATE FUNCTION doorcard.check_name(j doorcard.journals) RETURNS void LANGUAGE sql
BEGIN ATOMIC
    SELECT doorcard.flag(t.id, 'journal ' || j.id, 'misfiled', NULL, format(
        'Journal %s is filed under “%s”, and was written as “%s”. If it was sent with the wrong '
        'address, take it out with `doorcard room disown`, and send it with the right one. If '
        'not, correct the name in the table''s settings.', j.id, t.name, other))
    FROM doorcard.tables t, doorcard.namesake(t.id, (
        SELECT fact ->> 'table' FROM doorcard.owned_facts
        WHERE journal = j.id AND name = 'table_started' ORDER BY seq DESC LIMIT 1
    )) AS other
    WHERE t.id = j.table_id AND other IS NOT NULL;
END;

-- Refuse entries that another table has sent. Checking one entry of a batch is enough.
CREATE FUNCTION doorcard.check_owner(t doorcard.tables, journal_id integer, after_seq bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    ours unique_entries;
    theirs record;
BEGIN
    SELECT * INTO ours FROM unique_entries
    WHERE journal = journal_id AND seq > after_seq ORDER BY seq LIMIT 1;
    SELECT other.name, j.id INTO theirs FROM journals j JOIN tables other ON other.id = j.table_id
    WHERE other.id <> t.id AND ours.seq BETWEEN j.after_seq AND j.last_seq
    AND ours.link = (SELECT link FROM unique_entries WHERE journal = j.id AND seq = ours.seq);
    IF FOUND THEN
        RAISE USING MESSAGE = format(
            'This journal is that of “%1$s”, and the address is that of “%2$s”. Send it with the '
            'address of “%1$s”. To change a table''s name, use `doorcard room rename`. If the '
            'room''s journal %3$s was filed under “%1$s” by mistake, use `doorcard room disown`.',
            theirs.name, t.name, theirs.id);
    END IF;
END $$;

CREATE FUNCTION doorcard.check_not_disowned(t doorcard.tables, journal_id integer) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT disowned_to > last_seq FROM journals WHERE id = journal_id) THEN
        RAISE 'This journal has been disowned by “%”. Send it with its own table''s address.',
            t.name;
    END IF;
END $$;

-- The entries after which a table may resume sending: each journal's last, and earlier ones at
-- distances that double.
CREATE FUNCTION doorcard.marks()
RETURNS TABLE (seq bigint, link text, last_seq bigint, v1_head text)
LANGUAGE sql SECURITY DEFINER SET search_path = doorcard, pg_temp
BEGIN ATOMIC
    SELECT DISTINCT e.seq, encode(e.link, 'hex'), j.last_seq, j.v1_head
    FROM (SELECT doorcard.caller() AS id) AS caller
    JOIN doorcard.journals j ON j.table_id = caller.id AND j.disowned_to <= j.last_seq,
    generate_series(0, 40) AS power, LATERAL (
        SELECT seq, link FROM doorcard.entries
        WHERE journal = j.id AND seq >= j.last_seq + 1 - (1::bigint << power) ORDER BY seq LIMIT 1
    ) AS e;
END;

-- The journal that ends at (seq, link). If none does, begin a new one, and flag the table unless
-- this is its first.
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
        RAISE 'This table has begun 1,000 journals. Retire it, and begin a new table.';
    END IF;
    parent := holder(owner, seq, link);
    IF parent IS NOT NULL THEN
        PERFORM flag(owner, encode(link, 'hex'), 'rewritten', seq + 1, format(
            'From entry %s on, its journal is not what the room holds. It was rewritten, or a '
            'backup was restored. The room keeps both.', seq + 1));
    ELSIF seq > 0 THEN
        PERFORM flag(owner, 'damage at ' || seq, 'damaged', seq, format(
            'The room has nothing that leads to entry %s.', seq + 1))
        WHERE NOT EXISTS (  -- unless the table has reported the damage itself
            SELECT FROM flags WHERE table_id = owner AND kind = 'damaged' AND entry <= seq
            AND cleared IS NULL);
    ELSIF EXISTS (SELECT FROM journals WHERE table_id = owner AND disowned_to <= last_seq) THEN
        PERFORM flag(owner, 'from ' || encode(next_link, 'hex'), 'new_journal', 1,
            'It has begun a new journal, or rewritten its own from the first entry. The room '
            'keeps both.');
    END IF;
    -- A journal that begins after entry 1 may begin in mid-hand, so it counts as in play at first.
    INSERT INTO journals (
        table_id, parent, after_seq, after_link, last_seq, last_link, in_play_from
    ) VALUES (owner, parent, seq, link, seq, link, CASE WHEN seq > 0 THEN seq + 1 END)
    RETURNING * INTO j;
    -- A restore takes back any reopening that came after its backup.
    PERFORM recount(owner, r.number) FROM records r
    WHERE r.journal = j.parent AND r.seq > j.after_seq AND r.kind = 'hand_reopened';
    RETURN j;
END $$;

-- Keep an entry's figures as they were derived. A table sends them, and `room refile` derives them
-- again. `playing` is the milliseconds of play since a hand last ended.
CREATE FUNCTION doorcard.file(owner integer, e doorcard.entries, figures jsonb, playing bigint)
RETURNS void LANGUAGE plpgsql SET search_path = doorcard, pg_temp AS $$
BEGIN
    INSERT INTO facts (journal, seq, nth, table_id, at, name, fact, entry_kind, effect)
    SELECT e.journal, e.seq, nth, owner, moment(e.at), new.fact ->> 'fact', new.fact,
        CASE WHEN new.fact ->> 'fact' = 'cash' THEN e.kind END,
        CASE WHEN new.fact ->> 'fact' = 'incident' AND new.fact ->> 'by' <> ''
            AND jsonb_typeof(figures -> 'effect') = 'string' THEN figures ->> 'effect' END
    FROM jsonb_array_elements(figures -> 'facts') WITH ORDINALITY AS new (fact, nth)
    ON CONFLICT ON CONSTRAINT facts_pkey DO UPDATE SET (table_id, at, name, fact, entry_kind, effect)
        = (excluded.table_id, excluded.at, excluded.name, excluded.fact, excluded.entry_kind,
            excluded.effect);
    IF e.hand > 0 AND e.kind IN ('hand_ended', 'hand_reopened', 'award_amended') THEN
        INSERT INTO records (journal, seq, table_id, number, kind, at, playing, record)
        VALUES (
            e.journal, e.seq, owner, e.hand, e.kind, moment(e.at),
            CASE e.kind WHEN 'hand_ended' THEN file.playing ELSE 0 END, figures -> 'record'
        ) ON CONFLICT ON CONSTRAINT records_pkey DO UPDATE
        SET (table_id, number, kind, at, playing, record) = (
            excluded.table_id, excluded.number, excluded.kind, excluded.at, excluded.playing,
            excluded.record);
    END IF;
END $$;

-- Note where the hand in play begins, since the office may read nothing of it.
CREATE FUNCTION doorcard.follow(INOUT j doorcard.journals, e doorcard.entries)
LANGUAGE plpgsql AS $$
BEGIN
    CASE e.kind
    WHEN 'hand_began' THEN
        j.in_play_from := e.seq;
    WHEN 'upgraded' THEN
        j.in_play_from := least(j.in_play_from, e.seq);
    WHEN 'hand_reopened' THEN
        j.in_play_from := least(j.in_play_from, e.seq, (
            SELECT min(seq) FROM entries WHERE journal = j.id AND hand = e.hand));
    WHEN 'hand_ended' THEN
        j.playing := 0;
        j.in_play_from := NULL;
        -- If this journal parted from its parent in mid-hand, that hand is now over there too.
        UPDATE journals SET in_play_from = j.after_seq + 1
        WHERE id = j.parent AND in_play_from <= j.after_seq;
    ELSE NULL;
    END CASE;
END $$;

CREATE FUNCTION doorcard.save(j doorcard.journals) RETURNS void LANGUAGE sql
BEGIN ATOMIC
    UPDATE doorcard.journals
    SET (last_seq, last_link, in_play_from, playing, retold)
        = (j.last_seq, j.last_link, j.in_play_from, j.playing, j.retold),
        last_arrival = nextval('doorcard.arrivals')
    WHERE id = j.id;
END;

-- Take the entries that follow (last_seq, last_link), all or none, and say how many were new.
-- A journal's first entry may say which `table` wrote it.
CREATE FUNCTION doorcard.append(last_seq bigint, last_link bytea, batch jsonb) RETURNS integer
LANGUAGE plpgsql STRICT SECURITY DEFINER SET search_path = doorcard, pg_temp AS $$
DECLARE
    today date := (now() AT TIME ZONE 'UTC')::date;
    t tables;
    j journals;
    e entries;
    sent jsonb;
    follows boolean;
    held integer;
    other text;
    changed_journal boolean := false;
    sent_after bigint := last_seq;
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
        follows := CASE e.kind
            WHEN 'anchor' THEN
                e.seq > last_seq AND length(e.link) = 16 AND e.body = hash(last_link, e, e.link)
            ELSE e.seq = last_seq + 1 AND e.link = hash(last_link, e, e.body)
        END;
        IF follows IS NOT TRUE THEN
            RAISE 'Entry % does not follow the one before it.', e.seq;
        END IF;
        held := holder(t.id, e.seq, e.link);
        IF held IS NOT NULL THEN
            PERFORM check_not_disowned(t, held);
        ELSE
            other := CASE WHEN sent ? 'table' THEN namesake(t.id, sent ->> 'table') END;
            IF other IS NOT NULL THEN
                RAISE 'This journal is that of “%”, and the address is that of “%”. Use the right '
                    'address, or correct the name in the table''s settings.', other, t.name;
            END IF;
            IF (j.last_seq, j.last_link) IS DISTINCT FROM (last_seq, last_link) THEN
                PERFORM save(j);
                j := journal_after(t.id, last_seq, last_link, e.link);
                PERFORM check_not_disowned(t, j.id);
                changed_journal := changed_journal OR j.id IS DISTINCT FROM t.journal;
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
            IF sent ? 'facts' OR e.hand > 0 THEN
                PERFORM file(t.id, e, sent, j.playing);
            END IF;
            IF e.kind = 'anchor' THEN
                j.retold := e.seq;
            ELSIF e.hand > 0 THEN
                j := follow(j, e);
                IF e.kind IN ('hand_ended', 'hand_reopened', 'award_amended') THEN
                    PERFORM recount(t.id, e.hand);
                END IF;
            END IF;
            taken := taken + 1;
            -- Towards the daily limit, each fact also counts as a row with a copy of the effect.
            size := size + pg_column_size(sent) + coalesce(jsonb_array_length(sent -> 'facts'), 0)
                * (200 + coalesce(pg_column_size(sent -> 'effect'), 0)::bigint);
        END IF;
        last_seq := e.seq;
        last_link := e.link;
    END LOOP;
    IF taken > 0 THEN
        PERFORM save(j);
        PERFORM check_owner(t, j.id, sent_after);
        IF changed_journal THEN  -- another amendment of a hand may now be its last
            PERFORM recount(t.id, number) FROM records
            WHERE table_id = t.id AND kind = 'award_amended'
            GROUP BY number HAVING count(DISTINCT journal) > 1;
        END IF;
        size := size + CASE t.day WHEN today THEN t.sent ELSE 0 END;
        IF size > t.daily_limit THEN
            RAISE 'This table has sent all that it may in a day. The rest will follow tomorrow.';
        END IF;
        UPDATE tables SET journal = j.id, day = today, sent = size WHERE id = t.id;
    END IF;
    RETURN taken;
END $$;

-- A table calls this when it has sent everything, and gets back its uncleared flags. `short` says
-- that the room had later entries. `disowned` lists each v1_head that its journal contradicts.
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
    PERFORM check_name(j);
    RETURN QUERY
    SELECT detail FROM flags WHERE table_id = owner AND cleared IS NULL ORDER BY raised;
END $$;

-- A table calls this when it finds that some entries of its own journal are damaged.
CREATE FUNCTION doorcard.damaged(first bigint, last bigint) RETURNS void
LANGUAGE sql STRICT SECURITY DEFINER SET search_path = doorcard, pg_temp
RETURN doorcard.flag(doorcard.caller(), 'damage at ' || first, 'damaged', first, CASE first
    WHEN last THEN format('Entry %s of its own journal has been changed or lost.', first)
    ELSE format('Entries %s to %s of its own journal have been changed or lost.', first, last)
END);

-- A table's heartbeat. Two senders that take turns mean that two uplinks share one role.
CREATE FUNCTION doorcard.beat(sender uuid, clock bigint, status jsonb) RETURNS void
LANGUAGE plpgsql STRICT SECURITY DEFINER SET search_path = doorcard, pg_temp AS $$
DECLARE
    owner integer := caller();
    stopped boolean := status ->> 'state' IN ('stopped', 'halted');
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
    -- A table that has stopped cannot say whether the floor came, so its calls stand.
    IF stopped AND was.status ? 'floor_for' THEN
        status := jsonb_build_object('floor_for', was.status -> 'floor_for') || status;
    END IF;
    INSERT INTO live VALUES (
        owner, now(), now() - moment(clock), status,
        CASE WHEN status -> 'floor' = 'true' THEN coalesce(was.called, now())
            WHEN stopped THEN was.called END,
        sender, CASE sender WHEN was.sender THEN was.sender_before ELSE was.sender END, swaps
    ) ON CONFLICT (table_id) DO UPDATE
    SET (heard, behind, status, called, sender, sender_before, swaps) = (
        excluded.heard, excluded.behind, excluded.status, excluded.called, excluded.sender,
        excluded.sender_before, excluded.swaps);
END $$;
