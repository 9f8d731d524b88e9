// OpenGL 2.1, section 3.10. FOG is 1 for linear, 2 for exp and 3 for exp2.

uniform vec3 u_fog_color;
// The end, one over the distance from the start to the end, and the density.
uniform vec3 u_fog;

vec3 fogged(vec3 color, float eye_z) {
#if FOG
    float distance = abs(eye_z);
    float thickness = u_fog.z * distance;
    float linear = (u_fog.x - distance) * u_fog.y;
    float factor = clamp(FOG == 1 ? linear : exp(FOG == 2 ? -thickness : -thickness * thickness), 0.0, 1.0);
    TRACE(TRACE_FOG, vec4(distance, factor, 0.0, 0.0));
    return mix(u_fog_color, color, factor);
#else
    return color;
#endif
}
