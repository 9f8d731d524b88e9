// Says where each pixel samples its tiled picture. Goes with src/render/tiles/survey.rs.

#include "sampling.glsl"

#define VARYING in
#include "varyings.glsl"

// Which batch this is, from 1, over 65535.
uniform float u_sighter;

out vec4 o_sighting;

void main() {
#if SEEKS_MISSES
    sample_picture(v_st);
    if (tile_miss.z < 0.0) discard;
    vec3 seen = tile_miss;
#else
    vec3 seen = vec3(wrapped(v_st), footprint(v_st).lod);
#endif
    o_sighting = vec4(seen.xy, (seen.z + 8.0) / 32.0, u_sighter);
}
