#!/usr/bin/env bash
# The page scan and the exact top n beside other transactions, and cancelled queries.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

new_server main 'max_prepared_transactions = 2' 'max_parallel_workers_per_gather = 0' 'autovacuum = off'
sql -c "CREATE TABLE hits AS SELECT i AS id, 'url ' || 5000 / i AS url FROM generate_series(1, 5000) i" -c 'VACUUM (FREEZE, ANALYZE) hits'

build='SELECT topk_total(s), md5(s::bytea) FROM (SELECT topk_agg(url, 0.1) FROM hits) t (s)'
check 'a new session plans the page scan, with no preloading' 1 "$(sql -c "EXPLAIN $build" | grep -c TopkPageScan)"
check 'unless it is turned off beforehand' 0 "$(sql -c 'SET topk.enable_page_scan = off' -c "EXPLAIN $build" | grep -c TopkPageScan)"

before=$(sql -c "$build")
sql -c BEGIN -c 'DELETE FROM hits WHERE id < 100' -c "INSERT INTO hits VALUES (0, 'new')" -c "PREPARE TRANSACTION 'open'"
check 'uncommitted changes are not seen' "$before" "$(sql -c "$build")"
sql -c "ROLLBACK PREPARED 'open'"

for level in 'REPEATABLE READ' SERIALIZABLE; do
  before=$(sql -c 'SET topk.enable_page_scan = off' -c "$build")
  check "$level keeps its snapshot" "$before $before" "$(sqlstate -c "BEGIN ISOLATION LEVEL $level" -c "$build" \
    -c "\\! psql -Xq -c \"UPDATE hits SET url = url || '.' WHERE id % 7 = 0\" -c 'DELETE FROM hits WHERE id = (SELECT max(id) FROM hits)' -c 'VACUUM hits'" \
    -c "$build")"
done

# Each transaction reads the table and then adds to it, so they cannot both commit.
read_and_write='INSERT INTO hits SELECT 0, topk_total(topk_agg(url)) FROM hits'
sql -c 'BEGIN ISOLATION LEVEL SERIALIZABLE' -c "$read_and_write" -c "PREPARE TRANSACTION 'first'"
check 'the scan takes predicate locks' 40001 "$(sqlstate -c 'BEGIN ISOLATION LEVEL SERIALIZABLE' -c "$read_and_write" -c COMMIT)"
sql -c "COMMIT PREPARED 'first'"

# The sequence shows how far the scan got.
sql -c 'CREATE SEQUENCE reached' -c 'CREATE TABLE big AS SELECT i, md5(i::text) AS url FROM generate_series(1, 300000) i'
check 'a cancel stops the scan' '57014 1000 alive' "$(sqlstate -c "SELECT topk_agg(url) FROM big
  WHERE CASE nextval('reached') WHEN 1000 THEN pg_cancel_backend(pg_backend_pid()) ELSE true END" \
  -c 'SELECT last_value FROM reached' -c "SELECT 'alive'")"
check 'and a spilling GROUP BY, whose file goes too' '57014 0' "$(sqlstate -c "SET work_mem = '256kB'" -c 'SET enable_sort = off' \
  -c 'SELECT topk_agg(url) FROM big WHERE CASE i WHEN 250000 THEN pg_cancel_backend(pg_backend_pid()) ELSE true END GROUP BY i % 20' \
  -c 'SELECT count(*) FROM pg_ls_tmpdir()')"

# The writers move whole groups from key to key, so two passes under different snapshots would disagree.
sql -f "$repo/test/tap/random.psql" -c "INSERT INTO shape VALUES ('key', 'integer', '#', 0)" -c "CREATE TABLE t AS
  SELECT i % 3 AS part, nullif(i % 11, 1) AS weight, now() AS at, floor(5000 ^ random())::int AS key FROM generate_series(1, 20000) i"
echo 'UPDATE t SET key = key # 64 WHERE key % 64 = (SELECT floor(20 ^ random())) AND key < 128' >"$scratch/writer"
pgbench -n -T 600 -f "$scratch/writer" &>/dev/null &
writer=$!
check 'the exact top n is right beside a writer' '0|t|t' "$(sql -f "$repo/test/tap/random_top_n.psql" \
  -c 'CREATE TABLE began AS SELECT setseed(0.5)::text, max(xmin::text::bigint) AS last_write FROM t' \
  -c "CREATE TABLE faults AS SELECT top_n_fault(a_top_n('{key}')) AS fault FROM generate_series(1, 60)" \
  -c "SELECT count(fault), (SELECT count(*) > 5 FROM outcomes WHERE outcome = 'held 2'),
             (SELECT max(xmin::text::bigint) > (SELECT last_write + 5 FROM began) FROM t) FROM faults")"
kill "$writer"

check 'with no leak reported' 0 "$(grep -c WARNING "$scratch/main/log")"
finish
