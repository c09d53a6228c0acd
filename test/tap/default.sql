-- The default sketch, which is sized by n.
\ir begin.psql

CREATE TABLE hits AS SELECT skewed_key(1e6) AS key FROM generate_series(1, 60000);

SELECT is((topk_algorithm(s), topk_capacity(s))::text, '(space_saving,1000)', 'n is 100 by default'),
       keeps_promises(s, 'SELECT key, count(*) FROM hits GROUP BY 1', 'the promises hold'),
       is((SELECT count(*) FROM topk_list(s, 10) WHERE guaranteed), 10::bigint, 'the top 10 is proved')
FROM result_of('SELECT topk_agg(key) FROM hits') s \g (fieldsep='\n')

SELECT is(result_of(format('SELECT topk_agg(key, %s) FROM hits', n)), result_of('SELECT topk_agg(key) FROM hits'), n)
FROM unnest(ARRAY['100', '100.0', '100::float4', '100::bigint', $$'100'$$, '100, 1']) n;
PREPARE untyped AS SELECT is(topk_capacity(topk_agg(7, $1)), 30, 'an untyped parameter');
EXECUTE untyped(3);
SELECT is(ARRAY[topk_empty(1), topk_empty(n => 100000), topk_empty(7.0)],
          ARRAY[topk_space_saving_empty(10), topk_space_saving_empty(1000000), topk_space_saving_empty(70)], 'unused');

-- The filter's hash has no secret, so this holds in every process and on every machine.
SELECT is(md5(topk_agg(repeat('k', i % 60) || i * 7919 % 10007 * i % 30011)::bytea), '9a5f86ca46201488c55e852e833c2faa', 'the bytes are fixed')
FROM generate_series(1, 50000) i;

SELECT is(topk_keys(topk_agg(key, n), 5), '{1,2,3,4,5}', 'keys seen twice come first, at n = ' || n)
FROM unnest('{5,10,100}'::int[]) n, (SELECT generate_series(1, 5) UNION ALL SELECT generate_series(1, 2000)) t (key)
GROUP BY n;

SELECT is(cardinality(topk_keys(s, n)), n, format('%s keys of %s rows each list %s', keys, rows, n))
FROM (VALUES (385, 100), (3073, 1), (50000, 1)) t (keys, rows), unnest('{1,10,100}'::int[]) n,
     LATERAL (SELECT topk_agg(i % keys, n) FROM generate_series(1, keys * rows) i) b (s);
SELECT is(topk_size(topk_union_agg(s)), 100, 'and so does a union of ties')
FROM (SELECT topk_agg(i, 10) FROM generate_series(1, 5000) i GROUP BY i / 50) t (s);

CREATE TABLE older AS SELECT unnest(ARRAY[topk_agg(key, 0.001), topk_space_saving_agg(key, 2000)]) AS s FROM hits;
SELECT keeps_promises(topk_resize(s, n => 100) || (SELECT topk_agg(key) FROM hits),
                      'SELECT key, 2 * count(*) FROM hits GROUP BY 1', topk_algorithm(s) || ' goes on as the default')
FROM older;

SELECT keeps_promises(exported, 'SELECT key, count(*) FROM hits GROUP BY 1', format('an export of %s slots', slots)),
       is(topk_algorithm(exported), 'frequent_items', 'is of frequent items')
FROM unnest('{2,3,4,96,97,1000}'::int[]) slots, LATERAL (SELECT topk_space_saving_agg(key, slots) FROM hits) b (s),
     unnest(ARRAY[topk_to_distillate(s)::topk, topk_from_json(topk_to_json(s)),
                  topk_from_datasketches(topk_to_datasketches(s))]) exported \g (fieldsep='\n')

\ir end.psql
