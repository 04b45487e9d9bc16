#include "surface/topology.h"

static bool connect_again(dp_topology *topology) {
    return dp_order_triangles(topology, false) && dp_connect(topology);
}

bool dp_topology_join(dp_topology *topology, const dp_transform *stretch) {
    bool welded = false, stitched = false;
    return dp_weld_identical(topology, stretch) && dp_order_triangles(topology, true) && dp_connect(topology) &&
           dp_weld_seams(topology, &welded) && (!welded || connect_again(topology)) && dp_stitch(topology, &stitched) &&
           (!stitched || connect_again(topology));
}

bool dp_topology_build(dp_topology *topology, const dp_mesh *mesh, const dp_transform *stretch, int threads) {
    *topology = (dp_topology){.threads = threads, .mesh = mesh};
    return dp_topology_join(topology, stretch) && dp_mark_authored(topology) && dp_orient(topology);
}
