-- Our functions are marked immutable, so no setting may change what they return.
\ir begin.psql

CREATE TYPE visit AS (at timestamptz, page int);

CREATE FUNCTION in_each_session(call text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  settings text[];
  answer text;
  answers text[];
BEGIN
  FOREACH settings SLICE 1 IN ARRAY '{{Asia/Tokyo,"SQL, DMY",sql_standard,India}, {America/Lima,"ISO, YMD",iso_8601,Australia},
                                      {UTC,"ISO, MDY",postgres,Default}}'::text[] LOOP
    PERFORM set_config(name, value, true)
    FROM unnest('{timezone,datestyle,intervalstyle,timezone_abbreviations}'::text[], settings) t (name, value);
    BEGIN
      EXECUTE 'SELECT ' || call INTO answer;
    EXCEPTION WHEN OTHERS THEN
      answer := SQLSTATE;
    END;
    answers := answers || answer;
  END LOOP;
  RETURN (SELECT string_agg(DISTINCT a, ' or ') FROM unnest(answers) a);
END $$;

CREATE TABLE texts (type, held, given, expected) AS VALUES
  ('timestamptz', '2027-01-02 11:00Z', '2027-01-02 12:00+01', '1'), ('timestamptz', '2027-01-02 11:00Z', '2027-01-02T11:00:00Z', '1'),
  ('timestamptz', '2027-01-02 11:00Z', 'January 2, 2027 20:00 Asia/Tokyo', '1'), ('timestamptz', 'infinity', 'Infinity', '1'),
  ('timestamptz', '2027-01-02 11:00Z', '2027-01-02 11:00', '22023'), ('timestamptz', '2027-01-02 11:00Z', '2027-01-02 13:00 IST', '22023'),
  ('timestamptz', '2027-01-02 11:00Z', 'now', '22023'), ('date', '2027-01-02', 'today', '22023'),
  ('date', '2027-01-02', '01/02/2027', '22023'), ('date', '2027-01-13', '01/13/2027', '22023'), ('date', '2027-01-02', '20270102', '1'),
  ('timestamp', '2027-01-02', '2027-01-02', '1'), ('timetz', '12:00+00', '12:00', '22023'),
  ('interval', '-1 day +2 hours', '-1 2:00', '22023'), ('interval', '-1 day +2 hours', '-1 +2:00', '1'),
  ('date[]', '{2027-01-02}', '{01/02/2027}', '22023'), ('visit', '(2027-01-02 11:00Z,1)', '(2027-01-02 11:00,1)', '22023'),
  ('visit', '(2027-01-02 11:00Z,1)', '(2027-01-02 12:00+01, 1)', '1');

SELECT is(in_each_session(format(call, topk, given)), expected, format('%s: %s as %s', split_part(call, '%', 1), given, type))
FROM texts, result_of(format('SELECT topk_agg(%L::%s)', held, type)) topk,
     unnest(ARRAY['topk_count(%L, %L)', 'topk_size(topk_add(%L, %L))', '1 - topk_size(topk_forget(%L, %L))']) call;

SELECT is(in_each_session(format('count(*) FROM topk_list(topk_add(topk_empty(1), %L), 1, NULL::%s) l WHERE l = ROW(%L::%2$s, 1::bigint, 1::bigint, true)',
                                 given, type, held)),
          expected, format('a list of %s as %s', given, type))
FROM texts WHERE type <> 'visit';

SELECT is(in_each_session(format($$topk_count(topk_agg(timestamptz '2027-01-02 00:00Z'), %s '2027-01-02')$$, type)), '22023',
          type || ' needs a zone to become a timestamptz')
FROM unnest('{date,timestamp}'::text[]) type;
SELECT refuses($$topk_keys(words('pg_class'), 1, NULL::regclass)$$, '22023 .*depends on the session HINT');
SELECT refuses($$topk_keys(words('(2027-01-02,1)'), 1, NULL::visit)$$, '22023 .*depends on the session HINT');

\ir end.psql
