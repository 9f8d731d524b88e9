// Adds noise to the blue of the flow's directions, so that each step of the convolution takes one sample.

uniform sampler2D u_noise;
// It is fixed to the whole picture, so that tiles and larger scales show the same streaks.
uniform mat3 u_noise_from_pixel;

out vec4 o_color;

void main() {
    o_color = vec4(0.0, 0.0, textureLod(u_noise, (u_noise_from_pixel * vec3(gl_FragCoord.xy, 1.0)).xy, 0.0).r, 0.0);
}
