#!/usr/bin/env bash
# The manual's recipes, as printed, against exact answers and under load.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

create_server main 'deadlock_timeout = 50ms' 'autovacuum = off' 'full_page_writes = off'
start_server main
createdb readme
examples "$repo/README.md" | sql -d readme >/dev/null
sql -d readme -f "$repo/test/promises.sql"
sql -d readme <<'SQL'
GRANT CREATE ON SCHEMA public TO PUBLIC;
CREATE FUNCTION same(shown text, exact text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  differs boolean;
BEGIN
  EXECUTE format('SELECT EXISTS ((%1$s) EXCEPT ALL (%2$s)) OR EXISTS ((%2$s) EXCEPT ALL (%1$s)) OR NOT EXISTS (%2$s)', shown, exact)
  INTO differs;
  RETURN CASE WHEN differs THEN shown ELSE 'same' END;
END $$;
SQL

# as_tables PAGE: its SQL blocks. Where the page shows a result, the last paragraph of
# the block is saved in a table that is named for the heading.
as_tables() {
  awk '
    function flush(shown) {
      if (shown) printf "%sCREATE TABLE \"%s%s\" AS ", before, heading, seen[heading]++ ? " " seen[heading] : ""
      else printf "%s", before
      printf "%s", last; before = last = ""
    }
    /^#+ / && !inside { flush(0); heading = $0; sub(/^#+ /, "", heading) }
    /^```sql$/ { flush(0); inside = 1; next }
    /^```text$/ { flush(1) }
    /^```/ { inside = 0 }
    inside && /^$/ { before = before last; last = ""; next }
    inside { last = last $0 "\n" }
    END { flush(0) }' "$1"
}

# recipe PAGE HEADING [NUMBER]: the first SQL block under a heading, or a later one.
recipe() {
  sed -n "/^#* $2\$/,\$p" "$repo/docs/$1.md" | awk -v wanted="${3:-1}" '/^```$/ && seen == wanted { exit } seen == wanted; /^```sql$/ { seen++ }'
}

for twin in "$repo"/test/scenarios/exact/*.sql; do
  page=$(basename "$twin" .sql)
  createdb -T readme "$page"
  as_tables "$repo/docs/$page.md" | sql -d "$page" >/dev/null
  check "the recipes of docs/$page.md give the exact answers" same "$(sql -d "$page" -f "$twin" | sort -u)"
done

# changed PAGE CHANGE HEADING [NUMBER]: what a recipe gives after a change to its tables.
changed() {
  sqlstate -d "$1" -c BEGIN -c "$2" -c "$(recipe "$1" "${@:3}")" -c ROLLBACK
}

second_pass='Exact counts in a second pass'
check 'the second pass counts NULL' '|9000|t /page/1|7525|t /page/2|4403|t' \
  "$(changed recipes 'INSERT INTO hits (url) SELECT NULL FROM generate_series(1, 9000)' "$second_pass")"
check 'also on its own' '|100000|t' "$(changed recipes 'UPDATE hits SET url = NULL; REFRESH MATERIALIZED VIEW daily' "$second_pass")"
check 'and takes keys of another type' '1|7525|t 2|4403|t 3|3123|t' "$(changed recipes \
  'DROP MATERIALIZED VIEW daily; ALTER TABLE hits ALTER url TYPE bigint USING substr(url, 7)::bigint;
   CREATE TABLE daily AS SELECT topk_agg(url) AS urls FROM hits' "$second_pass")"
check 'net sales with no sales' 'lamp|-89.99|-89.99' "$(changed recipes 'DELETE FROM payments WHERE amount > 0' Money 2)"
check 'and with no refunds' 'lamp|179.98|179.98 desk|149.50|149.50' "$(changed recipes 'DELETE FROM payments WHERE amount < 0' Money 2)"
only_the_last_day="DELETE FROM hits WHERE at < '2027-01-14'; REFRESH MATERIALIZED VIEW daily"
check 'risers after an empty week' '/launch|900' "$(changed trends "$only_the_last_day" 'Risers, between periods of different length')"
check 'and changes' '/launch|900|900' "$(changed trends "$only_the_last_day" 'What changed')"

check 'decay over a month, with hours missing' '/old|1|t' "$(changed trends "DROP TABLE hourly; TRUNCATE hits;
  INSERT INTO hits (at, url) SELECT '2027-01-04 22:30', '/old' FROM generate_series(1, 1024);
  INSERT INTO hits (at, url) VALUES ('2026-12-16', '/gone'), ('2027-02-01', '/future')" 'Trending now')"

nothing='SET client_min_messages = warning;
  TRUNCATE hits; REFRESH MATERIALIZED VIEW daily; DROP TABLE IF EXISTS hourly, sections, networks, daily_visitors, traffic'
check 'lines over an empty range' '2027-01-14||0 2027-01-15||0' "$(changed dashboards "$nothing" 'The top 5 over time')"
for heading in 'Drilling down' 'Top pages by visitors' 'A second measure'; do
  check "$heading, with no rows" '[]' "[$(changed dashboards "$nothing" "$heading")]"
done
check 'decay, with no rows' '[]' "[$(changed trends "$nothing" 'Trending now')]"
check 'a second measure that has no weight' '/page/1|7525|0|0 /page/2|4403|0|0' \
  "$(changed dashboards 'DROP TABLE traffic; UPDATE hits SET bytes = 0' 'A second measure')"
check 'a section of small pages is counted whole' '|/page|100000 |/blog|60000' "$(changed dashboards "DROP TABLE sections;
  INSERT INTO hits (at, url) SELECT '2027-01-03', '/blog/' || i FROM generate_series(1, 60000) i" 'Drilling down' | cut -d ' ' -f 1,2)"
check 'a tenant with no rows sees none' 0 "$(sql -d dashboards -c "DELETE FROM tenant_daily WHERE tenant = 'acme'" -c 'SET ROLE acme' \
  -c 'SELECT count(*) FROM topk_list((SELECT topk_union_agg(urls) FROM tenant_daily))')"

# Three keys are spread thinly through 300,000 others, so the sketch cannot tell that they are the heaviest.
sql -d recipes -c 'TRUNCATE hits' \
  -c "INSERT INTO hits (url) SELECT CASE WHEN i % 50000 < 3 THEN 'top ' || i % 50000 ELSE (i / 4)::text END
      FROM generate_series(1, 1200000) i WHERE i % 50000 >= 3 OR i < 250000" -c 'REFRESH MATERIALIZED VIEW daily'
check 'the second pass says when it proves nothing' f \
  "$(recipe recipes "$second_pass" | sql -d recipes | cut -d '|' -f 3 | sort -u)"

# bench SCRIPT...: prints how many transactions were done, or the errors.
bench() {
  pgbench -n -c 4 -t 100 --random-seed 1 "${@/#/--file=}" 2>&1 | grep -iE 'error|deadlock|^number of transactions actually processed' | sed 's/.*processed: //'
}

# Each batch has its own random days, so that writers meet them in different orders.
export PGDATABASE=rollups
sql -c 'DROP TABLE batch' -c 'TRUNCATE rollup' -c "CREATE VIEW batch AS
  SELECT timestamp '2027-01-01' + floor(random() * 40) * interval '1 day' AS at, '/page/' || i % 3 AS url FROM generate_series(1, 30) i"
recipe rollups 'The upsert' >"$scratch/upsert"
check 'concurrent upserts do not deadlock' 400/400 "$(bench "$scratch/upsert")"
check 'and lose nothing' '12000|4000' "$(sql -c "SELECT topk_total(s), topk_count(s, '/page/1') FROM (SELECT topk_union_agg(urls) FROM rollup) t (s)")"

echo "INSERT INTO hits (at, url) VALUES (timestamp '2027-01-13' + random() * interval '2 days', '/page/' || floor(99 ^ random()))" >"$scratch/event"
echo 'CALL compact_live()' >"$scratch/compact"
wal_before=$(sql -c 'SELECT pg_current_wal_insert_lsn()')
check 'a live rollup takes events' 400/400 "$(bench "$scratch/event")"
check 'at under 500 bytes of WAL each' t "$(sql -c "SELECT pg_current_wal_insert_lsn() - '$wal_before' < 400 * 500")"
check 'also while it is being compacted' 400/400 "$(bench "$scratch/event@5" "$scratch/compact@1")"
check 'and keeps the promises' kept "$(sql -c "
  SELECT coalesce(broken_promise((SELECT topk_union_agg(urls) FROM live), 'SELECT url, count(*) FROM hits GROUP BY 1'), 'kept')")"
finish
