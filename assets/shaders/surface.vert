#include "lighting.glsl"
#include "material.glsl"
#include "coordinates.glsl"
#include "srgb.glsl"

layout(location = 0) in vec4 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_color;
layout(location = 4) in float a_value;
layout(location = 5) in float a_missing;
layout(location = 6) in vec3 a_flow;
layout(location = 7) in vec2 a_second_uv;
layout(location = 8) in vec4 a_tangent;

uniform mat4 u_clip_from_mesh;
uniform mat4 u_eye_from_mesh;
uniform mat3 u_eye_from_normal;
// -1 where a mirror reverses the bitangent.
uniform float u_handedness;

// Several programs draw one surface and compare their depths, which must then agree to the last bit.
invariant gl_Position;

#define VARYING out
#include "varyings.glsl"

vec2 st_at_vertex(int unit, vec3 position, vec3 normal) {
    vec2 uv = OF_UNIT(SECOND_UV, unit) != 0 ? a_second_uv : a_uv;
    if (OF_UNIT(TEX_GEN, unit) == LINEAR) uv = vec2(dot(u_s_plane[unit], a_position), dot(u_t_plane[unit], a_position));
    if (OF_UNIT(TEX_GEN, unit) == SPHERE_MAP) uv = sphere_map(position, normal);
    return placed(unit, uv) * (OF_UNIT(AFFINE, unit) != 0 ? gl_Position.w : 1.0);
}

void main() {
    gl_Position = u_clip_from_mesh * a_position;
    vec3 position = (u_eye_from_mesh * a_position).xyz;
    vec3 normal = HAS_NORMALS != 0 ? u_eye_from_normal * a_normal : vec3(0.0, 0.0, 1.0);
    normal *= inversesqrt(max(dot(normal, normal), 1e-36));
    v_front = v_back = vec4(0.0);
    v_front_secondary = v_back_secondary = vec3(0.0);
#if PROBE
    v_front_traced = v_back_traced = vec4(0.0);
#endif
#if LIT_AT_VERTICES
    Material material = tinted(part_material(), a_color);
    v_front = v_back = primary_color(material, normal, position);
    v_front_secondary = v_back_secondary = secondary;
#if PROBE
    v_front_traced = v_back_traced = traced;
#endif
#if TWO_SIDED
    v_back = primary_color(material, -normal, position);
    v_back_secondary = secondary;
#if PROBE
    v_back_traced = traced;
#endif
#endif
#endif
    v_position = position;
    v_normal = normal;
    v_flow = mat3(u_eye_from_mesh) * a_flow;
#if PBR
    v_color = vec4(linear_from_srgb(a_color.rgb), a_color.a);
    vec3 tangent = mat3(u_eye_from_mesh) * a_tangent.xyz;
    v_tangent = vec4(tangent * inversesqrt(max(dot(tangent, tangent), 1e-36)), a_tangent.w * u_handedness);
#else
    v_color = a_color;
#endif
    v_uv = a_uv;
    for (int unit = 0; unit < UNITS; unit++) {
        v_st[unit] = st_at_vertex(unit, position, normal);
    }
    v_w = gl_Position.w;
    v_value = a_value;
    // A constant would be folded away before it was interpolated.
    v_one = a_position.w;
    v_value_at_center = a_value;
    v_corner_value = a_value;
    v_missing = a_missing;
}
