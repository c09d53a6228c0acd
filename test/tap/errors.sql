-- NULLs and bad input.
\ir begin.psql

CREATE TABLE gaps (key, weight) AS VALUES ('a', 2), (NULL, 5), ('b', NULL), ('c', 0);

-- Far enough into a group for rows to be batched, too.
SELECT is(listed(result_of(format('SELECT %s FROM generate_series(1, %s), gaps', format(aggregate, 'key', ', weight'), n))),
          format('a %1$s/%1$s', 2 * n), 'NULL keys, NULL weights and zeros are skipped')
FROM builds, unnest('{1,500}'::int[]) n;
SELECT is(result_of(format('SELECT %s FROM gaps WHERE %s', format(aggregate, 'key', ', weight'), condition)), NULL, condition)
FROM builds, unnest(ARRAY['false', 'key IS NULL', 'weight IS NULL', 'weight = 0']) condition;
SELECT is(topk_union_agg(s), words('a'), 'NULL sketches are skipped') FROM unnest(ARRAY[NULL, words('a'), NULL]) s;
SELECT is(topk_union_agg(NULL), NULL, 'a union of NULLs alone');

SELECT is(result_of('SELECT ' || call || $$ FROM words('a') s$$), words('a'), call)
FROM unnest(ARRAY['s || NULL::topk', 'topk_union(NULL, s)', 'topk_add(s, NULL::text)', 'topk_add(s, NULL::bigint, 2)',
                  'topk_add(s, 1, NULL)', 'topk_add(s, 1, 0)', 'topk_forget(s, NULL::uuid)']) call;
SELECT is(result_of('SELECT ' || call), NULL, call)
FROM unnest(ARRAY['topk_union(NULL, NULL)', 'topk_forget(NULL, 1)', 'topk_resize(NULL, 0.5)']) call;
SELECT refuses($$topk_add(NULL, 'a')$$, '22004 .* HINT .*topk_empty');

SELECT refuses(format('%s FROM generate_series(%s, -1, -1) i', format(aggregate, 'i', ', i'), first), '22023 weight')
FROM builds, unnest('{0,500}'::int[]) first;
SELECT refuses(call || $$ FROM words('a') s$$, '22023')
FROM unnest(ARRAY['topk_add(s, 1, -1)', 'topk_list(s, -1)', 'topk_list_bytes(s, -1)', 'topk_keys(s, -1)',
                  'topk_changes(s, s, -1)', 'topk_frequent(s, -0.1)', 'topk_frequent(s, 1.1)',
                  $$topk_frequent(s, 'NaN')$$]) call;

SELECT refuses(format(call, size), '22023 (n|epsilon) ')
FROM unnest(ARRAY['topk_agg(1, %L)', 'topk_empty(%L)', 'topk_sizing(%L)', 'topk_resize(topk_empty(0.5), %L)',
                  'topk_resize(topk_space_saving_empty(1), %L)']) call,
     unnest('{NULL,NaN,0,1.5,-1,-0.5,100001,Infinity,1e-8,5e-324}'::text[]) size;
SELECT refuses(call, '22023 (n|epsilon) ')
FROM unnest(ARRAY['topk_empty(0)', 'topk_empty(NULL::int)', 'topk_resize(topk_empty(1), 100001)', 'topk_sizing(1)']) call;
SELECT refuses(format(call, slots), '22023 slots')
FROM unnest(ARRAY['topk_space_saving_agg(1, %L)', 'topk_space_saving_empty(%L)']) call,
     unnest('{NULL,0,-1,16777217}'::int[]) slots;
SELECT refuses(format('topk_with_capacity(%L)', capacity), '22023 capacity')
FROM unnest('{NULL,2,12,-4,33554432}'::int[]) capacity;
SELECT refuses(format(call, last) || ' FROM generate_series(1, 500) i', '22023 n.* must')
FROM unnest(ARRAY['topk_agg(i, CASE WHEN i < %s THEN 0.01 ELSE 0.0101 END)', 'topk_agg(i, CASE WHEN i < %s THEN 0.01 END)',
                  'topk_space_saving_agg(i, CASE WHEN i < %s THEN 5 ELSE 6 END)']) call,
     unnest('{2,500}'::int[]) last;
SELECT refuses(format(call, size) || ' FROM generate_series(1, 9) i', '22023 .* HINT A weight comes third')
FROM unnest(ARRAY['topk_agg(i, %s)', 'topk_space_saving_agg(i, %s)']) call, unnest(ARRAY['i', 'i * 20000000', 'i - 1', 'nullif(i, 1)']) size;
SELECT refuses($$topk_resize(words('p q r s'), 0.01)$$, '22023 cannot resize');
SELECT refuses('topk_resize(topk_agg(i, 0.01), 100) FROM generate_series(1, 385) i', '22023 cannot resize .* HINT An n of up to 19 ');

SELECT refuses(format(call, b), '22023 cannot union a frequent_items sketch of capacity 4 with a ' || named || ' HINT .*topk_resize')
FROM unnest(ARRAY['topk_empty(0.5) || %s', 'topk_union_agg(s) FROM (VALUES (topk_empty(0.5)), (%s)) t (s)']) call,
     (VALUES ('topk_empty(0.01)', 'frequent_items sketch of capacity 512'),
             ('topk_space_saving_empty(4)', 'space_saving sketch of capacity 4')) t (b, named);

CREATE VIEW brimming AS SELECT topk_add(unused, 'a', 9223372036854775807) AS s, algorithm FROM builds;
SELECT is(topk_count(s, 'a'), 9223372036854775807, 'the largest total') FROM brimming;
SELECT refuses(format('%s FROM brimming, generate_series(1, 2) WHERE algorithm = %L', call, algorithm), '22003')
FROM builds, unnest(ARRAY['topk_add(s, 1)', 's || s', 'topk_union_agg(s)']) call;
SELECT refuses(format('%s FROM generate_series(1, %s) i', format(aggregate, 'i', ', ' || weight), n), '22003')
FROM builds, (VALUES (2, 4611686018427387904), (1024, 9007199254740992)) t (n, weight);

SELECT refuses(format('%s(%s)', export, sketch), '22003')
FROM unnest('{topk_to_distillate,topk_to_json}'::text[]) export,
     unnest(ARRAY['topk_add(topk_empty(0.5), 1, 4294967296)',
                  '(SELECT topk_agg(i, 0.5, 2251799813685248) FROM generate_series(1, 4) i)']) sketch;
SELECT refuses(export || $$(words_in_slots('a b c d', 1))$$, '0A000')
FROM unnest('{topk_to_distillate,topk_to_json,topk_to_datasketches}'::text[]) export;

SELECT refuses(format('%s FROM topk_add(topk_empty(0.5), %L::bytea) s', call, key), '22021 .* HINT .*topk_list_bytes')
FROM unnest(ARRAY['topk_list(s)', 'topk_keys(s, 1)', 'topk_frequent(s, 0)', 'topk_changes(s, s, 1)']) call,
     unnest(ARRAY['\xff', '\x610062', '\x61c3']) key;

-- Set in the catalog, since not every server has ICU.
CREATE COLLATION caseless FROM "C";
UPDATE pg_collation SET collisdeterministic = false WHERE collname = 'caseless';
SELECT refuses(format(call, $$'a'::text COLLATE caseless$$), '0A000 nondeterministic .* HINT .*COLLATE')
FROM unnest(ARRAY['topk_agg(%s, 0.5)', 'topk_space_saving_agg(%s, 1, 1)', 'topk_add(topk_empty(0.5), %s)',
                  'topk_count(topk_empty(0.5), %s)', 'topk_bounds(topk_empty(0.5), %s)',
                  'topk_forget(topk_empty(0.5), %s)']) call;

\ir end.psql
