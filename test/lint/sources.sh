#!/usr/bin/env bash
. test/server/lib.sh

mapfile -t scripts < <(grep -rlE '^(#!.*sh$|# shellcheck shell)' --exclude-dir={.git,build} .)

ok clang-format make -s check-format
ok shellcheck shellcheck -x "${scripts[@]}"
ok 'the benchmarks build' make -sk -j"${JOBS:-1}" bench-programs
ok clang-tidy make -sk -j"${JOBS:-1}" tidy
finish
