-- Runs the contenders of each operation in turn, round after round, so that a
-- noisy moment falls on all of them. A contender's time is its median round.

CREATE TABLE datasets (ord serial, name text, query text);
CREATE TABLE cases (ord serial, section text, operation text, dataset text, units float8,
                    contender text, query text);
CREATE TABLE timings (operation text, contender text, seconds float8);

CREATE FUNCTION has(peer text) RETURNS boolean
RETURN CASE WHEN peer = 'duckdb' THEN :'duckdb' <> ''
            ELSE peer NOT IN ('topn', 'datasketches') OR peer IN (SELECT extname FROM pg_extension) END;

-- Contenders come in pairs of a name and a query; a NULL query means it has no such operation.
CREATE FUNCTION race(section text, operation text, dataset text, units float8,
                     VARIADIC contenders text[]) RETURNS void
BEGIN ATOMIC
  INSERT INTO cases (section, operation, dataset, units, contender, query)
  SELECT section, operation, dataset, units, contenders[i],
         -- Counted, or the caller would spend its time on keeping the results. That would drop a top n's other measures.
         CASE WHEN section = 'top n' THEN contenders[i + 1]
              ELSE regexp_replace(contenders[i + 1], '^((?:SET [^;]*; )*)(SELECT.*)', '\1SELECT count(result) FROM (\2) q (result)') END
  FROM generate_series(1, cardinality(contenders), 2) i
  WHERE has(contenders[i]) AND contenders[i + 1] IS NOT NULL;
END;

CREATE PROCEDURE load(dataset text) LANGUAGE plpgsql AS $$
BEGIN
  IF to_regclass(dataset) IS NULL THEN
    PERFORM setseed(0.25);
    EXECUTE (SELECT query FROM datasets WHERE name = dataset);
  END IF;
END $$;

CREATE PROCEDURE measure(chosen text, rounds int) LANGUAGE plpgsql AS $$
DECLARE
  entrant cases;
  started timestamptz;
BEGIN
  FOR round IN 1..rounds LOOP
    -- A contender that has taken many seconds is too far behind to need more rounds.
    FOR entrant IN SELECT * FROM cases c WHERE operation = chosen AND contender <> 'duckdb'
      AND (SELECT coalesce(sum(seconds), 0) FROM timings t
           WHERE (t.operation, t.contender) = (c.operation, c.contender)) < 5 ORDER BY ord
    LOOP
      started := clock_timestamp();
      EXECUTE entrant.query;
      INSERT INTO timings VALUES (chosen, entrant.contender, extract(epoch FROM clock_timestamp() - started));
      COMMIT;
    END LOOP;
  END LOOP;
END $$;

CREATE VIEW medians AS
SELECT min(ord) AS ord, section, operation, contender,
       percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds) * 1e9 / units AS ns
FROM cases JOIN timings USING (operation, contender)
GROUP BY section, operation, contender, units;

CREATE VIEW results AS
SELECT min(ord) AS ord, section, operation,
       min(ns) FILTER (WHERE contender = 'topk') AS topk,
       min(ns) FILTER (WHERE contender = 'epsilon') AS epsilon,
       min(ns) FILTER (WHERE contender = 'duckdb') AS duckdb,
       min(ns) FILTER (WHERE contender = 'floor') AS floor,
       min(ns) FILTER (WHERE contender = 'exact') AS exact,
       min(ns) FILTER (WHERE contender = 'baseline') AS baseline,
       min(ns) FILTER (WHERE contender = 'topn') AS topn,
       min(ns) FILTER (WHERE contender = 'datasketches') AS datasketches
FROM medians GROUP BY section, operation;

CREATE FUNCTION ratio(a float8, b float8) RETURNS numeric RETURN round((a / b)::numeric, 2);
