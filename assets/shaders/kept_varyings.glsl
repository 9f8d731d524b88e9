// What takes the place of varyings.glsl in a pass over the screen that shades what src/render/raster found.

#include "kept.glsl"

uniform float u_material_index;

vec4 v_color;
vec3 v_position;
vec3 v_normal;
vec4 v_tangent;
vec2 v_uv;
bool is_front;

// Neighbouring pixels show other triangles, so the driver's derivatives would be wrong at every seam.
mat2x3 position_from_pixel;
mat2 uv_from_pixel;
// Of the coordinates that were worked out last.
mat2 st_from_pixel;
#define dFdx(st) st_from_pixel[0]
#define dFdy(st) st_from_pixel[1]
#define fwidth(st) (abs(st_from_pixel[0]) + abs(st_from_pixel[1]))

// A pixel of another batch is dropped.
void read_varyings() {
#if MATERIAL_TABLE
    if (kept(u_kept_material).r != u_material_index) discard;
#endif
    vec4 normal = kept(u_kept_normal);
    float z = kept(u_kept_extra).x;
    vec2 next_z = z + kept(u_kept_z_changes).xy;
    v_color = kept(u_kept_vertex_color);
    v_position = kept_position(vec2(0.0), z);
    v_normal = 2.0 * normal.xyz - 1.0;
    v_tangent = kept(u_kept_tangent);
    v_uv = kept(u_kept_uv).xy;
    is_front = (int(65535.0 * normal.a + 0.5) & 1) == 0;
    position_from_pixel[0] = kept_position(vec2(1.0, 0.0), next_z.x) - v_position;
    position_from_pixel[1] = kept_position(vec2(0.0, 1.0), next_z.y) - v_position;
    uv_from_pixel = kept_uv_changes();
}
