# shellcheck shell=bash
# Opens a scenario, which prints TAP. It runs under test/with-server, for TOPK_BIN.
set -euo pipefail
# shellcheck source=test/servers.sh
. "$(dirname "${BASH_SOURCE[0]}")/../servers.sh"
export PGCLIENTENCODING=UTF8

checks=0

# check DESCRIPTION EXPECTED ACTUAL
check() {
  checks=$((checks + 1))
  if [[ -n $2 && $3 == "$2" ]]; then
    echo "ok $checks - $1"
  else
    echo "not ok $checks - $1"
    printf 'expected: %s\nactual: %s\n' "$2" "$3" >&2
  fi
}

finish() {
  echo "1..$checks"
}

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
  for _ in {1..600}; do
    "$@" && return
    sleep 0.1
  done
  return 1
}

# sqlstate PSQL_OPTION...: prints the errors' codes among the results, and goes on.
sqlstate() {
  psql -XqAt -v VERBOSITY=sqlstate "$@" 2>&1 | sed 's/^ERROR: *//' | paste -sd ' ' - || true
}

# load_samples [PSQL_OPTION...]: both frames and both algorithms, inline and toasted.
load_samples() {
  sql "$@" -f "$repo/test/scenarios/samples.sql"
}

# fingerprint [PSQL_OPTION...]: the bytes and the lists of the samples.
fingerprint() {
  sql "$@" -c "SELECT name, md5(s::bytea), topk_keys(s, 3) FROM samples ORDER BY name"
}

# examples PAGE: a manual page's SQL blocks as a psql script. The output of a
# block is kept if the page shows it, in a text block that follows.
examples() {
  awk '
    function flush(shown) { if (block) print (shown ? "\\o" : "\\o /dev/null") "\n" block; block = "" }
    /^```sql$/ { flush(0); inside = 1; next }
    /^```text$/ { flush(1) }
    /^```/ { inside = 0 }
    inside { block = block $0 "\n" }
    END { flush(0) }' "$1"
}

# check_examples PAGE SCRIPT [PSQL_OPTION...]
check_examples() {
  local shown printed
  # shellcheck disable=SC2016
  shown=$(sed -n '/^```text$/,/^```$/{/^```/!p;}' "$1")
  printed=$(psql -Xq -v ON_ERROR_STOP=1 -P footer=off "${@:3}" <<<"$2" | sed 's/ *$//; /^$/d')
  check "the examples of ${1#"$repo"/} print what it shows" "[$shown]" "[$printed]"
}
