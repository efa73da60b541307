-- Drop the views, functions and copies that depend on the SQL tables, so that an upgrade can alter
-- those tables. counting.sql, intake.sql and views.sql then create them again.

LOCK doorcard.tables;  -- stops every uplink from sending until the upgrade ends

DO $$
DECLARE
    each record;
BEGIN
    -- The casino's own views and grants may depend on the public views, so each of those is
    -- replaced by one with the same columns and no data, and is not dropped.
    FOR each IN
        SELECT attrelid::regclass AS view, string_agg(
            format('NULL::%s AS %I', format_type(atttypid, atttypmod), attname), ', '
            ORDER BY attnum) AS columns
        FROM pg_attribute
        WHERE attnum > 0 AND attrelid IN (
            SELECT to_regclass(unnest(current_setting('doorcard.views')::text[])))
        GROUP BY attrelid
    LOOP
        EXECUTE format('CREATE OR REPLACE VIEW %s AS SELECT %s', each.view, each.columns);
    END LOOP;
    FOR each IN
        SELECT 'FUNCTION' AS kind, string_agg(oid::regprocedure::text, ', ') AS names FROM pg_proc
        WHERE pronamespace = 'doorcard'::regnamespace
        AND proname NOT IN ('moment', 'whole', 'units')
        UNION ALL SELECT 'VIEW', string_agg(oid::regclass::text, ', ') FROM pg_class
        WHERE relnamespace = 'doorcard'::regnamespace AND relkind = 'v' HAVING count(*) > 0
    LOOP
        EXECUTE format('DROP %s %s', each.kind, each.names);
    END LOOP;
END $$;

DROP TABLE doorcard.hands;
