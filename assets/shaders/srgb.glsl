// The transfer function of IEC 61966-2-1.

vec3 linear_from_srgb(vec3 stored) {
    return mix(stored / 12.92, pow((stored + 0.055) / 1.055, vec3(2.4)), greaterThan(stored, vec3(0.04045)));
}

// What is brighter than white is cut off.
vec3 srgb_from_linear(vec3 linear) {
    linear = clamp(linear, 1e-9, 1.0);
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
}
