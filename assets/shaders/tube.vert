layout(location = 0) in vec4 a_position;
layout(location = 3) in vec4 a_color;
layout(location = 4) in float a_value;
layout(location = 5) in float a_missing;

uniform mat4 u_clip_from_mesh;
uniform mat4 u_eye_from_mesh;

invariant gl_Position;
// The position in eye space, and the value.
out vec4 g_point;
out vec4 g_color;
out float g_missing;

void main() {
    gl_Position = u_clip_from_mesh * a_position;
    g_point = vec4((u_eye_from_mesh * a_position).xyz, a_value);
    g_color = a_color;
    g_missing = a_missing;
}
