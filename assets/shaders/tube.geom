// Widens a segment into a quad on the screen, since core OpenGL has no wide lines. Where its line runs on smoothly,
// it shares a mitred edge with its neighbour. Any other end is rounded.

layout(lines_adjacency) in;
layout(triangle_strip, max_vertices = 12) out;

// Half of the framebuffer's size and the line's radius, in pixels.
uniform vec2 u_half_size;
uniform float u_radius;

in vec4 g_point[];
in vec4 g_color[];
in float g_missing[];

invariant gl_Position;
#define VARYING out
#include "varyings.glsl"

// The cosine of the sharpest turn that is mitred.
const float SMOOTH_TURN = 0.75;
// The corners of a rounded end, as the cosine and sine of their angle from the axis.
const vec2 TIP = vec2(0.9239, 0.3827);
const vec2 SHOULDER = vec2(0.5556, 0.8315);

struct End {
    vec4 clip;
    vec4 point;
    vec4 color;
    // At right angles to the line, toward the viewer.
    vec3 up;
    // The unit offset to its left side, and how much a mitre lengthens that.
    vec2 side;
    float stretch;
    bool is_mitred;
};

float past_near_plane(vec4 clip) {
    return clip.z + clip.w;
}

// The unit direction on the screen, or zero if there is none.
vec2 direction(vec4 from, vec4 to) {
    vec2 pixels = (to.xy / to.w - from.xy / from.w) * u_half_size;
    float squared = dot(pixels, pixels);
    return squared > 1e-6 ? pixels * inversesqrt(squared) : vec2(0.0);
}

vec2 left_of(vec2 along) {
    return vec2(-along.y, along.x);
}

// `onward` is the neighbour's direction, and `chord` the line's direction there in eye space.
End joined(End end, vec2 along, vec2 onward, bool may_join, vec3 own_chord, vec3 chord) {
    end.is_mitred = may_join && dot(along, onward) > SMOOTH_TURN;
    vec2 middle = end.is_mitred ? normalize(along + onward) : along;
    end.side = left_of(middle);
    end.stretch = 1.0 / dot(middle, along);
    vec3 tangent = end.is_mitred ? chord : own_chord;
    tangent *= inversesqrt(max(dot(tangent, tangent), 1e-36));
    // Leaning a little less than a real tube does keeps one that points at the viewer from going black.
    end.up = normalize(vec3(0.0, 0.0, 1.0) - 0.8 * tangent.z * tangent);
    return end;
}

void emit(End end, vec2 offset) {
    gl_Position = end.clip;
    gl_Position.xy += offset * (end.stretch * u_radius * end.clip.w) / u_half_size;
    v_offset = offset;
    v_position = end.point.xyz;
    v_normal = end.up;
    v_color = end.color;
    v_value = v_value_at_center = v_corner_value = end.point.w;
    v_one = end.stretch > 0.0 ? 1.0 : 0.0;
    v_missing = max(g_missing[1], g_missing[2]);
    v_front = v_back = vec4(0.0);
    v_front_secondary = v_back_secondary = v_flow = vec3(0.0);
#if PROBE
    v_front_traced = v_back_traced = vec4(0.0);
#endif
    v_uv = v_st[0] = vec2(0.0);
    v_w = 1.0;
    EmitVertex();
}

void emit_pair(End end, vec2 outward, vec2 corner) {
    emit(end, corner.x * outward + corner.y * end.side);
    emit(end, corner.x * outward - corner.y * end.side);
}

void main() {
    vec4 before = gl_in[0].gl_Position;
    vec4 first = gl_in[1].gl_Position;
    vec4 second = gl_in[2].gl_Position;
    vec4 after = gl_in[3].gl_Position;
    vec2 past = vec2(past_near_plane(first), past_near_plane(second));
    if (max(past.x, past.y) <= 0.0) return;

    // What lies behind the eye has no place on the screen, so the segment is cut at the near plane first.
    float cut = past.x / (past.x - past.y);
    End a;
    End b;
    a.clip = past.x < 0.0 ? mix(first, second, cut) : first;
    a.point = past.x < 0.0 ? mix(g_point[1], g_point[2], cut) : g_point[1];
    a.color = past.x < 0.0 ? mix(g_color[1], g_color[2], cut) : g_color[1];
    b.clip = past.y < 0.0 ? mix(first, second, cut) : second;
    b.point = past.y < 0.0 ? mix(g_point[1], g_point[2], cut) : g_point[2];
    b.color = past.y < 0.0 ? mix(g_color[1], g_color[2], cut) : g_color[2];

    vec2 along = direction(a.clip, b.clip);
    bool may_join = along != vec2(0.0) && min(past.x, past.y) > 0.0;
    along = along != vec2(0.0) ? along : vec2(1.0, 0.0);
    vec3 chord = g_point[2].xyz - g_point[1].xyz;
    a = joined(a, along, direction(before, first), may_join && past_near_plane(before) > 0.0, chord, g_point[2].xyz - g_point[0].xyz);
    b = joined(b, along, direction(second, after), may_join && past_near_plane(after) > 0.0, chord, g_point[3].xyz - g_point[1].xyz);

    if (!a.is_mitred) {
        emit_pair(a, -along, TIP);
        emit_pair(a, -along, SHOULDER);
    }
    emit_pair(a, along, vec2(0.0, 1.0));
    emit_pair(b, along, vec2(0.0, 1.0));
    if (!b.is_mitred) {
        emit_pair(b, along, SHOULDER);
        emit_pair(b, along, TIP);
    }
}
