# shellcheck shell=bash
# Throwaway PostgreSQL servers that have this checkout's topk. Source this file.
#
# Everything lives in $scratch and goes when the script ends. A server listens
# only on a socket in its own private directory, $scratch/NAME.

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Nothing in the caller's environment may lead to a real cluster.
for variable in "${!PG@}"; do
  [[ $variable == PG_CONFIG ]] || unset "$variable"
done
export PGUSER=postgres PGDATABASE=postgres PGPORT=5432

# Not under TMPDIR, which can be too long for a socket or closed to the server.
scratch=$(mktemp -d /tmp/topk.XXXXXX)
chmod 755 "$scratch"
export PGHOST=$scratch/main

# PostgreSQL refuses to run as root.
server_user=postgres
id "$server_user" &>/dev/null || server_user=nobody

as_server_user() (
  cd "$scratch" || exit
  ((EUID != 0)) || set -- setpriv --reuid "$server_user" --regid "$(id -g "$server_user")" \
    --clear-groups "$@"
  exec "$@"
)

# private_directory NAME
private_directory() {
  mkdir -m 700 "$scratch/$1"
  ((EUID != 0)) || chown "$server_user" "$scratch/$1"
}

clean_up() {
  local pid_file
  for pid_file in "$scratch"/*/data/postmaster.pid; do
    [[ -e $pid_file ]] || continue
    as_server_user "$TOPK_BIN/pg_ctl" stop -s -m immediate -D "${pid_file%/*}" || true
  done
  rm -rf "$scratch"
}
trap clean_up EXIT
trap 'exit 130' INT TERM HUP

# link_missing DIRECTORY FILE...
link_missing() {
  local file files=()
  for file in "${@:2}"; do
    [[ ! -e $file || -e $1/${file##*/} ]] || files+=("$file")
  done
  mkdir -p "$1"
  ((${#files[@]} == 0)) || ln -s "${files[@]}" "$1"
}

# stage PG_CONFIG: builds topk for that server, and sets TOPK_BIN to programs
# that find it. A server looks for extensions relative to its own binary, so a
# copy of the binary in a tree of links sees topk without an installation.
stage() {
  local bin share lib root source build mask relocated_share
  bin=$("$1" --bindir) share=$("$1" --sharedir) lib=$("$1" --pkglibdir)
  mask=$(umask)
  umask 022
  root=$(mktemp -d "$scratch/root.XXXXXX")
  chmod 755 "$root"
  source=$root/source build=$root/build
  mkdir -p "$root$bin" "$source" "$build"
  cp "$bin"/{pg_config,postgres,initdb,pg_ctl,pg_upgrade} "$root$bin"
  relocated_share=$("$root$bin/pg_config" --sharedir)
  rm "$root$bin/pg_config"

  if [[ $relocated_share != *"${root##*/}"* ]]; then
    if [[ ${TOPK_DISPOSABLE:-} != yes ]]; then
      echo "The PostgreSQL in $bin cannot be relocated. If that installation is" >&2
      echo "disposable, set TOPK_DISPOSABLE=yes to have topk installed into it." >&2
      exit 1
    fi
    root=
  fi

  # From a copy, so that objects built for another server are never picked up.
  cp -R "$repo"/{Makefile,topk.control,sql,src} "$source"
  find "$source" -name '*.o' -delete
  rm -f "$source"/sql/topk--*--"$(sed -n "s/^default_version = '\(.*\)'/\1/p" "$repo/topk.control")".sql
  PATH=$PATH:$bin MAKEFLAGS='' make -s -j4 -C "$build" -f "$source/Makefile" install \
    PG_CONFIG="$bin/pg_config" DESTDIR="$root"

  link_missing "$root$bin" "$bin"/*
  link_missing "$root$lib" "$lib"/*
  link_missing "$root$share" "$share"/*
  link_missing "$root$share/extension" "$share"/extension/*
  for control in /usr/share/postgresql/*/extension/pgtap.control; do
    link_missing "$root$share/extension" "${control%/*}"/pgtap*
  done
  umask "$mask"
  export TOPK_BIN=$root$bin PATH=$root$bin:$PATH
}

# create_server NAME [SETTING...]
create_server() {
  private_directory "$1"
  as_server_user env LC_ALL=C "$TOPK_BIN/initdb" -D "$scratch/$1/data" -U postgres -A trust \
    -E UTF8 --no-locale --no-sync --data-checksums >/dev/null
  printf '%s\n' "listen_addresses = ''" "unix_socket_directories = '$scratch/$1'" \
    'fsync = off' "timezone = 'UTC'" "${@:2}" >>"$scratch/$1/data/postgresql.conf"
}

# start_server NAME [PG_CTL_OPTION...]
start_server() {
  as_server_user "$TOPK_BIN/pg_ctl" start -s -w -t 300 -D "$scratch/$1/data" \
    -l "$scratch/$1/log" "${@:2}" || { cat "$scratch/$1/log" >&2 && return 1; }
}

# stop_server NAME [MODE]
stop_server() {
  as_server_user "$TOPK_BIN/pg_ctl" stop -s -t 300 -m "${2:-fast}" -D "$scratch/$1/data"
}

# sql [PSQL_OPTION...]: quiet and unaligned, and stops at the first error.
sql() {
  psql -XqAt -v ON_ERROR_STOP=1 "$@"
}

# new_server NAME [SETTING...]: running, with topk in its default database.
new_server() {
  create_server "$@"
  start_server "$1"
  sql -h "$scratch/$1" -c 'CREATE EXTENSION topk'
}
