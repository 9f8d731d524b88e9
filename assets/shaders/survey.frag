// Says where each pixel samples the tiled picture of unit 0. Goes with src/render/tile_survey.

#include "interpolated.glsl"
#include "sampling.glsl"

// Which batch this is, from 1, over 65535.
uniform float u_batch_number;

out vec4 o_site;

void main() {
#if KEPT
    read_varyings();
#endif
    vec2 st = st_of(0);
#if OVERLAID
    bool is_shown = coverage(0, st) > 0.0;
#else
    bool is_shown = true;
#endif
#if SEEKS_MISSES
    sample_picture(0, u_picture[0], st);
    if (tile_miss.z < 0.0 || !is_shown) discard;
    vec3 seen = tile_miss;
#else
    vec3 seen = vec3(wrapped(0, st), footprint(0, st).lod + lod_bias(0));
#endif
    o_site = vec4(seen.xy, (seen.z + 8.0) / 32.0, is_shown ? u_batch_number : 0.0);
}
