#!/usr/bin/env bash
# pg_upgrade, from the server that OLD_PG_CONFIG names, or else within one version.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

new_bin=$TOPK_BIN
[[ -z ${OLD_PG_CONFIG:-} ]] || stage "$OLD_PG_CONFIG"
old_bin=$TOPK_BIN
new_server main
load_samples -d postgres
expected=$(fingerprint -d postgres)
old_version=$(sql -c 'SHOW server_version')
stop_server main

TOPK_BIN=$new_bin
create_server new
unset PGHOST
as_server_user env -C "$scratch/new" "$new_bin/pg_upgrade" -b "$old_bin" -B "$new_bin" \
  -d "$scratch/main/data" -D "$scratch/new/data" >"$scratch/output" || { cat "$scratch/output" >&2 && exit 1; }
start_server new
export PGHOST=$scratch/new

check "from $old_version to $(sql -c 'SHOW server_version')" "$expected" "$(fingerprint -d postgres)"
check 'its hash index finds a sketch built anew' 1 "$(sql -c 'SET enable_seqscan = off' -c '
  SELECT count(*) FROM heaviest WHERE s = (SELECT topk_agg(key, 0.01) FROM events)')"
finish
