#include "fog.glsl"

uniform vec3 u_color;

in float v_eye_z;

out vec4 o_color;

void main() {
    o_color = vec4(fogged(u_color, v_eye_z), 1.0);
}
