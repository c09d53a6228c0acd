-- The first promise that a sketch breaks, or NULL.
-- The query gives each key, as text, and its true count. A NULL key stands for forgotten rows.
CREATE FUNCTION broken_promise(sketch topk, exact_query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  broken text;
BEGIN
  EXECUTE format($query$
    WITH exact (key, n) AS (%s), joined AS (SELECT * FROM exact FULL JOIN topk_list($1) USING (key))
    SELECT CASE
      WHEN $1 IS NULL THEN 'no sketch'
      WHEN $1::bytea::topk <> $1 THEN 'changed by validation'
      WHEN bool_or(coalesce(n, 0) NOT BETWEEN lower_bound AND count) THEN 'count outside its bracket'
      WHEN bool_or(count - lower_bound > topk_error($1)) THEN 'bracket wider than the error'
      WHEN bool_or(key IS NOT NULL AND count IS NULL AND n > topk_error($1)) THEN 'heavy key not held'
      WHEN topk_error($1)::numeric * round(1 / topk_epsilon($1))::int > topk_total($1) THEN 'error above epsilon'
      WHEN topk_total($1) <> coalesce(sum(n), 0) THEN 'wrong total'
    END FROM joined $query$, exact_query) INTO broken USING sketch;
  RETURN broken;
END $$;
