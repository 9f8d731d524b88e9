// The texture functions of OpenGL 2.1 (tables 3.22 and 3.23).
// Luminance arrives in red, green and blue, and a missing alpha as 1, so only replace needs to know the base format.

const int REPLACE = 0;
const int MODULATE = 1;
const int DECAL = 2;
const int BLEND = 3;
const int ADD = 4;
// Replace, with a picture that has no alpha.
const int REPLACE_COLOR = 5;
// See combine.glsl, which also serves any mode on a base format that is not the picture's own.
const int COMBINE = 6;

vec4 environment(int mode, vec4 primary, vec4 texel, vec3 env_color) {
    if (mode == REPLACE) return texel;
    if (mode == REPLACE_COLOR) return vec4(texel.rgb, primary.a);
    if (mode == DECAL) return vec4(mix(primary.rgb, texel.rgb, texel.a), primary.a);
    if (mode == BLEND) return vec4(mix(primary.rgb, env_color, texel.rgb), primary.a * texel.a);
    if (mode == ADD) return vec4(min(primary.rgb + texel.rgb, 1.0), primary.a * texel.a);
    return primary * texel;
}
