layout(location = 0) in vec3 a_position;

uniform mat4 u_clip_from_mesh;
uniform mat4 u_eye_from_mesh;

out float v_eye_z;
invariant gl_Position;

void main() {
    gl_Position = u_clip_from_mesh * vec4(a_position, 1.0);
    v_eye_z = (u_eye_from_mesh * vec4(a_position, 1.0)).z;
}
