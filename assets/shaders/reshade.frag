// Shades the per-pixel data that surface.frag wrote into the G-buffer, with the same functions.

#include "lighting.glsl"
#include "material.glsl"
#include "environment.glsl"
#include "bands.glsl"
#include "kept.glsl"

// A row for each batch, when their materials differ. See material_row in g_buffer.rs.
uniform sampler2D u_materials;
// Only materials with this plot are shaded.
uniform float u_plot;

out vec4 o_color;

void main() {
    vec4 extra = kept(u_kept_extra);
#if MATERIAL_TABLE
    int row = int(kept(u_kept_material).r);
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
    material = tinted(material, kept(u_kept_vertex_color));
#endif

    vec4 normal = kept(u_kept_normal);
    vec4 color = primary_color(material, normalize(2.0 * normal.xyz - 1.0), kept_position(vec2(0.0), extra.x));
    color = is_unlit ? clamp(material.diffuse, 0.0, 1.0) : color;
#if UNIT_COUNT > 0
    color = environment(mode, color, kept(u_kept_texel), env_color);
#endif
#if BANDED
    color = banded(color, kept(u_kept_value).r, extra.y, HAS_MISSING != 0 && normal.a > 0.5);
#endif
    o_color = vec4(color.rgb, 1.0);
}
