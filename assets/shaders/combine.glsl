// GL_COMBINE (OpenGL 2.1, table 3.24). Goes with src/render/materials/environment.rs.

// The codes of the three arguments, and then the function.
uniform vec4 u_combine_rgb[UNITS];
uniform vec4 u_combine_alpha[UNITS];
uniform vec4 u_combine_scale[UNITS];
// What the base format makes of a texel.
uniform mat4 u_format_matrix[UNITS];
uniform vec4 u_format_offset[UNITS];

vec4 in_base_format(int unit, vec4 texel) {
    return u_format_matrix[unit] * texel + u_format_offset[unit];
}

// A code is the input's number, plus 4 for its alpha and 8 for one minus it.
vec4 argument(float code, vec4 texel, vec4 previous, vec4 primary, vec4 constant) {
    int bits = int(code);
    vec4 value = (bits & 2) == 0 ? ((bits & 1) == 0 ? texel : previous) : ((bits & 1) == 0 ? primary : constant);
    value = (bits & 4) != 0 ? value.aaaa : value;
    return (bits & 8) != 0 ? 1.0 - value : value;
}

vec4 combine_function(float function, vec4 a, vec4 b, vec4 c) {
    if (function == 0.0) return a;
    if (function == 1.0) return a * b;
    if (function == 2.0) return a + b;
    if (function == 3.0) return a + b - 0.5;
    if (function == 4.0) return mix(b, a, c);
    if (function == 5.0) return a - b;
    return vec4(4.0 * dot(a.rgb - 0.5, b.rgb - 0.5));
}

vec4 combined(int unit, vec4 texel, vec4 previous, vec4 primary, vec4 constant) {
    vec4 arguments[3];
    for (int i = 0; i < 3; i++) {
        arguments[i].rgb = argument(u_combine_rgb[unit][i], texel, previous, primary, constant).rgb;
        arguments[i].a = argument(u_combine_alpha[unit][i], texel, previous, primary, constant).a;
        TRACE(TRACE_UNIT(unit, 3 + i), arguments[i]);
    }
    vec3 rgb = combine_function(u_combine_rgb[unit].w, arguments[0], arguments[1], arguments[2]).rgb;
    float alpha = combine_function(u_combine_alpha[unit].w, arguments[0], arguments[1], arguments[2]).a;
    return clamp(vec4(rgb, alpha) * u_combine_scale[unit], 0.0, 1.0);
}
