-- Lists rank by the lower bound, though frames run by the upper one.
\ir begin.psql

-- b has been seen 5 times, and c twice. The error is 4.
CREATE TABLE sample AS SELECT words_in_slots('b b b b b a a a a c c', 2) AS s;

SELECT is(listed(s), 'b 5/5, c 6/2', 'topk_list'), is(topk_keys(s, 1), '{b}', 'topk_keys'),
       is(ARRAY(SELECT key FROM topk_list_bytes(s, 1)), '{b}', 'topk_list_bytes'),
       is(ARRAY(SELECT key FROM topk_frequent(s, 0.4)), '{b,c}', 'topk_frequent'),
       is(topk_summary(s, 1) #>> '{keys,0,key}', 'b', 'topk_summary'),
       is((SELECT guaranteed FROM topk_list(s, 1)), false, 'b reaches the second upper bound, and yet c may be heavier')
FROM sample \g (fieldsep='\n')

SELECT is(topk_keys(topk_agg(i, 100, 5001 - i), 1), '{1}', 'keys that came after a purge do not lead on their error')
FROM generate_series(1, 3080) i;

-- One key is steady. Thousands of others come late, and owe their upper bounds to the error.
CREATE TABLE stored AS
SELECT topk_space_saving_agg(key, 4000, weight ORDER BY place) AS s
FROM (SELECT 0, 'steady', 110 UNION ALL SELECT i, md5(i::text), CASE WHEN i < 4000 THEN 100 ELSE 50 END FROM generate_series(1, 7000) i) t (place, key, weight);
SELECT is((SELECT count(*) FROM topk_list(s) WHERE count > 110), 3001::bigint, 'a key far down a large frame'),
       is(topk_keys(s, 1), '{steady}', 'leads a short list'),
       is(topk_keys(s, 10), (topk_keys(s, 4000))[:10], 'which is the start of a long one')
FROM stored \g (fieldsep='\n')

-- A thousand keys tie for 100 places, and 112 of them start with a 1.
SELECT ok(count(*) FILTER (WHERE key LIKE 'item/1%') BETWEEN 3 AND 25 AND count(*) = 100, 'ties do not go by spelling: ' || how)
FROM (SELECT topk_agg('item/' || i, 10) AS built, topk_resize(topk_agg('item/' || i), 10) AS resized FROM generate_series(1, 1000) i) t,
     LATERAL (VALUES (built, 'a build'), (resized, 'a resize')) v (s, how), topk_list(s)
GROUP BY how;

\ir end.psql
