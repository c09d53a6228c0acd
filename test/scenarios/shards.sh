#!/usr/bin/env bash
# The manual's postgres_fdw recipe, on a coordinator and two shard servers.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

page=$repo/docs/shards.md
script=$(examples "$page" | sed -E "s|(shard[12])\.example\.com|$scratch/\1|")
on_shards=$(sed -n '/^-- On each shard/,/^$/p' <<<"$script")

for server in main shard1 shard2; do
  create_server "$server"
  start_server "$server"
done
for shard in shard1 shard2; do
  sql -h "$scratch/$shard" <<<"$on_shards"
done
check_examples "$page" "${script/"$on_shards"/}"
sql -f "$repo/test/promises.sql"
export PGOPTIONS='-c enable_partitionwise_aggregate=on'

for variant in 'topk_agg 5 1' 'topk_agg 0.02 1' 'topk_agg 0.02 5000000000' 'topk_space_saving_agg 50 1'; do
  read -r aggregate sizing weight <<<"$variant"
  build="$aggregate(url, $sizing, $weight)"
  query="SELECT topk_union_agg(s) FROM (SELECT $build AS s FROM hits GROUP BY shard) per_shard"
  plan=$(sql -c "EXPLAIN (ANALYZE, VERBOSE, TIMING OFF) $query")
  check "each shard runs $build" 2 "$(grep -c "Remote SQL: SELECT .*$aggregate(url" <<<"$plan")"
  check 'and sends one row' 2 "$(grep -cE 'Foreign Scan.*actual rows=1(\.00)? ' <<<"$plan")"
  check 'the promises hold on their union' kept "$(sql -c "SELECT coalesce(broken_promise(($query),
    'SELECT url, sum($weight) FROM hits GROUP BY 1'), 'kept')" 2>&1)"
done
finish
