#!/usr/bin/env bash
# The guards of pgshape serve. client_page.sh drives its screens.
. test/server/client.bash

ask_page() {
	curl -s --noproxy '*' --max-time 120 "$@"
}

status() {
	ask_page -o body -w '%{http_code}' "$@"
}

like "$(client serve)" 'pgshape load.*status 1' 'it needs a catalog'
tetrahedron lib/open/a.obj 1 && tetrahedron lib/open/b.obj 2 && tetrahedron lib/secret/c.obj 3
pgshape load lib --labels -j 1 -q
sql "ALTER TABLE meshes ADD centring int, ADD word int, ADD total int, ADD body int, ADD b int, ADD distance int"
sql "CREATE VIEW open_parts AS SELECT * FROM meshes WHERE label = 'open'"
start_page -t open_parts
earlier=$address
versions() {
	ask_page "${address}api/parts" | grep -o '"version":"[^"]*"'
}
before=$(versions)
sql 'UPDATE meshes SET mesh = generate_mesh(1) WHERE id = 1'
is "$(wc -l <<<"$before") $(versions | grep -cxF "$before")" '2 1' "it serves a view, and a new mesh is not shown by the old one's picture"
sql "UPDATE meshes SET mesh = mesh_to_unit(mesh_with_unit(generate_mesh(1), 'mm'), 'in') WHERE id = 2"
like "$(ask_page "${address}api/diff?a=1&b=2" | grep -o '"relation":"[a-z]*"')" same "a comparison knows the catalog's unit"
kill "$page"
wait "$page" && ending=0 || ending=$?
is "$ending" 0 'a signal ends it'

sql "CREATE ROLE reader_$$ LOGIN; GRANT SELECT ON meshes TO reader_$$; ALTER TABLE meshes ENABLE ROW LEVEL SECURITY;
	CREATE FUNCTION checked() RETURNS boolean RETURN current_setting('transaction_read_only')::boolean;
	CREATE POLICY open ON meshes USING (label = 'open' AND checked())"
port=$(cut -d/ -f3 <<<"$earlier" | cut -d: -f2)
start_page --listen "$port" -U reader_$$
root=http://127.0.0.1:$port
like "$address" "^$root/[0-9a-f]{32}/\$" 'its first line is its address'
like "$(grep ":$(printf %04X "$port") 0*:0000 0A" /proc/net/tcp)" ': 0100007F:' 'it listens on 127.0.0.1 only'
like "$(client serve --listen "$port")" 'could not listen.*status 1' 'a port that is taken'

like "$(ask_page -i "$address")" "200 OK.*Content-Security-Policy: default-src 'none'.*<title>pgshape" 'the page'
is "$(status "$root/") $(status "$root/api/parts") $(status "$earlier") $(status "${address%?/}/")" '403 403 403 403' \
	'no token, an earlier one, and a short one'
is "$(status "$address" -H "Host: example.org:$port") $(status "$address" -H 'Host:') $(status "$address" -H "Host: localhost:$port")" \
	'403 403 200' 'Host'
is "$(for origin in http://example.org null http://127.0.0.1:1 "$root"; do status "${address}api/parts" -H "Origin: $origin"; done)" \
	403403403200 'Origin'
is "$(status "${address}page.sql") $(status "${address}api/cards") $(status "${address}api/parts" -X DELETE) $(status "${address}api/search")" \
	'404 404 405 405' 'other addresses and methods'
is "$(status "${address}api/search" -d x -H "Content-Length: $((257 << 20))") $(status "${address}api/search" -d x -H 'Transfer-Encoding: chunked')" \
	'413 411' 'an upload has a limit'
is "$(status "${address}api/part?id=x") $(status "${address}api/parts?name=%ff") $(status "${address}api/search?unit=%ff" --data-binary @lib/open/a.obj)" \
	'400 400 400' 'wrong values'
is "$(status "${address}api/search" -d '') $(status "${address}api/search?name=a.ply" -d junk)" '400 400' 'bad files'
is "$(ask_page "${address}api/count?name=%25") $(ask_page "${address}api/count?label=%27+OR+true--")" '[{"count":0}] [{"count":0}]' 'a filter stays text'

is "$(ask_page "${address}api/count")" '[{"count":2}]' "it reads as the user's role, in read-only transactions"
is "$(status "${address}api/thumbnail?id=1") $(status "${address}api/thumbnail?id=3") $(status "${address}api/mesh?id=3")" '200 404 404' 'pictures too'
is "$(status "${address}api/mesh?id=1")" 200 "a column of the user's may have any name"
is "$(ask_page "${address}api/search?name=c.obj" --data-binary @lib/secret/c.obj | grep -o '"label":"[a-z]*"' | xargs)" 'label:open label:open' \
	'and searches'
sql "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = 'reader_$$'" >/dev/null
is "$(status "${address}api/count")" 200 'it outlives its connections'

# This makes a search slow, and nothing else.
sql "CREATE OR REPLACE FUNCTION checked() RETURNS boolean
	RETURN current_query() !~ 'catalog_search' OR pg_sleep(600)::text = ''"
sleeping="FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"
start_search() {
	curl -s --noproxy '*' "${address}api/nearest?id=1" >/dev/null &
	wait_for "SELECT count(*) = 1 $sleeping"
}
start_search
is "$(status "${address}api/parts")" 200 'a slow search blocks no other request'
kill $!
ok 'a closed connection cancels its statement' wait_for "SELECT count(*) = 0 $sleeping"
start_search
kill "$page"
ok "and so does the program's end" wait_for "SELECT count(*) = 0 $sleeping"
finish
