#include "lighting.glsl"
#include "material.glsl"
#include "environment.glsl"
#include "sampling.glsl"
#include "bands.glsl"
#include "diagnostic.glsl"

#define VARYING in
#include "varyings.glsl"

// Fragments with alpha outside this range are dropped.
uniform vec2 u_kept_alpha;
// The depth of the layer that was peeled last.
uniform sampler2D u_peeled_depth;
uniform float u_look_index;
// The graticule's spacing in uv, and its width in pixels.
uniform vec3 u_graticule;

layout(location = 0) out vec4 o_color;
#if KEEPS_PIXELS
// See reshade.frag. The texel takes the place of the colour.
layout(location = 1) out vec4 o_normal;
layout(location = 2) out float o_value;
layout(location = 3) out vec4 o_extra;
layout(location = 4) out vec4 o_vertex_color;
#endif

// The unit normal that lighting uses.
vec3 lit_normal() {
#if HAS_NORMALS
    vec3 normal = v_normal * inversesqrt(max(dot(v_normal, v_normal), 1e-36));
    return TWO_SIDED == 0 || gl_FrontFacing ? normal : -normal;
#elif WIREFRAME
    // A line has no face to take a normal from.
    return vec3(0.0, 0.0, 1.0);
#else
    // Each side is normalised first, or the product underflows for a tiny model. This normal faces the viewer.
    vec3 normal = normalize(cross(normalize(dFdx(v_position)), normalize(dFdy(v_position))));
    return TWO_SIDED != 0 || gl_FrontFacing ? normal : -normal;
#endif
}

void main() {
    vec3 normal = lit_normal();
#if LIT_AT_VERTICES
    vec4 color = gl_FrontFacing ? v_front : v_back;
#if PROBE
    traced = gl_FrontFacing ? v_front_traced : v_back_traced;
#endif
#else
    vec4 color = primary_color(HAS_COLORS != 0 ? tinted(part_material(), v_color) : part_material(), normal, v_position);
#endif

    TRACE(TRACE_PRIMARY, color);
    vec4 texel = vec4(1.0);
#if TEXTURED
    texel = sample_picture(v_st);
    color = environment(ENVIRONMENT, color, texel, u_env_color.rgb);
    TRACE(TRACE_TEXEL, texel);
    TRACE(TRACE_TEXTURED, color);
#endif
#if DIAGNOSTIC
    color = diagnostic_color(normal, vec2(v_st.x, 1.0 - v_st.y));
#endif

    // Interpolating a constant gives it back only roughly, which would speckle a plateau that lies on a band's edge.
    float interpolated = v_value / v_unit;
    bool is_level = abs(interpolated - v_corner_value) <= 8e-6 * abs(v_corner_value);
    float value = clamp(is_level ? v_corner_value : interpolated, u_value_range.x, u_value_range.y);
    float slope = length(vec2(dFdx(v_value_at_center), dFdy(v_value_at_center))) * (is_level ? 0.0 : 1.0);
    bool is_missing = HAS_MISSING != 0 && v_missing > 0.0;
#if PLOTS_LEVELS
    value = TEXTURED != 0 ? level_in_use(v_st) : 0.0;
    is_missing = TEXTURED == 0;
#endif
    TRACE(TRACE_UNBANDED, vec4(color.rgb, value));
#if BANDED
    color = banded(color, value, slope, is_missing);
#endif

#if GRATICULE
    vec2 lines = v_uv / u_graticule.xy;
    vec2 pixels = abs(lines - round(lines)) / max(fwidth(lines), 1e-12);
    color.rgb = mix(color.rgb, vec3(1.0), 0.55 * clamp(0.5 * u_graticule.z + 0.5 - min(pixels.x, pixels.y), 0.0, 1.0));
#endif

#if DISCARDS
    if (color.a < u_kept_alpha.x || color.a > u_kept_alpha.y) discard;
#endif
#if PEELS
    if (gl_FragCoord.z <= texelFetch(u_peeled_depth, ivec2(gl_FragCoord.xy), 0).r) discard;
#endif

    TRACE(TRACE_FRAGMENT, vec4(1.0, gl_FragCoord.z, gl_FrontFacing, 0.0));
    TRACE(TRACE_RESULT, color);
#if PROBE
    o_color = traced;
#elif KEEPS_PIXELS
    o_color = texel;
    o_normal = vec4(0.5 * normal + 0.5, is_missing);
    o_value = value;
    o_extra = vec4(v_position.z, slope, u_look_index, 0.0);
    o_vertex_color = HAS_COLORS != 0 ? v_color : vec4(1.0);
#elif BLENDS
    o_color = vec4(color.rgb * color.a, color.a);
#else
    o_color = vec4(color.rgb, 1.0);
#endif
}
