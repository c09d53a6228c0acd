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

\copy (SELECT operation, topn / topk, datasketches / topk, duckdb / topk, exact / topk FROM results WHERE section IN ('log', 'build', 'rollups', 'top n', 'stored') ORDER BY ord) TO 'build/speed.tsv' (NULL 'NaN')
