#!/usr/bin/env bash
# Installation by an owner who is no superuser, into a booby-trapped schema off the search path.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

new_server main
sql -c 'CREATE ROLE owner LOGIN' -c 'CREATE DATABASE shop OWNER owner' -c 'CREATE DATABASE restored OWNER owner' \
  -c 'CREATE DATABASE clash OWNER owner'
export PGUSER=owner PGDATABASE=shop

sql -f "$repo/test/scenarios/traps.sql" -c 'CREATE EXTENSION topk SCHEMA tools'
check 'nothing in the extension refers to a planted object' 0 "$(sql -c "
  WITH planted AS (SELECT classid, objid FROM pg_shdepend WHERE refobjid = 'owner'::regrole AND deptype = 'o'
                   AND classid IN ('pg_proc'::regclass, 'pg_type'::regclass, 'pg_operator'::regclass))
  SELECT CASE WHEN (SELECT count(*) FROM planted) > 50 THEN count(*) END
  FROM pg_depend member JOIN pg_depend uses USING (classid, objid)
  WHERE member.deptype = 'e' AND (uses.refclassid, uses.refobjid) IN (TABLE planted)")"
check 'a planted function of the same signature stops the installation' 42723 "$(sqlstate -d clash \
  -c 'CREATE FUNCTION topk_sizing(float8) RETURNS int RETURN 1' -c 'CREATE EXTENSION topk')"

sql <<'SQL'
CREATE TABLE hits AS SELECT i % 4 AS hour, 'url ' || 1000 / i AS url FROM generate_series(1, 1000) i;
CREATE MATERIALIZED VIEW hourly AS
SELECT hour, tools.topk_agg(url, 0.01) AS portable, tools.topk_agg(url, 0.01, 5000000000) AS wide,
       tools.topk_space_saving_agg(url, 100) AS saving FROM hits GROUP BY 1;
CREATE UNIQUE INDEX ON hourly (hour);
CREATE MATERIALIZED VIEW top AS
SELECT key, count FROM (SELECT tools.topk_union_agg(portable), tools.topk_union_agg(wide),
                               tools.topk_union_agg(saving) FROM hourly) u (a, b, c),
  unnest(ARRAY[a, b, c]) s, tools.topk_list(s OPERATOR(tools.||) s, 1);
INSERT INTO hits VALUES (0, 'url 1');
REFRESH MATERIALIZED VIEW CONCURRENTLY hourly;
REFRESH MATERIALIZED VIEW top;
SQL
expected='url 1|1002 url 1|5010000000000 url 1|1002'
check 'materialized views refresh' "$expected" "$(sqlstate -c 'TABLE top')"

pg_dump -Fc | pg_restore --exit-on-error -d restored
check 'and restore' "$expected" "$(sqlstate -d restored -c 'TABLE top')"
check 'and survive a move to another schema' "$expected" "$(sqlstate -U postgres -c 'CREATE SCHEMA other AUTHORIZATION owner' \
  -c 'ALTER EXTENSION topk SET SCHEMA other' -c 'REFRESH MATERIALIZED VIEW top' -c 'TABLE top')"
finish
