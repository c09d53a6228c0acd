#!/usr/bin/env bash
# Concurrent upserts, cut off by an immediate shutdown.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

new_server main
sql -f "$repo/test/promises.sql" -c 'CREATE TABLE events (kind int, key text, weight bigint)' \
  -c 'CREATE TABLE rollup (kind int PRIMARY KEY, s topk)'

under_way() { (($(sql -c 'SELECT count(*) FROM events') >= 3000)); }

pgbench -n -c 4 -T 100 -f "$repo/test/scenarios/upsert.pgbench" &>"$scratch/output" &
eventually under_way
stop_server main immediate
wait $! && status=finished || status=interrupted
check 'pgbench was at work' interrupted "$status"

start_server main
check 'the committed rows are there' yes "$(under_way && echo yes)"
check 'and each sketch is of just those' 'DSTL kept,TOPK kept,TOPK kept,TOPK kept' "$(sql -c "
  SELECT string_agg(encode(substr(s::bytea, 1, 4), 'escape') || ' ' || coalesce(broken_promise(s,
    format('SELECT key, sum(weight) FROM events WHERE kind = %s GROUP BY 1', kind)), 'kept'), ',' ORDER BY kind)
  FROM rollup")"
finish
