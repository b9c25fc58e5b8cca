#!/usr/bin/env bash
# The sweep, with ten times as many damaged values of each type.
DAMAGED=30 exec "$(dirname "$0")/../server/sweep.sh"
