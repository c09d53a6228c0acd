#!/usr/bin/env bash
# Every SQL example in the manual. Each page starts from the README's table.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

create_server main
start_server main
createdb readme
check_examples "$repo/README.md" "$(examples "$repo/README.md")" -d readme

for page in "$repo"/docs/*.md; do
  # That one needs the servers of its own scenario.
  [[ $page != */shards.md ]] || continue
  script=$(examples "$page")
  [[ -n $script ]] || continue
  createdb -T readme page
  check_examples "$page" "$script" -d page
  dropdb page
done
finish
