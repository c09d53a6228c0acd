-- The 500 MB limit.
\ir begin.psql

-- The division by zero comes only if the refusal is late.
SELECT refuses(format('%s FROM generate_series(1, 600) i',
                      format(aggregate, $$repeat(md5(i::text), 32768) || 1 / (i - 505)$$, '')), '54000')
FROM unnest(ARRAY['topk_agg(%s, 0.001%s)', 'topk_space_saving_agg(%s, 1000%s)']) aggregate;

-- A uuid is counted in 16 bytes and stored in 36, so the limit comes at 10.9 million of them.
SELECT refuses($$topk_space_saving_agg(encode(int8send(i) || int8send(1 / (i - 11000000)), 'hex')::uuid, 16000000)
                 FROM (SELECT generate_series(1::bigint, 11000000) i) t$$, '54000');

CREATE FUNCTION one_big_key(seed int, megabytes int) RETURNS topk
RETURN topk_add(topk_empty(0.5), repeat(repeat(md5(seed::text), 32768), megabytes), seed);

SELECT refuses('one_big_key(1, 500)', '54000');
SELECT refuses('topk_to_json(one_big_key(1, 200))', '54000');
SELECT refuses('topk_summary(one_big_key(1, 101))', '54000 topk summary');
SELECT refuses('topk_summary(topk_space_saving_agg(i, 2000000), 2000000) FROM generate_series(0, 1000000) i', '54000 topk summary');
SELECT is(topk_size(topk_union_agg(one_big_key(i, 60))), 3, 'keys that a union will cut do not count')
FROM generate_series(1, 10) i;

\ir end.psql
