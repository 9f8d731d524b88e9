layout(location = 0) in vec3 a_position;

uniform mat4 u_clip_from_mesh;

void main() {
    gl_Position = u_clip_from_mesh * vec4(a_position, 1.0);
}
