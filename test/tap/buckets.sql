-- The ranges that the page scan remembers, against the functions themselves.
\ir begin.psql
\ir oracle.psql

-- A key for each row makes any wrong bucket show.
CREATE TABLE times (id serial, at timestamptz, local timestamp);
CREATE FUNCTION wrong_buckets(buckets text[]) RETURNS text
RETURN (SELECT string_agg(fault(format('SELECT (%1$s)::text, topk_agg(id %% 2), sum(hashint4(id)) FROM times GROUP BY %1$s', bucket)), E'\n')
        FROM unnest(buckets) bucket);

INSERT INTO times (at, local)
SELECT at, at AT TIME ZONE 'UTC' FROM (
  SELECT start + i * interval '1 min' + j * interval '1 us'
  FROM unnest('{1999-12-31 22:00, 1969-12-31 22:00, 2027-03-27 23:30, 2027-10-30 23:30, 0044-03-15 BC, 9999-12-31 22:00}'::timestamptz[]) start,
       generate_series(0, 240, 10) i, generate_series(-1, 1) j
  UNION ALL SELECT timestamptz '2027-01-01' + random() * interval '900 days' FROM generate_series(1, 2000)
  UNION ALL SELECT unnest('{infinity, -infinity, NULL}'::timestamptz[])) t (at);

SET timezone = 'Europe/Berlin';
SELECT is(wrong_buckets(ARRAY[format(bucket, 'at'), format(bucket, 'local'), format(bucket, $$(at AT TIME ZONE 'Asia/Kathmandu')$$)]), NULL, bucket)
FROM (SELECT format($$date_trunc('%s', %%s)$$, unnest('{second,minute,HOURS,day,week,month,year,century}'::text[]))
      UNION ALL SELECT format($$extract(%s FROM %%s)$$, unnest('{second,minute,hour,dow,doy,week,epoch,julian}'::text[]))
      UNION ALL SELECT format($$to_char(%%s, '%s')$$, unnest('{YYYY-MM-DD HH24,mi,SSSS,US,FF6,J TZ OF,""}'::text[]))
      UNION ALL SELECT unnest(ARRAY[
        '%s::date', $$date_bin('25 min', %s, '2027-05-05 01:02:03')$$, $$date_bin('3 days 1 us', %s, '1970-01-01')$$,
        $$date_bin('1 hour', %s, NULL)$$, $$date_trunc((SELECT 'day'), %s)$$, $$date_part('hour', %s) < 9$$,
        'floor(extract(epoch FROM %s) / 3600)', $$floor(date_part('epoch', %s) / 600)$$, 'floor(extract(epoch FROM %s) / 1000.5)',
        'ceil(extract(epoch FROM %s) / 3600)', $$date_trunc('day', %s + interval '90 min')$$])) t (bucket);

SELECT is(wrong_buckets(ARRAY[format($$date_trunc('day', at, %L)$$, zone), format('(at AT TIME ZONE %L)::date', zone)]), NULL, 'in ' || zone)
FROM unnest('{UTC,CET,ist,MSK,America/St_Johns,<+0130>-01:30,"A0B,J86/23,J87/1"}'::text[]) zone;

SET plan_cache_mode = force_generic_plan;
PREPARE by_day AS SELECT topk_agg(id) FROM times WHERE at < '2030-01-01' GROUP BY at::date;
CREATE TABLE in_berlin AS EXECUTE by_day;
SET timezone = 'Asia/Kathmandu';
CREATE TABLE in_kathmandu AS EXECUTE by_day;
SELECT is(answer_of('TABLE in_kathmandu'), ordinary($$SELECT topk_agg(id) FROM times WHERE at < '2030-01-01' GROUP BY at::date$$),
          'a plan reads the zone when it runs');

-- A zone's changes of offset are found by halving each week that has one.
CREATE FUNCTION change_after(week timestamptz) RETURNS timestamptz LANGUAGE plpgsql AS $$
DECLARE
  at timestamptz := week;
BEGIN
  FOR power IN REVERSE 19..0 LOOP
    IF date_part('timezone', at + make_interval(secs => 2 ^ power)) = date_part('timezone', week) THEN
      at := at + make_interval(secs => 2 ^ power);
    END IF;
  END LOOP;
  RETURN at + interval '1 s';
END $$;

CREATE TABLE weeks AS
SELECT week, week + interval '168 h' AS next
FROM (VALUES (1840, 2040), (2400, 2401)) years (first, last),
     generate_series(make_timestamptz(first, 1, 1, 0, 0, 0, 'UTC'), make_timestamptz(last, 1, 1, 0, 0, 0, 'UTC'), '168 h') week;
CREATE TABLE histories (changes text PRIMARY KEY);

-- Each row holds what the functions gave for it. The times come in both orders. Zones that are alike are tried once.
CREATE TABLE expected (at timestamptz, minute timestamptz, hour timestamptz, day timestamptz, date date);
CREATE FUNCTION wrong_in_zone(zone text) RETURNS bigint SET timezone = 'UTC' LANGUAGE plpgsql AS $$
DECLARE
  changes timestamptz[];
BEGIN
  PERFORM set_config('timezone', zone, true);
  changes := ARRAY(SELECT change_after(week) FROM weeks WHERE date_part('timezone', week) <> date_part('timezone', next));
  INSERT INTO histories VALUES (md5(changes::text)) ON CONFLICT DO NOTHING;
  IF NOT FOUND THEN
    RETURN 0;
  END IF;
  TRUNCATE expected;
  INSERT INTO expected
  SELECT at, date_trunc('minute', at), date_trunc('hour', at), date_trunc('day', at), at::date
  FROM unnest(changes) WITH ORDINALITY c (change, turn),
       unnest('{-3 h, -59 min, -1 s, -1 us, 0, 1 us, 1 s, 29 min, 31 min, 61 min, 3 h}'::interval[]) step,
       LATERAL (SELECT change + step * CASE WHEN turn % 4 < 2 THEN 1 ELSE -1 END) t (at);
  RETURN (SELECT topk_total(topk_agg(1)) FROM expected
          WHERE date_trunc('minute', at) <> minute OR date_trunc('hour', at) <> hour OR date_trunc('day', at) <> day OR at::date <> date);
END $$;

SELECT is(string_agg(name, ' ') FILTER (WHERE wrong_in_zone(name) > 0), NULL, 'around every transition of every zone')
FROM pg_timezone_names WHERE name !~ '^(posix|right)/';
SELECT cmp_ok(count(*), '>', 300::bigint, 'of which many differ') FROM histories;

\ir end.psql
