-- Erasure must never miss a key in silence.
\ir begin.psql

SELECT refuses(format($$topk_forget(%s, ARRAY['a', 'b'])$$, sketch), '42804 .* HINT .*topk_forget_all')
FROM unnest(ARRAY[$$words('a b c')$$, 'topk_agg(1)', 'topk_agg(1) || topk_agg(true)']) sketch;
SELECT is(topk_size(topk_forget(topk_agg(ARRAY['a', 'b']), ARRAY['a', 'b'])), 0, 'an array that is a key is erased');
SELECT is(topk_size(topk_forget(topk_agg('a'::char(3)), 'a  ')), 0, 'and so is a padded literal');

SELECT is(topk_forget_all(s, keys), expected, coalesce(keys::text, 'NULL')) FROM words('a a b c') s, LATERAL (VALUES
  ('{a,NULL,c,a,none}'::text[], topk_forget(topk_forget(s, 'a'), 'c')), ('{{a},{b}}', topk_forget(topk_forget(s, 'a'), 'b')),
  ('{}', s), (NULL, s)) t (keys, expected);
SELECT is(topk_forget_all(NULL, ARRAY[1]), NULL, 'a NULL sketch');

CREATE TABLE numbers AS SELECT topk_agg(i::numeric, 1000) AS s FROM generate_series(1, 5000) i;
SELECT is(topk_keys(result_of(format('SELECT topk_forget_all(s, ARRAY(SELECT %s FROM generate_series(2, 6000) i)) FROM numbers', key)), 9),
          '{1}', 'elements are read as keys are: ' || key)
FROM unnest(ARRAY['i', 'i * 1.00', $$i || '.0'$$]) key;
SELECT refuses(format('topk_forget_all(s, ARRAY[%s]) FROM numbers', key), state)
FROM (VALUES ($$'one'$$, '22P02'), ('true', '42804')) t (key, state);

\ir end.psql
