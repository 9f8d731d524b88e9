// Samples one material's picture into the G-buffer, at the coordinates that src/render/raster found for each pixel.

// The uv, and its change to the next pixel along each axis as the upper halves of two floats.
uniform sampler2D u_kept_coordinates;
uniform sampler2D u_kept_material;
uniform float u_material_index;

// Neighbouring pixels show other triangles, so the driver's derivatives would be wrong at every seam.
mat2 st_from_pixel;
#define dFdx(st) st_from_pixel[0]
#define dFdy(st) st_from_pixel[1]

#include "coordinates.glsl"
#include "sampling.glsl"

out vec4 o_color;

vec2 unpacked(float pair) {
    uint bits = floatBitsToUint(pair);
    return uintBitsToFloat(uvec2(bits & 0xffff0000u, bits << 16));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#if MATERIAL_TABLE
    if (texelFetch(u_kept_material, pixel, 0).r != u_material_index) discard;
#endif
    vec4 kept = texelFetch(u_kept_coordinates, pixel, 0);
    st_from_pixel = mat2(u_st_from_uv[0]) * mat2(unpacked(kept.z), unpacked(kept.w));
    o_color = sample_picture(0, u_picture[0], placed(0, kept.xy));
}
