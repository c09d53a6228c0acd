#!/usr/bin/env bash
# Hostile sizes, on servers whose address space is capped.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

# capped_server NAME MEGABYTES
capped_server() {
  (ulimit -v $(($2 * 1024)) && new_server "$1" 'shared_buffers = 16MB' 'jit = off' 'autovacuum = off')
  export PGHOST=$scratch/$1
}

capped_server small 250
check 'the cap is in force' 53200 "$(sqlstate -c "SELECT length(repeat('x', 300000000))")"
check 'a frame that names the largest capacity costs next to nothing' '52|1000 52|1000' "$(sqlstate -c "
  SELECT length(unused::bytea), topk_total(topk_union_agg(s))
  FROM unnest(ARRAY[topk_with_capacity(16777216), topk_space_saving_empty(16777216)]) unused,
    LATERAL (SELECT topk_union_agg(topk_add(unused::text::topk || unused, i)) AS s
             FROM generate_series(1, 1000) i GROUP BY i) t
  GROUP BY unused")"

capped_server large 1500
for build in 'topk_agg(%s, 0.000001)' 'topk_space_saving_agg(%s, 1000000, 5000000000)'; do
  check "$build is stopped at 500 MB, and the connection lives" '54000 alive' "$(sqlstate \
    -c "SELECT ${build/\%s/repeat(i::text, 1000)} FROM (SELECT generate_series(1, 1e12::bigint) i) endless" \
    -c "SELECT 'alive'")"
done

# The sequence advances unless the cancellation comes from inside the call. The
# input is a constant in a cursor's plan, so that no TOAST read can take it first.
sql -c 'CREATE SEQUENCE finished' \
  -c 'CREATE TABLE big AS SELECT topk_agg(md5(i::text), 0.000001) AS s FROM generate_series(1, 1000000) i' \
  -c 'CREATE FUNCTION sketch() RETURNS topk IMMUTABLE RETURN (SELECT s::bytea::topk FROM big)' \
  -c 'CREATE FUNCTION image() RETURNS bytea IMMUTABLE RETURN topk_to_datasketches(sketch())'
s='CASE WHEN random() < 2 THEN sketch() END'
for call in "topk_add($s, 1)" "topk_union($s, sketch())" "topk_resize($s, 0.000001)" "topk_forget($s, 1)" \
  "topk_keys($s, 1000000)" "topk_list($s)" "topk_changes($s, sketch(), 1)" "topk_to_datasketches($s)" \
  "topk_scale($s, 2)" "topk_summary($s, 1000000)" "topk_out($s)" "topk_from_bytea($s::bytea)" "topk_from_datasketches(${s/sketch/image})"; do
  outcome=$(sqlstate -c BEGIN -c "DECLARE slow CURSOR FOR SELECT $call IS NULL, nextval('finished')" \
    -c 'SET statement_timeout = 2' -c 'FETCH slow')
  check "statement_timeout stops ${call%%(*}" '57014 f' "$outcome $(sql -c 'SELECT is_called FROM finished')"
done
sql -c "CREATE TABLE slow AS SELECT i, repeat('x', 1000000) AS body FROM generate_series(1, 2000) i"
for query in 'topk_agg(md5(body)) FROM slow' 'topk_agg(i) FROM slow GROUP BY body' "topk_agg(i) FROM slow WHERE body LIKE '%y'"; do
  check "statement_timeout stops $query" 57014 "$(sqlstate -c 'SET statement_timeout = 50' -c "SELECT $query")"
done
finish
