// A physically based material: its factors and maps, and the colour that they give. Goes with src/render/materials/pbr.rs.
// It comes after through_units in surface.frag.

#include "srgb.glsl"
#include "brdf.glsl"

// The order of MapKind. MAP_UNIT has each one's texture unit plus 1, or 0 if there is no such map.
const int NORMAL_MAP = 0;
const int ROUGHNESS_MAP = 1;
const int METALLIC_MAP = 2;
const int OCCLUSION_MAP = 3;
const int EMISSIVE_MAP = 4;
const int SPECULAR_MAP = 5;
#define HAS_MAP(kind) (OF_UNIT(MAP_UNIT, kind) != 0)

uniform vec4 u_base_color;
// Metal, roughness and the strength of occlusion.
uniform vec3 u_finish;
uniform vec3 u_emission;
// What a non-metal reflects head-on, before its weight, which is in w.
uniform vec4 u_reflectance;
// The columns of the matrix that scales and turns a normal map's x and y.
uniform vec4 u_normal_matrix;

vec4 map_texels[UNITS];

void sample_map(int unit, sampler2D picture) {
    if (unit < LAYER_COUNT) return;
    map_texels[unit] = sample_picture(unit, picture, st_of(unit));
    TRACE(TRACE_UNIT(unit, 1), map_texels[unit]);
}

// GLSL 3.30 takes only a constant as the index of a sampler, so no loop can do this.
void sample_maps() {
#if UNIT_COUNT > 0
    sample_map(0, u_picture[0]);
#endif
#if UNIT_COUNT > 1
    sample_map(1, u_picture[1]);
#endif
#if UNIT_COUNT > 2
    sample_map(2, u_picture[2]);
#endif
#if UNIT_COUNT > 3
    sample_map(3, u_picture[3]);
#endif
#if UNIT_COUNT > 4
    sample_map(4, u_picture[4]);
#endif
#if UNIT_COUNT > 5
    sample_map(5, u_picture[5]);
#endif
#if UNIT_COUNT > 6
    sample_map(6, u_picture[6]);
#endif
#if UNIT_COUNT > 7
    sample_map(7, u_picture[7]);
#endif
}

// White where there is no such map.
vec4 map(int kind) {
    return HAS_MAP(kind) ? map_texels[max(OF_UNIT(MAP_UNIT, kind) - 1, 0)] : vec4(1.0);
}

vec3 color_map(int kind) {
    return HAS_MAP(kind) ? linear_from_srgb(map(kind).rgb) : vec3(1.0);
}

// The normal in tangent space.
vec3 mapped_normal() {
    vec3 stored = 2.0 * map(NORMAL_MAP).xyz - 1.0;
    return HAS_MAP(NORMAL_MAP) ? vec3(mat2(u_normal_matrix) * stored.xy, stored.z) : vec3(0.0, 0.0, 1.0);
}

// `normal` has been reversed on a back face, and the rest of its frame is reversed with it.
vec3 shading_normal(vec3 normal) {
    if (!HAS_MAP(NORMAL_MAP)) return normal;
    vec3 tangent = v_tangent.xyz - dot(v_tangent.xyz, normal) * normal;
    tangent *= inversesqrt(max(dot(tangent, tangent), 1e-12));
    vec3 bitangent = cross(normal, tangent) * (v_tangent.w < 0.0 ? -1.0 : 1.0);
    vec3 bent = mat3(TWO_SIDED == 0 || is_front ? tangent : -tangent, bitangent, normal) * mapped_normal();
    return dot(bent, bent) > 1e-12 ? normalize(bent) : normal;
}

// Linear, with straight alpha.
vec4 base_color() {
    vec4 factor = (TINTS & 2) != 0 ? u_base_color * v_color : u_base_color;
    TRACE(TRACE_FACTOR, factor);
    // A single picture multiplies in linear light, as glTF has it. Any other layers work on stored values as they do
    // under classic shading, so that they look the same under both.
    vec4 primary = vec4(LAYERED != 0 ? srgb_from_linear(factor.rgb) : vec3(1.0), factor.a);
    TRACE(TRACE_PRIMARY, primary);
    vec4 color = through_units(primary);
    vec3 linear = LAYER_COUNT > 0 ? linear_from_srgb(color.rgb) : vec3(1.0);
    return vec4(LAYERED != 0 ? linear : factor.rgb * linear, color.a);
}

// In sRGB.
vec4 physically_shaded(vec3 normal) {
    vec4 base = base_color();
    sample_maps();
    Finish finish;
    finish.base_color = base.rgb;
    // A decal is paint, which is no metal and hides what glows under it.
    finish.metallic = u_finish.x * map(METALLIC_MAP).b * (1.0 - under_decals);
    finish.roughness = GLOSSINESS != 0 ? 1.0 - (1.0 - u_finish.y) * map(ROUGHNESS_MAP).a : u_finish.y * map(ROUGHNESS_MAP).g;
    finish.reflectance = vec4(min(u_reflectance.rgb * color_map(SPECULAR_MAP), 1.0), 1.0) * u_reflectance.w;
    finish.normal = shading_normal(normal);
    finish.view = LOCAL_VIEWER != 0 ? -normalize(v_position) : vec3(0.0, 0.0, 1.0);
    float occlusion = 1.0 + u_finish.z * (map(OCCLUSION_MAP).r - 1.0);
    vec3 emission = u_emission * color_map(EMISSIVE_MAP) * (1.0 - under_decals);
    TRACE(TRACE_BASE_COLOR, base);
    TRACE(TRACE_NORMAL, vec4(finish.normal, 0.0));
    TRACE(TRACE_FINISH, vec4(finish.metallic, finish.roughness, occlusion, dot(finish.normal, finish.view)));
    TRACE(TRACE_REFLECTANCE, finish.reflectance);
    TRACE(TRACE_EMISSION, vec4(emission, 0.0));

    // SHOWN_MAP is a kind plus 1.
    if (SHOWN_MAP - 1 == NORMAL_MAP) return vec4(0.5 * normalize(mapped_normal()) + 0.5, base.a);
    if (SHOWN_MAP - 1 == ROUGHNESS_MAP) return vec4(vec3(finish.roughness), base.a);
    if (SHOWN_MAP - 1 == METALLIC_MAP) return vec4(vec3(finish.metallic), base.a);
    if (SHOWN_MAP - 1 == OCCLUSION_MAP) return vec4(vec3(occlusion), base.a);
    if (SHOWN_MAP - 1 == EMISSIVE_MAP) return vec4(srgb_from_linear(emission), base.a);
    if (SHOWN_MAP - 1 == SPECULAR_MAP) return vec4(map(SPECULAR_MAP).rgb, base.a);
#if LIT
    vec3 light = emission + reflected_surroundings(finish, occlusion, v_position);
#if LIGHT_COUNT > 0
    for (int i = 0; i < LIGHT_COUNT; i++) {
        light += reflected_from(i, finish, v_position);
    }
#endif
    TRACE(TRACE_LIGHT_SUM, vec4(light, 0.0));
    return vec4(srgb_from_linear(light), base.a);
#else
    return vec4(srgb_from_linear(base.rgb), base.a);
#endif
}
