name: CI

on: [push, pull_request]

permissions:
  contents: read

env:
  COPT: -Werror

jobs:
  test:
    runs-on: ubuntu-latest
    container: gcc:16
    strategy:
      fail-fast: false
      matrix:
        postgres: [14, 15, 16, 17, 18]
    env:
      PG_CONFIG: /usr/lib/postgresql/${{ matrix.postgres }}/bin/pg_config
      OLD_PG_CONFIG: /usr/lib/postgresql/14/bin/pg_config
    steps:
      - uses: actions/checkout@v7
      - name: Install PostgreSQL
        shell: bash
        run: |
          apt-get update && apt-get install -y postgresql-common
          /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y
          apt-get install -y postgresql-{,server-dev-}{14,${{ matrix.postgres }}} \
            postgresql-${{ matrix.postgres }}-pgtap
      - run: git config --global --add safe.directory "$PWD"
      - run: make test

  lint-and-fuzz:
    runs-on: ubuntu-latest
    container: gcc:16
    steps:
      - uses: actions/checkout@v7
      - run: make lint fuzz
