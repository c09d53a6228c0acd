-- The operations. Like is set against like: epsilon 0.001, lg_k 12, 1,000 topn counters.
-- A floor is the executor doing the least with the same input. A baseline is topk another way.

CREATE FUNCTION top_10(query text) RETURNS text RETURN query || ' ORDER BY 2 DESC LIMIT 10';

SELECT race('build', operation, dataset, :rows,
  'floor', format('SELECT count(key) FROM %s', dataset),
  'topk', format('SELECT topk_agg(key, 0.001) FROM %s', dataset),
  'topn', format('SELECT topn_add_agg(key::text) FROM %s', dataset),
  'datasketches', format('SELECT frequent_strings_sketch_build(12, key::text) FROM %s', dataset),
  'exact', top_10(format('SELECT key, count(*) FROM %s GROUP BY 1', dataset)))
FROM (VALUES ('skewed, 10 to 40 bytes', 'skewed'), ('skewed, 128 bytes', 'long'),
             ('nearly all distinct', 'flat'), ('150 distinct', 'few'),
             ('bigint', 'bigints'), ('uuid', 'uuids'), ('inet', 'inets')) t (operation, dataset);

SELECT race('build', 'weighted', 'weighted', :rows,
  'floor', 'SELECT count(key) FROM weighted',
  'topk', 'SELECT topk_agg(key, 0.001, weight) FROM weighted',
  'datasketches', 'SELECT frequent_strings_sketch_build(12, key, weight) FROM weighted',
  'exact', top_10('SELECT key, sum(weight) FROM weighted GROUP BY 1'));

-- topn takes minutes to hash very many groups, so there it gets the sorted plan.
SELECT race('groups', operation, 'grouped', 2000000,
  'floor', format('SELECT count(key) FROM grouped GROUP BY %s', grouping_key),
  'topk', format('SELECT topk_agg(key, 0.001) FROM grouped GROUP BY %s', grouping_key),
  'topn', format('SET LOCAL enable_hashagg = %s; SELECT topn_add_agg(key) FROM grouped GROUP BY %s',
                 topn_hashes, grouping_key),
  'datasketches', format('SELECT frequent_strings_sketch_build(12, key) FROM grouped GROUP BY %s', grouping_key),
  'exact', format('SELECT count(*) FROM grouped GROUP BY %s, key', grouping_key))
FROM (VALUES ('200 groups', 'few_groups', 'on'), ('200,000 groups', 'many_groups', 'off'))
  t (operation, grouping_key, topn_hashes);

SELECT race('variants', 'Space-Saving, ' || operation, dataset, :rows,
  'baseline', format('SELECT topk_agg(key, 0.001%s) FROM %s', weight, dataset),
  'topk', format('SELECT topk_space_saving_agg(key, 1000%s) FROM %s', weight, dataset))
FROM (VALUES ('skewed', 'skewed', ''), ('128 bytes', 'long', ''), ('nearly all distinct', 'flat', ''),
             ('150 distinct', 'few', ''), ('bigint', 'bigints', ''),
             ('weighted', 'weighted', ', weight'), ('rising weights', 'rising', ', weight')) t (operation, dataset, weight);

SELECT race('variants', 'two processes', 'skewed', :rows,
  'baseline', 'SELECT topk_agg(key, 0.001) FROM skewed',
  'floor', 'SET LOCAL max_parallel_workers_per_gather = 1; SELECT count(key) FROM skewed',
  'topk', 'SET LOCAL max_parallel_workers_per_gather = 1; SELECT topk_agg(key, 0.001) FROM skewed');

SELECT race('variants', format('%s, epsilon %s', dataset, epsilon), dataset, :rows,
  'baseline', format('SELECT topk_agg(key, 0.001) FROM %s', dataset),
  'topk', format('SELECT topk_agg(key, %s) FROM %s', epsilon, dataset),
  'datasketches', format('SELECT frequent_strings_sketch_build(%s, key) FROM %s',
                         log(2, topk_sizing(epsilon))::int, dataset))
FROM unnest('{skewed,flat}'::text[]) dataset, unnest('{0.01,0.00001}'::numeric[]) epsilon;

CREATE TABLE stores (dataset, label, sketches, epsilon) AS VALUES
  ('stored', '', 1000, 0.001), ('stored_lz4', ', lz4', 1000, 0.001),
  ('stored_small', ', epsilon 0.01', 2000, 0.01), ('stored_large', ', epsilon 0.00001', 10, 0.00001);

-- DataSketches has no scalar union or add, so its aggregates stand in for them.
SELECT race(dataset, operation || label, dataset, sketches,
  'floor', format('SELECT %s FROM %s', reads, dataset),
  'topk', format(ours || ' FROM %s', dataset),
  'topn', format('SET LOCAL topn.number_of_counters = %s; ', round(1 / epsilon)) || topn || ' FROM ' || dataset,
  'datasketches', replace(ds, 'LG_K', log(2, topk_sizing(epsilon))::int::text) || ' FROM ' || dataset)
FROM stores, (VALUES
  ('topk_union_agg', 'count(substr(topk::bytea, 1))',
   'SELECT topk_union_agg(topk)', 'SELECT topn_union_agg(topn)',
   'SELECT frequent_strings_sketch_merge(LG_K, ds)'),
  ('topk_list(s, 10)',
   'substr(topk::bytea, 1, 200) || substr(topk::bytea, 6000, 44) || substr(topk::bytea, 12000, 250)',
   'SELECT topk_list(topk, 10)', 'SELECT topn(topn, 10)',
   'SELECT (SELECT count(*) FROM (SELECT frequent_strings_sketch_result_no_false_negatives(ds) LIMIT 10) t)'),
  ('topk_total', 'substr(topk::bytea, 1, 48)',
   'SELECT topk_total(topk)', NULL, 'SELECT frequent_strings_sketch_to_string(ds)'),
  ('a || b', 'num_nulls(substr(topk::bytea, 1), substr(next_topk::bytea, 1))',
   'SELECT topk || next_topk', 'SELECT topn_union(topn, next_topn)',
   'SELECT (SELECT frequent_strings_sketch_merge(LG_K, s) FROM (VALUES (ds), (next_ds)) t (s))'),
  ('topk_add', 'substr(topk::bytea, 1)',
   $$SELECT topk_add(topk, key_of(id))$$, $$SELECT topn_add(topn, key_of(id))$$,
   'SELECT (SELECT frequent_strings_sketch_merge(LG_K, s) FROM (
      SELECT ds UNION ALL SELECT frequent_strings_sketch_build(LG_K, k) FROM key_of(id) k) t (s))')
) t (operation, reads, ours, topn, ds)
ORDER BY stores.ctid;

SELECT race('other', operation || label, dataset || source, sketches,
  'floor', format('SELECT count(substr(%s, 1)) FROM %s',
                  CASE source WHEN '' THEN 'topk::bytea' ELSE 'frame' END, dataset || source),
  'topk', format('SELECT %s FROM %s', ours, dataset || source),
  'datasketches', 'SELECT ' || ds || ' FROM ' || dataset)
FROM (VALUES
  ('topk_list(s)', '', 'topk_list(topk)', 'frequent_strings_sketch_result_no_false_negatives(ds)'),
  ('topk_keys(s, 10)', '', 'topk_keys(topk, 10)', NULL),
  ('topk_frequent(s, 0.01)', '', 'topk_frequent(topk, 0.01)', NULL),
  ('topk_count', '', 'topk_count(topk, key_of(id))', NULL),
  ('topk_bounds', '', 'topk_bounds(topk, key_of(id))', NULL),
  ('topk_changes', '', 'topk_changes(topk, next_topk, 10)', NULL),
  ('topk_resize', '', 'topk_resize(topk, 4 * topk_epsilon(topk))', NULL),
  ('topk_forget', '', 'topk_forget(topk, key_of(id))', NULL),
  ('a = b', '', 'topk = topk', NULL),
  ('text output', '', 'topk_out(topk)', 'frequent_strings_sketch_out(ds)'),
  ('text input', '_exported', 'hex::topk', NULL),
  ('cast from bytea', '_exported', 'frame::topk', NULL),
  ('topk_to_json', '', 'topk_to_json(topk)', NULL),
  ('topk_from_json', '_exported', 'topk_from_json(envelope)', NULL),
  ('topk_to_datasketches', '', 'topk_to_datasketches(topk)', NULL),
  ('topk_from_datasketches', '_exported', 'topk_from_datasketches(image)', NULL)
) t (operation, source, ours, ds), stores
WHERE dataset <> 'stored_lz4' ORDER BY operation, epsilon DESC;
