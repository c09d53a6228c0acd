\pset footer off
SELECT version() AS server;

\echo 'Times are for one row, or one stored sketch. "vs" says how many times faster topk is.'
\echo
SELECT operation, round(topk::numeric, 1) AS "topk ns", ratio(topk, floor) AS "times the floor",
       ratio(epsilon, floor) AS "epsilon's", ratio(topn, topk) AS "vs topn", ratio(datasketches, topk) AS "vs DataSketches",
       ratio(duckdb, topk) AS "vs DuckDB", ratio(exact, topk) AS "vs exact", ratio(baseline, topk) AS "vs the baseline"
FROM results ORDER BY ord;

\echo 'Against the faster of topn and DataSketches, the geometric mean over the scans with no WHERE:'
SELECT ratio(exp(avg(ln(peer / topk))), 1) AS "default", ratio(exp(avg(ln(peer / epsilon))), 1) AS "epsilon 0.001"
FROM results, least(topn, datasketches) peer WHERE section IN ('log', 'build') AND operation !~ 'with ';

-- The chart has the main jobs, and for each kind of job a case where the lead is small.
COPY (
  SELECT label, topn / topk, datasketches / topk, duckdb / topk, exact / topk
  FROM results JOIN (VALUES
    ('log', 'One sketch of a log'), ('log, with an IN list', 'The same, with an IN list'),
    ('by hour', 'A rollup by hour'), ('by 50 sites', 'By 50 sites'), ('by 4,000 tenants', 'By 4,000 tenants'),
    ('groups of 1 or 2 rows', 'In groups of 1 or 2 rows'),
    ('top 10 by count', 'An exact top 10'), ('top 10 with an average', 'The same, with an average'),
    ('top 10 of flat keys', 'The same, of flat keys'),
    ('topk_union_agg', 'A union of stored sketches'), ('topk_list(s, 10)', 'The top 10 of a stored sketch'),
    ('topk_union_agg, of one key each', 'A union of one-key sketches')) t (operation, label) USING (operation)
  ORDER BY ord
) TO STDOUT (NULL 'NaN') \g build/speed.tsv
