-- The operations. Like is set against like: n = 100 or epsilon 0.001, lg_k 12, 1,000 topn counters.
-- A floor is the executor doing the least with the same input. A baseline is topk another way.

CREATE FUNCTION top_10(query text) RETURNS text RETURN query || ' ORDER BY 2 DESC LIMIT 10';

SELECT race(section, operation, dataset, :rows,
  'floor', format('SELECT count(*) FROM %s', source),
  'topk', format('SELECT topk_agg(%s) FROM %s', key, source),
  'epsilon', format('SELECT topk_agg(%s, 0.001) FROM %s', key, source),
  'baseline', format('SET LOCAL topk.enable_page_scan = off; SELECT topk_agg(%s) FROM %s', key, source),
  'topn', format('SELECT topn_add_agg(%s::text) FROM %s', key, source),
  'datasketches', format('SELECT frequent_strings_sketch_build(12, %s::text) FROM %s', key, source),
  'duckdb', CASE WHEN dataset NOT IN ('partitioned', 'inets') THEN format('SELECT approx_top_k(%s, 100) FROM %s', key, source) END,
  'exact', top_10(format('SELECT %s, count(*) FROM %s GROUP BY 1', key, source)))
FROM (VALUES ('log', 'log', 'log', 'url', ''), ('log', 'log, with a WHERE', 'log', 'url', ' WHERE status = 200'),
             ('log', 'log, with an IN list', 'log', 'url', ' WHERE site IN (1, 2, 3, 5, 8)'),
             ('log', 'log, with an OR', 'log', 'url', ' WHERE status = 404 OR bytes > 5000'),
             ('log', 'log, in 7 partitions', 'partitioned', 'url', ''),
             ('build', 'skewed, 10 to 40 bytes', 'skewed', 'key', ''), ('build', 'skewed, 128 bytes', 'long', 'key', ''),
             ('build', 'skewed, 1 to 7 bytes', 'short', 'key', ''), ('build', 'nearly all distinct', 'flat', 'key', ''),
             ('build', '150 distinct', 'few', 'key', ''), ('build', 'bigint', 'bigints', 'key', ''),
             ('build', 'uuid', 'uuids', 'key', ''), ('build', 'inet', 'inets', 'key', '')) t (section, operation, dataset, key, filter),
     concat(dataset, filter) source;

SELECT race('build', 'weighted', 'weighted', :rows,
  'floor', 'SELECT count(*) FROM weighted',
  'topk', 'SELECT topk_agg(key, 100, weight) FROM weighted',
  'epsilon', 'SELECT topk_agg(key, 0.001, weight) FROM weighted',
  'baseline', 'SET LOCAL topk.enable_page_scan = off; SELECT topk_agg(key, 100, weight) FROM weighted',
  'datasketches', 'SELECT frequent_strings_sketch_build(12, key, weight) FROM weighted',
  'exact', top_10('SELECT key, sum(weight) FROM weighted GROUP BY 1'));

CREATE TABLE groupings (operation, dataset, rows, filter, grouping_key) AS VALUES
  ('by hour', 'log', :rows, '', $$date_trunc('hour', at)$$), ('by day', 'log', :rows, '', 'at::date'),
  ('by 50 sites', 'log', :rows, '', 'site'), ('by hour and site', 'log', :rows, '', $$date_trunc('hour', at), site$$),
  ('by 4,000 tenants', 'log', :rows, '', 'tenant'), ('by day and tenant', 'log', :rows, '', 'at::date, tenant'),
  ('by epoch / 3600', 'log', :rows, '', 'floor(extract(epoch FROM at) / 3600)'),
  ('by hour, one day through a btree', 'btree_log', :rows / 7, $$WHERE at >= '2027-01-03' AND at < '2027-01-04'$$, $$date_trunc('hour', at)$$),
  ('by hour, one day through BRIN', 'brin_log', :rows / 7, $$WHERE at >= '2027-01-03' AND at < '2027-01-04'$$, $$date_trunc('hour', at)$$),
  ('groups of 10 rows', 'grouped', :rows * 2 / 5, '', 'many_groups'), ('groups of 1 or 2 rows', 'grouped', :rows * 2 / 5, '', 'tiny_groups');

-- A count and a sum stand beside each sketch. topn takes minutes to hash many groups, so there it gets the sorted plan.
SELECT race('rollups', operation, dataset, rows,
  'floor', format('SELECT count(*) FROM %s %s', dataset, filter),
  'topk', format(rollup, 'topk_agg(url)'),
  'baseline', 'SET LOCAL topk.enable_page_scan = off; ' || format(rollup, 'topk_agg(url)'),
  'topn', format('SET LOCAL enable_hashagg = %s; ', operation !~ 'groups| and |tenant') || format(rollup, 'topn_add_agg(url)'),
  'datasketches', format(rollup, 'frequent_strings_sketch_build(12, url)'),
  'duckdb', CASE WHEN dataset = 'log' AND operation !~ 'tenant' THEN format(rollup, 'approx_top_k(url, 100)') END)
FROM groupings, format('SELECT CASE WHEN count(*) + sum(bytes) > 0 THEN %%s END FROM %s %s GROUP BY %s', dataset, filter, grouping_key) rollup;

SELECT race('rollups', 'by hour, stored in a view', 'log', :rows,
  'topk', format(view, 'topk_agg(url)'), 'topn', format(view, 'topn_add_agg(url)'),
  'datasketches', format(view, 'frequent_strings_sketch_build(12, url)'))
FROM concat($$CREATE MATERIALIZED VIEW hourly AS SELECT date_trunc('hour', at), count(*), sum(bytes), %s FROM log GROUP BY 1;
              DROP MATERIALIZED VIEW hourly$$) view;

-- "exact" is the ordinary plan, with as many workers.
SELECT race('top n', 'top 10 ' || operation, dataset, rows,
  'topk', format('SET LOCAL topk.enable_top_n = on; %s%s', workers, query), 'exact', workers || query,
  'duckdb', CASE WHEN workers = '' THEN query END)
FROM (VALUES ('by count', 'log', :rows, 'url', 'count(*)', 0), ('by sum', 'log', :rows, 'url', 'sum(bytes)', 0),
             ('with an average', 'log', :rows, 'url', 'count(*) AS n, avg(bytes)', 0),
             ('with a distinct count too', 'log', :rows, 'url', 'count(*) AS n, avg(bytes), count(DISTINCT tenant)', 0),
             ('by count, two processes', 'log', :rows, 'url', 'count(*)', 1), ('of 4,000 tenants', 'log', :rows, 'tenant', 'count(*)', 0),
             ('of 50 sites, with a sum', 'log', :rows, 'site', 'count(*) AS n, sum(bytes)', 0),
             ('of flat keys', 'flat', :rows, 'key', 'count(*)', 0)) t (operation, dataset, rows, key, measures, worker_count),
     top_10(format('SELECT %s, %s FROM %s GROUP BY 1', key, measures, dataset)) query,
     repeat('SET LOCAL max_parallel_workers_per_gather = 1; ', worker_count) workers;

SELECT race('variants', 'Space-Saving, ' || operation, dataset, :rows,
  'baseline', format('SELECT topk_agg(key, 100%s) FROM %s', weight, dataset),
  'topk', format('SELECT topk_space_saving_agg(key, 1000%s) FROM %s', weight, dataset))
FROM (VALUES ('skewed', 'skewed', ''), ('nearly all distinct', 'flat', ''), ('150 distinct', 'few', ''),
             ('weighted', 'weighted', ', weight'), ('rising weights', 'rising', ', weight')) t (operation, dataset, weight);

SELECT race('variants', operation || ', two processes', 'log', :rows,
  'baseline', query, 'topk', 'SET LOCAL max_parallel_workers_per_gather = 1; ' || query)
FROM (VALUES ('log', 'SELECT topk_agg(url) FROM log'), ('count(*)', 'SELECT count(*) FROM log'),
             ('log by hour', $$SELECT topk_agg(url) FROM log GROUP BY date_trunc('hour', at)$$)) t (operation, query);

SELECT race('variants', 'a row as the key', 'log', :rows,
  'floor', 'SELECT count(*) FROM log',
  'topk', 'SELECT topk_agg((site, country, status)) FROM log',
  'baseline', 'SELECT topk_agg((site, country, status)::text) FROM log');

SELECT race('variants', format('%s, n = %s', dataset, n), dataset, :rows,
  'baseline', format('SELECT topk_agg(key) FROM %s', dataset),
  'topk', format('SELECT topk_agg(key, %s) FROM %s', n, dataset),
  'epsilon', format('SELECT topk_agg(key, %s) FROM %s', 0.1 / n, dataset),
  'datasketches', format('SELECT frequent_strings_sketch_build(%s, key) FROM %s', log(2, topk_sizing(0.1 / n))::int, dataset))
FROM unnest('{skewed,flat}'::text[]) dataset, unnest('{10,10000}'::int[]) n;

SELECT race('variants', call || ', 20,000 times', 'lookups', 20000,
  'floor', 'SELECT count FROM lookups LEFT JOIN topk_list((TABLE lookup_sketch)) USING (key)',
  'topk', format('SELECT %s(sketch, key) FROM lookups, lookup_sketch', call))
FROM unnest('{topk_count,topk_bounds}'::text[]) call;

-- This section runs after a restart, with a tenth of the table in shared buffers.
SELECT race('uncached', 'log, ten times shared_buffers', 'log', :rows,
  'floor', 'SELECT count(*) FROM log',
  'topk', 'SELECT topk_agg(url) FROM log',
  'baseline', 'SET LOCAL topk.enable_page_scan = off; SELECT topk_agg(url) FROM log');

-- The baseline reads bare frames. DataSketches has no scalar union or add, so its aggregates stand in for them.
SELECT race(dataset, operation || label, dataset, sketches,
  'topk', format(ours || ' FROM %s', dataset),
  'baseline', format(regexp_replace(ours, '(\m|_)topk\M', '\1bare', 'g') || ' FROM %s', dataset),
  'topn', format('SET LOCAL topn.number_of_counters = %s; ', round(1 / epsilon)) || topn || ' FROM ' || dataset,
  'datasketches', replace(ds, 'LG_K', log(2, topk_sizing(epsilon))::int::text) || ' FROM ' || dataset)
FROM stores, (VALUES
  ('topk_union_agg',
   'SELECT topk_union_agg(topk)', 'SELECT topn_union_agg(topn)',
   'SELECT frequent_strings_sketch_merge(LG_K, ds)'),
  ('topk_list(s, 10)',
   'SELECT topk_list(topk, 10)', 'SELECT topn(topn, 10)',
   'SELECT (SELECT count(*) FROM (SELECT frequent_strings_sketch_result_no_false_negatives(ds) LIMIT 10) t)'),
  ('topk_total',
   'SELECT topk_total(topk)', NULL, 'SELECT frequent_strings_sketch_to_string(ds)'),
  ('a || b',
   'SELECT topk || next_topk', 'SELECT topn_union(topn, next_topn)',
   'SELECT (SELECT frequent_strings_sketch_merge(LG_K, s) FROM (VALUES (ds), (next_ds)) t (s))'),
  ('topk_add',
   $$SELECT topk_add(topk, key_of(id))$$, $$SELECT topn_add(topn, key_of(id))$$,
   'SELECT (SELECT frequent_strings_sketch_merge(LG_K, s) FROM (
      SELECT ds UNION ALL SELECT frequent_strings_sketch_build(LG_K, k) FROM key_of(id) k) t (s))')
) t (operation, ours, topn, ds)
ORDER BY stores.ord;

SELECT race('stored', 'topk_union_agg, of one key each', 'single', 200000,
  'topk', 'SELECT topk_union_agg(s) FROM single_topk', 'datasketches', 'SELECT frequent_strings_sketch_merge(12, s) FROM single_datasketches');

-- Before each round of this section, the server and the system forget these tables.
SELECT race('cold', 'topk_union_agg, from disk', 'cold', 1000,
  'topk', 'SELECT topk_union_agg(topk) FROM cold', 'baseline', 'SELECT topk_union_agg(bare) FROM cold_bare');

SELECT race('other', operation || label, dataset || source, sketches,
  'topk', format('SELECT %s FROM %s', ours, dataset || source),
  'datasketches', 'SELECT ' || ds || ' FROM ' || dataset)
FROM (VALUES
  ('topk_list(s)', '', 'topk_list(topk)', 'frequent_strings_sketch_result_no_false_negatives(ds)'),
  ('topk_summary(s)', '', 'topk_summary(topk)', NULL),
  ('topk_keys(s, 10)', '', 'topk_keys(topk, 10)', NULL),
  ('topk_frequent(s, 0.01)', '', 'topk_frequent(topk, 0.01)', NULL),
  ('topk_count', '', 'topk_count(topk, key_of(id))', NULL),
  ('topk_bounds', '', 'topk_bounds(topk, key_of(id))', NULL),
  ('topk_changes', '', 'topk_changes(topk, next_topk, 10)', NULL),
  ('topk_resize', '', 'topk_resize(topk, 4 * topk_epsilon(topk))', NULL),
  ('topk_forget', '', 'topk_forget(topk, key_of(id))', NULL),
  ('topk_scale', '', 'topk_scale(topk, 3)', NULL),
  ('a = b', '', 'topk = topk', NULL),
  ('text output', '', 'topk_out(topk)', 'frequent_strings_sketch_out(ds)'),
  ('text input', '_exported', 'hex::topk', NULL),
  ('cast from bytea', '_exported', 'frame::topk', NULL),
  ('topk_to_json', '', 'topk_to_json(topk)', NULL),
  ('topk_from_json', '_exported', 'topk_from_json(envelope)', NULL),
  ('topk_to_datasketches', '', 'topk_to_datasketches(topk)', NULL),
  ('topk_from_datasketches', '_exported', 'topk_from_datasketches(image)', NULL)
) t (operation, source, ours, ds), stores
WHERE dataset IN ('stored', 'stored_small', 'stored_large') ORDER BY operation, epsilon DESC;
