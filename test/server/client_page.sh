#!/usr/bin/env bash
# Every screen of pgshape serve, in Chromium.
. test/server/client.bash

make_parts
pgshape load lib --labels -j 1 -q
save scan.ply "cloud_write(mesh_sample(generate_mesh(1, 'table'), 20000), 'ply')"
save view.pfm "depth_write((SELECT depth FROM render_views(generate_mesh(1, 'table'), 1)), 'pfm')"
start_page
ADDRESS=$address TMPDIR=$work python "$project/test/browser/screens.py"
