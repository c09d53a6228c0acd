#!/usr/bin/env bash
# ALTER EXTENSION UPDATE from each release, by a superuser and by an owner who is none.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

new_server main
sql -c 'CREATE ROLE owner LOGIN'
catalog() { sql "$@" -f "$repo/test/scenarios/catalog.sql"; }
fresh=$(catalog)
check 'the description of the catalog finds the extension' yes "$(grep -q 'topk_union_agg' <<<"$fresh" && echo yes)"

# Every view and table of the old database, as its user reads them.
contents() {
  sql "$@" -c 'REFRESH MATERIALIZED VIEW refreshed' -c "
    SELECT count(*), count(DISTINCT answer), min(answer) FROM (
      SELECT concat_ws(' ', topk_total(s), (SELECT count FROM topk_list_bytes(s, 1))) AS answer
      FROM (TABLE kept UNION ALL TABLE refreshed UNION ALL TABLE live) t) t" -c 'TABLE lookups'
}
expected=$'75|1|300 100\n25|25|25|25'

for start in {postgres,owner}_{1.0.0,1.1.0}; do
  user=${start%_*} version=${start#*_}
  createdb -O "$user" "$start"
  as_user=(-U "$user" -d "$start")
  sql "${as_user[@]}" -c "CREATE EXTENSION topk VERSION '$version'" -f "$repo/test/scenarios/version-1.0.0.sql"
  check "$start: the old objects work under this library" "$expected" "$(contents "${as_user[@]}")"
  check "$start: which packs nothing yet" 1 "$(sql "${as_user[@]}" -f "$repo/test/scenarios/casts.sql" -c 'SELECT right_frames()')"

  check "$start: stored casts and indexes take packed values, even in a session that has planned them" '2 3' \
    "$(sqlstate "${as_user[@]}" -c 'SELECT right_frames()' -c 'ALTER EXTENSION topk UPDATE' -c 'SELECT right_frames()')"
  check "$start: and old and new values stand side by side" '2|1' \
    "$(sql "${as_user[@]}" -c 'SELECT count(DISTINCT pg_column_size(s)), count(DISTINCT s) FROM framed')"
  check "$start: and after the update" "$expected" "$(contents "${as_user[@]}")"
  check "$start: whose catalog equals a fresh one" "$fresh" "$(catalog "${as_user[@]}")"

  check "$start: what is new works on what was stored" '1|300|{0}|900' "$(sql "${as_user[@]}" -c "
    SELECT count(DISTINCT topk_summary(s) -> 'total'), topk_total(topk_agg((type, 1), 1, 60)),
           topk_keys(topk_union_agg(topk_resize(s, 1)), 1, NULL::int), max(topk_total(topk_scale(s, 3)))
    FROM kept WHERE type = 'bigint'")"

  createdb -O "$user" "restored_$start"
  sql "${as_user[@]}" -c 'ALTER TABLE framed NO FORCE ROW LEVEL SECURITY'
  pg_dump "${as_user[@]}" | sql -U "$user" -d "restored_$start" >/dev/null
  check "$start: and after a dump and a restore" "$expected" "$(contents -U "$user" -d "restored_$start")"
  check "$start: with its casts" 4 "$(sql -U "$user" -d "restored_$start" -c 'SELECT right_frames()')"
done

digest() { md5sum <"$repo/sql/topk--$1.sql" | cut -d ' ' -f 1; }
check 'the script of 1.0.0 is the released one' 126b5508041d816d6148353aad138792 "$(digest 1.0.0)"
check 'and so is that of 1.1.0' 2c67167aa6f169e6abb5aa57c103e044 "$(digest 1.0.0--1.1.0)"
finish
