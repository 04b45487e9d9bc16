#include "surface/topology.h"

bool dp_topology_build(dp_topology *topology, const dp_mesh *mesh, const dp_transform *stretch, int threads) {
    *topology = (dp_topology){.threads = threads, .mesh = mesh};
    bool seams_closed = false;
    if (!dp_weld_identical(topology, stretch) || !dp_order_triangles(topology) || !dp_connect(topology) ||
        !dp_weld_seams(topology, &seams_closed))
        return false;
    if (seams_closed && !(dp_order_triangles(topology) && dp_connect(topology))) return false;
    return dp_mark_authored(topology) && dp_orient(topology);
}
