#!/usr/bin/env bash
# Logical replication that has to find rows by their sketches, and a physical standby.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

new_server main 'wal_level = logical'
new_server replica
load_samples -h "$scratch/main"
sql -c 'ALTER TABLE samples REPLICA IDENTITY FULL' -c 'CREATE PUBLICATION sketches FOR TABLE samples'
replica=(-h "$scratch/replica")
sql "${replica[@]}" -c 'SET client_min_messages = warning' -c 'CREATE TABLE samples (name text, s topk)' \
  -c "CREATE SUBSCRIPTION sketches CONNECTION 'host=$PGHOST user=postgres' PUBLICATION sketches"

caught_up() { [[ $(fingerprint "${replica[@]}") == "$(fingerprint)" ]]; }
check_replica() {
  eventually caught_up || true
  check "$1" "$(fingerprint)" "$(fingerprint "${replica[@]}")"
}

check_replica 'the first copy'
for binary in false true; do
  sql "${replica[@]}" -c "ALTER SUBSCRIPTION sketches SET (binary = $binary)"
  sql -c 'UPDATE samples SET s = s || s' -c "UPDATE samples SET name = name || '.'" \
    -c "INSERT INTO samples SELECT name || '$binary', topk_forget(s, convert_to('clé 1/1', 'UTF8')) FROM samples" \
    -c "DELETE FROM samples WHERE name LIKE '%$binary' AND topk_size(s) > 100"
  check_replica "updates, inserts and deletes, with binary = $binary"
done

private_directory standby
as_server_user "$TOPK_BIN/pg_basebackup" -D "$scratch/standby/data" --write-recovery-conf --checkpoint=fast --no-sync
start_server standby -o "-c unix_socket_directories=$scratch/standby"
replica=(-h "$scratch/standby")
sql -c 'UPDATE samples SET s = s || s'
check_replica 'a standby reads packed values'
finish
