#!/usr/bin/env bash
# The examples of docs/python.md, as one program.
. test/server/client.bash

awk '/^```/ { inside = $1 == "```python"; next } inside' "$project/docs/python.md" >examples.py
mkdir parts && block 0 60 40 20 >block.obj
save parts/block.stl "mesh_write(mesh_read('$(<block.obj)'), 'stl')"
save parts/chair.stl "mesh_write(generate_mesh(1, 'chair'), 'stl')"
cp parts/block.stl query.stl

is "$(python examples.py 2>&1)" "$(awk '/^```/ { inside = $1 == "```text"; next } inside' "$project/docs/python.md")" \
	'they print what the page says'
is "$(head -c 4 block.png | tail -c 3)" PNG 'and write the picture'
finish
