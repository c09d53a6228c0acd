-- The promises on one stream: serially, in parallel and through a rollup.
-- With --set stream=COMMAND it is the COPY text of (key, weight) that the command prints.
\ir begin.psql

CREATE TABLE stream (key text, weight bigint, ord serial) WITH (parallel_workers = 3);
\if :{?stream}
  COPY stream (key, weight) FROM PROGRAM :'stream';
\else
  INSERT INTO stream SELECT skewed_key(20000), floor(1e10 ^ random()) - 1 FROM generate_series(1, 30000);
\endif
ANALYZE stream;

CREATE TABLE queries AS
SELECT format(aggregate, 'key', weight) AS call, format('SELECT key, sum(%s) FROM stream', amount) AS exact
FROM (SELECT aggregate FROM builds UNION ALL SELECT 'topk_agg(%s, 0.001%s)') a,
     (VALUES ('', '1'), (', weight', 'weight')) w (weight, amount);

SELECT keeps_promises(result_of(format('SELECT %s FROM stream', call)), exact || ' GROUP BY 1', 'serial ' || call)
FROM queries;

CALL use_workers(3);
SELECT matches(plan_of(format('(ANALYZE) SELECT %s FROM stream', call)),
               'Finalize Aggregate.*Workers Launched: [1-3].*TopkPageScan', 'a parallel plan')
FROM queries;

-- The last three leave some workers, or all, with no row.
SELECT keeps_promises(result_of(format(query, call, condition)),
                      format('%s WHERE %s GROUP BY 1', exact, condition), format(query, call, condition))
FROM queries, unnest('{true,ord <= 20}'::text[]) condition,
     unnest('{SELECT %s FROM stream WHERE %s,SELECT %s FILTER (WHERE %s) FROM stream}'::text[]) query;
SELECT is(result_of(format('SELECT %s FILTER (WHERE ord < 0) FROM stream', call)), NULL, 'no worker sees a row')
FROM queries;

CREATE FUNCTION rolled_up(call text) RETURNS topk LANGUAGE plpgsql AS $$
BEGIN
  CREATE TABLE progress AS SELECT max(ord) / 2 + 7 AS reached FROM stream;
  EXECUTE format('CREATE MATERIALIZED VIEW parts AS SELECT ord / 500 AS part, %s AS s
                  FROM stream WHERE ord <= (TABLE progress) GROUP BY 1', call);
  CREATE UNIQUE INDEX ON parts (part);
  UPDATE progress SET reached = (SELECT max(ord) FROM stream);
  REFRESH MATERIALIZED VIEW CONCURRENTLY parts;
  CREATE TABLE whole AS SELECT topk_union_agg(s) AS s FROM parts;
  DROP TABLE progress CASCADE;
  RETURN result_of('TABLE whole');
END $$;

SELECT format($$SELECT keeps_promises(rolled_up(%L), %L, 'refreshed concurrently')$$, call, exact || ' GROUP BY 1'),
       'DROP TABLE whole'
FROM queries \gexec

\ir end.psql
