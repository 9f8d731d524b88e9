#include "lighting.glsl"
#include "material.glsl"

layout(location = 0) in vec4 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_color;
layout(location = 4) in float a_value;
layout(location = 5) in float a_missing;

uniform mat4 u_clip_from_mesh;
uniform mat4 u_eye_from_mesh;
uniform mat3 u_eye_from_normal;
uniform mat3 u_st_from_uv;

#define VARYING out
#include "varyings.glsl"

void main() {
    gl_Position = u_clip_from_mesh * a_position;
    vec3 position = (u_eye_from_mesh * a_position).xyz;
    vec3 normal = HAS_NORMALS != 0 ? u_eye_from_normal * a_normal : vec3(0.0, 0.0, 1.0);
    normal *= inversesqrt(max(dot(normal, normal), 1e-36));
#if LIT_AT_VERTICES
    Material material = HAS_COLORS != 0 ? tinted(part_material(), a_color) : part_material();
    v_front = primary_color(material, normal, position);
#if PROBE
    v_front_traced = traced;
#endif
    v_back = TWO_SIDED != 0 ? primary_color(material, -normal, position) : v_front;
#if PROBE
    v_back_traced = traced;
#endif
#else
    v_position = position;
    v_normal = normal;
    v_color = a_color;
#endif
    v_uv = a_uv;
    v_st = (u_st_from_uv * vec3(a_uv, 1.0)).xy;
    v_value = a_value;
    // A constant would be folded away before it was interpolated.
    v_unit = a_position.w;
    v_value_at_center = a_value;
    v_corner_value = a_value;
    v_missing = a_missing;
}
