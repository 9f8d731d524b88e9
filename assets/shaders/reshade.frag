// Shades the per-pixel data that surface.frag wrote into the G-buffer, with the same functions.

#include "lighting.glsl"
#include "material.glsl"
#include "environment.glsl"
#include "bands.glsl"

uniform sampler2D u_kept_texel;
// Alpha is 1 where the value is missing.
uniform sampler2D u_kept_normal;
uniform sampler2D u_kept_value;
// Eye z, and the value's slope.
uniform sampler2D u_kept_extra;
uniform sampler2D u_kept_vertex_color;
// The row in u_materials.
uniform sampler2D u_kept_material;
// A row for each batch, when their materials differ. See material_row in g_buffer.rs.
uniform sampler2D u_materials;
// Only materials with this plot are shaded.
uniform float u_plot;
// Eye x and y are (pixel * scale + offset) * (z * depth.x + depth.y).
uniform vec4 u_eye_from_pixel;
uniform vec2 u_eye_depth;

out vec4 o_color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 extra = texelFetch(u_kept_extra, pixel, 0);
#if MATERIAL_TABLE
    int row = int(texelFetch(u_kept_material, pixel, 0).r);
    vec4 ambient = texelFetch(u_materials, ivec2(0, row), 0);
    vec4 diffuse = texelFetch(u_materials, ivec2(1, row), 0);
    vec4 specular = texelFetch(u_materials, ivec2(2, row), 0);
    vec4 emission = texelFetch(u_materials, ivec2(3, row), 0);
    vec3 env_color = texelFetch(u_materials, ivec2(4, row), 0).rgb;
    if (diffuse.w != u_plot) discard;
    Material material = Material(ambient.rgb, vec4(diffuse.rgb, 1.0), specular.rgb, EMISSIVE != 0 ? emission.rgb : vec3(0.0), specular.w);
    int mode = int(emission.w);
    bool is_unlit = ambient.w > 0.0;
#else
    Material material = part_material();
    vec3 env_color = u_env_color[0].rgb;
    int mode = ENVIRONMENT;
    bool is_unlit = false;
#endif
#if TINTS
    material = tinted(material, texelFetch(u_kept_vertex_color, pixel, 0));
#endif

    vec4 normal = texelFetch(u_kept_normal, pixel, 0);
    vec2 sideways = (gl_FragCoord.xy * u_eye_from_pixel.xy + u_eye_from_pixel.zw) * (extra.x * u_eye_depth.x + u_eye_depth.y);
    vec4 color = primary_color(material, normalize(2.0 * normal.xyz - 1.0), vec3(sideways, extra.x));
    color = is_unlit ? clamp(material.diffuse, 0.0, 1.0) : color;
#if UNIT_COUNT > 0
    color = environment(mode, color, texelFetch(u_kept_texel, pixel, 0), env_color);
#endif
#if BANDED
    color = banded(color, texelFetch(u_kept_value, pixel, 0).r, extra.y, HAS_MISSING != 0 && normal.a > 0.5);
#endif
    o_color = vec4(color.rgb, 1.0);
}
