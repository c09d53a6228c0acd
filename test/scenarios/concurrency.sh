#!/usr/bin/env bash
# The page scan beside other transactions, and cancelled queries.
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
check 'with no leak reported' 0 "$(grep -c WARNING "$scratch/main/log")"
finish
