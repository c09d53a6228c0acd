#!/usr/bin/env bash
# pg_dump, pg_restore and COPY.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

new_server main
createdb -E LATIN1 -T template0 latin1
sql -d latin1 -c 'CREATE EXTENSION topk'
load_samples -d latin1
load_samples
expected=$(fingerprint)
check 'LATIN1 and UTF8 build the same sketches' "$expected" "$(fingerprint -d latin1)"

createdb plain
pg_dump | sql -d plain >/dev/null
check 'a plain dump' "$expected" "$(fingerprint -d plain)"

createdb restored
PGCLIENTENCODING=LATIN1 pg_dump -Fc latin1 | pg_restore --exit-on-error -d restored
check 'an archive of LATIN1, restored into UTF8' "$expected" "$(fingerprint -d restored)"
check 'with its materialized view' "$(sql -c 'TABLE heaviest')" "$(sql -d restored -c 'TABLE heaviest')"

sql -c 'COPY samples TO STDOUT (FORMAT binary)' >"$scratch/samples"
copy_in=(-d plain -c 'COPY samples FROM STDIN (FORMAT binary)')
sql -d plain -c 'TRUNCATE samples'
sql "${copy_in[@]}" <"$scratch/samples"
check 'binary COPY' "$expected" "$(fingerprint -d plain)"
check 'which validates' 22P03 "$(perl -0777 -pe 's/cl\xc3/CL\xc3/' "$scratch/samples" | sqlstate "${copy_in[@]}")"
finish
