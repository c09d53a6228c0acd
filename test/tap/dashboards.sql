-- topk_scale and topk_summary.
\ir begin.psql

CREATE TABLE hits AS SELECT skewed_key(5000) AS key FROM generate_series(1, 20000);
CREATE TABLE sketches AS SELECT algorithm, unused, result_of(format('SELECT %s FROM hits', format(aggregate, 'key', ''))) AS s FROM builds;

SELECT keeps_promises(topk_scale(s, factor), format('SELECT key, count(*) * %s FROM hits GROUP BY 1', factor), algorithm || ' times ' || factor),
       is(topk_error(topk_scale(s, factor)), topk_error(s) * factor, 'with its error')
FROM sketches, unnest('{1,24,400000000000000}'::bigint[]) factor \g (fieldsep='\n')
SELECT is(topk_scale(s, 0), unused, 'times 0 is unused') FROM sketches;
SELECT is(topk_scale(topk_add(topk_empty(1), 7), 3), topk_add(topk_empty(1), 7, 3), 'the kind stays');
SELECT is(topk_scale(topk_add(topk_empty(1), 7), 0), topk_empty(1), 'except in an unused sketch');
SELECT is(topk_total(topk_scale(words('a'), 9223372036854775807)), 9223372036854775807, 'the largest total');
SELECT refuses($$topk_scale(words('a b'), 4611686018427387904)$$, '22003');
SELECT refuses($$topk_scale(words('a'), -1)$$, '22023 factor');
SELECT refuses($$topk_summary(words('a'), -1)$$, '22023');

SELECT is(topk_summary(words_in_slots('a a a a b c d d', 3), 2), '{
  "algorithm": "space_saving", "capacity": 3, "size": 3, "total": 8, "error": 1,
  "keys": [{"key": "a", "count": 4, "lower_bound": 4, "share": 0.5, "min_share": 0.5, "guaranteed": true},
           {"key": "d", "count": 3, "lower_bound": 2, "share": 0.375, "min_share": 0.25, "guaranteed": true}],
  "other": {"lower_bound": 1, "upper_bound": 2}}', 'a summary, worked out by hand');
SELECT is(topk_summary(topk_empty(0.5)), '{"algorithm": "frequent_items", "capacity": 4, "size": 0, "total": 0, "error": 0,
  "keys": [], "other": {"lower_bound": 0, "upper_bound": 0}}', 'an unused sketch');
SELECT is(jsonb_array_length(topk_summary(s) -> 'keys'), least(10, topk_size(s)), 'n is 10 by default') FROM sketches;

SELECT results_eq(format($$SELECT * FROM jsonb_to_recordset(%L) j (key text, count bigint, lower_bound bigint, guaranteed boolean)$$, summary -> 'keys'),
                  format('SELECT * FROM topk_list(%L, %s)', s, n), 'the keys are those of topk_list'),
       ok((summary #> '{other,lower_bound}')::bigint BETWEEN 0 AND other AND other <= (summary #> '{other,upper_bound}')::bigint,
          '"other" brackets the rest')
FROM sketches, unnest('{0,3,30,2147483647}'::int[]) n, topk_summary(s, n) summary,
     LATERAL (SELECT count(*) FROM hits WHERE key <> ALL (topk_keys(s, n))) t (other) \g (fieldsep='\n')
SELECT is(topk_summary(words('p q r s p q r')) -> 'other', '{"lower_bound": 1, "upper_bound": 4}', 'with an error');
SELECT is(topk_summary(topk_scale(words('a a a a b b b b c d'), 100) || words('p q r')) -> 'other',
          '{"lower_bound": 0, "upper_bound": 1000}', 'which can take the counts past the total');

SELECT is(topk_summary(topk_add(topk_empty(1), key)) #> '{keys,0,key}', to_jsonb(key), 'a key stays a string')
FROM unnest(ARRAY['", "count": 9', '\', E'\n', '7', 'null', '', 'é']) key;
SELECT is(topk_summary(s) #>> '{keys,0,key}', key, description) FROM (VALUES
  (topk_add(topk_empty(1), bytea 'abc'), '\x616263', 'bytea is in hex'),
  (topk_to_distillate(topk_add(topk_empty(1), bytea '\xff00'))::topk, '\xff00', 'and so is any key that is not text')
) t (s, key, description);

CREATE TABLE digests AS SELECT topk_agg(sha256(key::bytea)) AS s FROM hits;
SELECT is(topk_summary(s) #>> '{keys,0,key}', sha256('key:1')::text, 'from a value that is read in slices') FROM digests;

\ir end.psql
