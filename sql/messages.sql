-- The full wording of the errors that newcomers meet.
SELECT topk_agg('a'::text, 2.5);
SELECT topk_empty(1e-9);
SELECT topk_empty(0.01) || topk_empty(0.001);
SELECT topk_empty(0.01) || topk_space_saving_empty(100);
SELECT topk_add(NULL, 'a');
SELECT topk_resize(topk_agg(i, 0.5), 0.01) FROM generate_series(1, 4) i;
SELECT topk_frequent(topk_agg(i, 0.5), 0.1) FROM generate_series(1, 4) i;
SELECT topk_list(topk_add(topk_empty(0.5), '\xff'::bytea));
SELECT topk_to_distillate(topk_add(topk_empty(0.5), 'a', 5000000000));
SELECT topk_agg('{}'::jsonb);
SELECT topk_count(topk_agg(current_date), now());
SELECT '\x00'::bytea::topk;
