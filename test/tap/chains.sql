-- Seeded random chains of operations on every kind of sketch, checked at every step.
\ir begin.psql

CREATE TABLE counted (step int, key text, weight bigint);
CREATE FUNCTION exact(until int) RETURNS TABLE (key text, n numeric)
BEGIN ATOMIC SELECT key, sum(weight) FROM counted WHERE step <= until AND key IS NOT NULL GROUP BY 1; END;

CREATE FUNCTION draw(step int, rows int, heaviest float8) RETURNS void BEGIN ATOMIC
  INSERT INTO counted SELECT step, skewed_key(300), ceil(heaviest ^ random()) FROM generate_series(1, rows);
END;

CREATE FUNCTION parts_like(s topk, this_step int, parts int) RETURNS SETOF topk BEGIN ATOMIC
  SELECT CASE topk_algorithm(s) WHEN 'space_saving' THEN topk_space_saving_agg(key, topk_capacity(s), weight)
         ELSE topk_agg(key, least(topk_epsilon(s), 0.5), weight) END
  FROM (SELECT *, row_number() OVER () AS ord FROM counted WHERE step = this_step) c GROUP BY ord % parts;
END;

CREATE FUNCTION random_step(s topk, this_step int, heaviest float8) RETURNS topk LANGUAGE plpgsql AS $$
DECLARE
  epsilon float8 := 0.5 * 0.02 ^ random();
  forgotten text := skewed_key(10);
BEGIN
  CASE floor(random() * 6)
    WHEN 0 THEN
      PERFORM draw(this_step, 1, heaviest);
      RETURN (SELECT topk_add(s, key, weight) FROM counted WHERE step = this_step);
    WHEN 1 THEN
      PERFORM draw(this_step, 150, heaviest);
      RETURN s || parts_like(s, this_step, 1);
    WHEN 2 THEN
      PERFORM draw(this_step, 150, heaviest);
      RETURN (SELECT topk_union_agg(p) FROM (SELECT s UNION ALL SELECT parts_like(s, this_step, 12)) t (p));
    WHEN 3 THEN
      RETURN s::text::topk;
    WHEN 4 THEN
      -- The key's rows so far stay in the total, and belong to no key from now on.
      INSERT INTO counted SELECT this_step, owner, sum(weight) * sign
      FROM counted, (VALUES (forgotten, -1), (NULL, 1)) t (owner, sign) WHERE key = forgotten GROUP BY owner, sign;
      RETURN topk_forget(s, forgotten);
    ELSE
      BEGIN
        RETURN topk_resize(s, CASE WHEN random() < 0.2 THEN ceil(0.1 / epsilon) ELSE epsilon END);
      EXCEPTION WHEN invalid_parameter_value THEN
        ASSERT 1 / epsilon + 10 > 1 / topk_epsilon(s) AND topk_error(s) > 0;
        RETURN s;
      END;
  END CASE;
END $$;

CREATE FUNCTION wrong_answer(before topk, s topk, step int, top int, share numeric) RETURNS text
RETURN CASE
  WHEN EXISTS (SELECT FROM topk_list(s, top) JOIN exact(step) e USING (key)
               WHERE guaranteed AND (SELECT count(*) FROM exact(step) WHERE n > e.n) >= top)
    THEN 'guaranteed, but not in the top'
  WHEN EXISTS (SELECT FROM exact(step) FULL JOIN topk_frequent(s, share) USING (key)
               WHERE CASE WHEN n > share * topk_total(s) THEN count IS NULL ELSE guaranteed END)
    THEN 'topk_frequent missed a key or guaranteed a light one'
  WHEN EXISTS (SELECT FROM topk_changes(before, s, 1000) LEFT JOIN exact(step) a USING (key)
               LEFT JOIN exact(step - 1) b USING (key) WHERE a.n - coalesce(b.n, 0) NOT BETWEEN min_change AND max_change)
    THEN 'change outside its bracket'
END;

CREATE FUNCTION run_chain(s topk, heaviest float8) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  before topk;
  fault text;
BEGIN
  TRUNCATE counted;
  FOR step IN 1..25 LOOP
    before := s;
    s := random_step(s, step, heaviest);
    fault := coalesce(
      broken_promise(s, 'SELECT key, sum(weight) FROM counted GROUP BY 1'),
      wrong_answer(before, s, step, ceil(random() * 12)::int,
                   round((topk_error(s) / (topk_total(s) + 1e-9) + 0.0001 + random() ^ 3 / 9)::numeric, 4)));
    IF fault IS NOT NULL THEN
      RETURN format('step %s: %s', step, fault);
    END IF;
  END LOOP;
  RETURN NULL;
END $$;

SELECT is(run_chain(unused, heaviest), NULL, format('%s, weights up to %s', algorithm, heaviest))
FROM builds, unnest(ARRAY[1, 100, 2 ^ 31, 2 ^ 40]) heaviest, generate_series(1, 3);

\ir end.psql
