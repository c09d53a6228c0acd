name: CI

on: [push, pull_request]

permissions:
  contents: read

env:
  COPT: -Werror

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        postgres: [14, 15, 16, 17, 18]
    env:
      PG_CONFIG: /usr/lib/postgresql/${{ matrix.postgres }}/bin/pg_config
      OLD_PG_CONFIG: /usr/lib/postgresql/14/bin/pg_config
    steps:
      - uses: actions/checkout@v4
      - name: Install PostgreSQL
        run: |
          sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y
          sudo apt-get install -y postgresql-{,server-dev-}{14,${{ matrix.postgres }}} \
            postgresql-${{ matrix.postgres }}-pgtap
      - run: make test

  # Debian 12 has the clang-format whose layout the sources follow.
  lint-and-fuzz:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git make
      - uses: actions/checkout@v4
      - run: make lint fuzz
