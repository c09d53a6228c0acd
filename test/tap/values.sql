-- Answers worked out by hand, or by another implementation.
\ir begin.psql

SELECT is(listed(s), 'a 5/4, e 2/1', 'one purge'), is(topk_error(s), 1::bigint, 'its error')
FROM words('a a a a b c d e a') s \g (fieldsep='\n')

SELECT is(topk_error(topk_agg('user:' || i % 1000, 0.01)), 259::bigint, 'a flat stream')
FROM generate_series(0, 99999) i;

SELECT is((SELECT (key, count, lower_bound, topk_error(s))::text FROM topk_list(s, 1)),
          '(hot,10000,9766,234)', 'a hot key')
FROM (SELECT topk_agg(CASE WHEN i % 10 = 0 THEN 'hot' ELSE 'user:' || i % 2000 END, 0.01) AS s
      FROM generate_series(0, 99999) i) t;

SELECT is(topk_size(words('p q r s')), 0, 'a purge can leave no key');
SELECT is((topk_total(s), listed(s))::text, '(5,"p 2/1")', 'a union keeps the total of such a sketch')
FROM (VALUES (words('p q r s') || words('p')), (words('p') || words('p q r s')),
             ((SELECT topk_union_agg(words(k)) FROM unnest('{p q r s,p}'::text[]) k))) t (s);

SELECT is(listed(words('a a a a a b b b b') || words('c c c d d e')), 'a 5/2, b 4/1',
          'a union of two subtracts the median');
SELECT is(listed(topk_union_agg(words(k))), 'a 5/3, b 4/2, c 3/1', 'the aggregate subtracts the least')
FROM unnest('{a a a a a b b b b,c c c d d e}'::text[]) k;

SELECT is(listed(words_in_slots('a a a b c', 2)), 'a 3/3, c 2/1', 'Space-Saving evicts the smallest');
SELECT is(listed(words_in_slots('b a c', 2)), 'c 2/1, a 1/1', 'and of those the oldest');
SELECT matches(listed(words_in_slots('a a c', 2) || words_in_slots('a b', 2)), '^a 3/3, [bc] 1/1$',
          'its union keeps a key at a stored 0');
SELECT matches(listed(topk_union_agg(words_in_slots(k::text, 1))), '^\d+ \d/1$', 'also through the aggregate''s late cut')
FROM generate_series(1, 9000) k;
SELECT is(listed(topk_resize(words_in_slots('a a a b b c', 3), 0.5)), 'a 3/3, b 2/2',
          'its resize keeps the lower bounds');
SELECT is(listed(topk_add(words_in_slots('a a a b c', 2), 'd', 5)), 'd 7/5, a 3/3', 'and so does an add');
SELECT is(listed(topk_add(topk_forget(words_in_slots('a a a b c', 2), 'a'), 'd')), 'c 2/1, d 2/1',
          'a key in a freed slot still starts from the error');

SELECT is(ARRAY[topk_sizing(0.9), topk_sizing(0.01), topk_sizing(0.001), topk_sizing(0.0001)],
          '{4,512,4096,32768}', 'sizing');
SELECT is(topk_with_capacity(512), topk_empty(0.01), 'an unused sketch, by capacity or epsilon');
SELECT is((topk_total(s), topk_error(s), topk_epsilon(s), topk_capacity(s), topk_size(s), topk_algorithm(s))::text,
          facts, 'facts')
FROM (VALUES (words('a a a a b c d e a'), '(9,1,0.5,4,2,frequent_items)'),
             (words_in_slots('a b c d e', 4), '(5,1,0.25,4,4,space_saving)')) t (s, facts);

SELECT is(topk_capacity(topk_resize(topk_space_saving_empty(5), epsilon)), slots, 'the fewest slots')
FROM (VALUES (0.01, 100), (0.003, 334), (0.9, 2)) t (epsilon, slots);
SELECT is(topk_resize(words('a a b'), 0.01), words('a a b', 0.01), 'finer, at error 0');

\ir end.psql
