#!/usr/bin/env bash
. test/server/lib.sh

mapfile -t scripts < <(grep -rlE '^(#!.*sh$|# shellcheck shell)' --exclude-dir={.git,build} .)

ok clang-format make -s check-format
ok shellcheck shellcheck -x "${scripts[@]}"
ok flake8 flake8 --max-line-length 100 test
ok mypy find test -name '*.py' -exec mypy --strict --ignore-missing-imports --follow-imports=skip \
	--cache-dir=/dev/null {} +
ok 'the benchmarks build' make -sk -j"${JOBS:-1}" bench-programs
ok clang-tidy make -sk -j"${JOBS:-1}" tidy
finish
