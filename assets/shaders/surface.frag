// Shades triangles, and the quads that tube.geom makes of lines. With KEPT, it shades the pixels of a G-buffer.

#include "interpolated.glsl"
#include "lighting.glsl"
#include "material.glsl"
#include "environment.glsl"
#include "combine.glsl"
#include "sampling.glsl"
#include "bands.glsl"
#include "overlay.glsl"
#include "diagnostic.glsl"
#include "flow.glsl"
#include "output.glsl"

// The graticule's spacing in uv, and its width in pixels.
uniform vec3 u_graticule;
// A line's radius in window depth is x + y * depth.
uniform vec2 u_tube_depth;

#if G_BUFFER
uniform float u_material_index;
// See reshade.frag. The texel takes the place of the colour.
layout(location = 1) out vec4 o_normal;
layout(location = 2) out float o_value;
layout(location = 3) out vec2 o_extra;
layout(location = 4) out vec4 o_vertex_color;
layout(location = 5) out float o_material;
#endif

// The sample of the last unit that was applied.
vec4 texel = vec4(1.0);

vec4 textured(int unit, sampler2D picture, vec4 previous, vec4 primary) {
    vec2 st = st_of(unit);
    texel = sample_picture(unit, picture, st);
    vec4 color;
    if (OF_UNIT(TEX_GEN, unit) >= MAP) {
        color = overlaid(unit, previous, texel, st);
    } else if (OF_UNIT(ENVIRONMENT, unit) == COMBINE) {
        texel = in_base_format(unit, texel);
        color = combined(unit, texel, previous, primary, u_env_color[unit]);
    } else {
        color = environment(OF_UNIT(ENVIRONMENT, unit), previous, texel, u_env_color[unit].rgb);
    }
    TRACE(TRACE_UNIT(unit, 1), texel);
    TRACE(TRACE_UNIT(unit, 2), color);
    return color;
}

// GLSL 3.30 takes only a constant as the index of a sampler, so no loop can do this.
vec4 through_units(vec4 primary) {
    vec4 color = primary;
#if LAYER_COUNT > 0
    color = textured(0, u_picture[0], color, primary);
#endif
#if LAYER_COUNT > 1
    color = textured(1, u_picture[1], color, primary);
#endif
#if LAYER_COUNT > 2
    color = textured(2, u_picture[2], color, primary);
#endif
#if LAYER_COUNT > 3
    color = textured(3, u_picture[3], color, primary);
#endif
    return color;
}

#if PBR
#include "pbr.glsl"
#endif

// The colour that lighting and the texture layers give.
vec4 classically_shaded(vec3 normal) {
    light_white(normal, v_position);
#if LIT_AT_VERTICES
    vec4 color = is_front ? v_front : v_back;
    secondary = is_front ? v_front_secondary : v_back_secondary;
#if PROBE
    traced = is_front ? v_front_traced : v_back_traced;
#endif
#else
    vec4 color = primary_color(tinted(part_material(), v_color), normal, v_position);
#endif
#if GHOST
    // Like glass, it shows most where it turns away, which outlines its shape and leaves its middle clear.
    float grazing = 1.0 - abs(normal.z);
    color.a *= 0.65 + 1.6 * grazing * grazing;
#endif

    TRACE(TRACE_PRIMARY, color);
    return through_units(color);
}

void main() {
#if KEPT
    read_varyings();
#endif
    vec3 normal = lit_normal();
#if PBR
    vec4 color = physically_shaded(normal);
#else
    vec4 color = classically_shaded(normal);
#endif
#if DIAGNOSTIC
    color = diagnostic_color(normal, v_uv);
#endif

#if KEPT
    float value = kept(u_kept_value).r;
    float slope = kept(u_kept_extra).y;
    bool is_missing = HAS_MISSING != 0 && kept(u_kept_normal).a > 0.5;
#else
    // Interpolating a constant gives it back only roughly, which would speckle a plateau that lies on a band's edge.
    float interpolated = v_value / v_one;
    bool is_level = abs(interpolated - v_corner_value) <= 8e-6 * abs(v_corner_value);
    float value = clamp(is_level ? v_corner_value : interpolated, u_value_range.x, u_value_range.y);
    float slope = length(vec2(dFdx(v_value_at_center), dFdy(v_value_at_center))) * (is_level ? 0.0 : 1.0);
    bool is_missing = HAS_MISSING != 0 && v_missing > 0.0;
#endif
#if PLOTS_LEVELS
    value = UNIT_COUNT > 0 ? level_in_use(st_of(0)) : 0.0;
    is_missing = UNIT_COUNT == 0;
#endif
    TRACE(TRACE_UNBANDED, vec4(color.rgb, value));
#if BANDED
    color = banded(color, value, slope, is_missing);
#endif
#if STREAKED
    color.rgb = streaked(color.rgb, 1.0 - isoline);
#endif
#if SEPARATE_SPECULAR
    // Mesa's fixed-function pipeline clamps this sum only after fog, so a highlight shines through. The specification
    // clamps it before.
    color.rgb += secondary;
    TRACE(TRACE_SECONDARY, vec4(secondary, 0.0));
    TRACE(TRACE_COLOR_SUM, color);
#endif

#if GRATICULE
    vec2 lines = v_uv / u_graticule.xy;
    vec2 pixels = abs(lines - round(lines)) / max(fwidth(lines), 1e-12);
    float ink = 0.55 * clamp(0.5 * u_graticule.z + 0.5 - min(pixels.x, pixels.y), 0.0, 1.0);
    color.rgb = mix(color.rgb, vec3(1.0), ink);
    TRACE(TRACE_GRATICULE, vec4(color.rgb, ink));
#endif

    float depth = gl_FragCoord.z;
#if TUBE
    // Round tubes then meet along the curves that real ones would, and any line shows on a surface that it lies in.
    depth = max(depth + (ROUND_TUBE != 0 ? 0.5 + tube_height() : 1.5) * (u_tube_depth.x + u_tube_depth.y * depth), 1e-7);
    gl_FragDepth = depth;
#endif

    put(color, v_position.z, depth, TUBE != 0 || is_front);
#if FLOW_DIRECTIONS
    o_color = flow_direction(v_flow, normal, v_position);
#elif G_BUFFER
    o_color = texel;
    o_normal = vec4(0.5 * normal + 0.5, is_missing);
    o_value = value;
    o_extra = vec2(v_position.z, slope);
    o_material = u_material_index;
    o_vertex_color = TINTS != 0 ? v_color : vec4(1.0);
#endif
}
