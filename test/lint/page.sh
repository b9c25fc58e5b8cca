#!/usr/bin/env bash
# The JavaScript of pgshape serve, whose types are in JSDoc comments.
. test/server/lib.sh

# Debian's eslint finds its modules there, whichever Node.js runs it.
ok eslint env NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 src/client/page
ok tsc tsc --project src/client/page/jsconfig.json
finish
