#!/usr/bin/env bash
# Builds of the last commit, from its archive and from a clone, outside the checkout.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

if [[ ! -e $repo/.git ]]; then
  echo '1..0 # SKIP not a git checkout'
  exit
fi

git clone -q "file://$repo" "$scratch/checkout"
MAKEFLAGS='' make -s -C "$scratch/checkout" dist
unzip -q "$scratch"/checkout/topk-*.zip -d "$scratch/archive"

for repo in "$scratch"/archive/topk-* "$scratch/checkout"; do
  stage "${PG_CONFIG:-pg_config}"
  server=from-${repo##*/}
  new_server "$server"
  version=$(perl -MJSON::PP -0777 -ne 'print decode_json($_)->{version}' "$repo/META.json")
  check "${repo##*/} works, at the version in META.json" "$version|{a}" "$(sql -h "$scratch/$server" -c "
    SELECT extversion, topk_keys(topk_add(topk_empty(0.5), 'a'), 1) FROM pg_extension WHERE extname = 'topk'")"
done
finish
