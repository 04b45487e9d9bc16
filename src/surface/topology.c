#include "surface/topology.h"

static bool connect_again(dp_topology *topology) {
    return dp_order_triangles(topology, false) && dp_connect(topology);
}

// Zero-area faces far from the rest would leave it tiny, so it is then scaled and sorted again without regard to them.
static bool weld_and_order(dp_topology *topology, const dp_transform *stretch) {
    for (int tries = 0; tries < 2; tries++) {
        if (!dp_weld_identical(topology, stretch) || !dp_order_triangles(topology, true)) return false;
        if (tries || !topology->triangle_count || dp_box_diagonal(topology->box) > 0.25f) break;
        dp_pool_free(&topology->pool);
        *topology = (dp_topology){
            .threads = topology->threads, .mesh = topology->mesh, .scale = topology->scale, .box = topology->box};
    }
    return true;
}

bool dp_topology_join(dp_topology *topology, const dp_transform *stretch) {
    bool welded = false, stitched = false;
    return weld_and_order(topology, stretch) && dp_connect(topology) && dp_weld_seams(topology, &welded) &&
           (!welded || connect_again(topology)) && dp_stitch(topology, &stitched) &&
           (!stitched || connect_again(topology));
}

bool dp_topology_build(dp_topology *topology, const dp_mesh *mesh, const dp_transform *stretch, int threads) {
    *topology = (dp_topology){.threads = threads, .mesh = mesh};
    return dp_topology_join(topology, stretch) && dp_mark_authored(topology) && dp_orient(topology);
}
