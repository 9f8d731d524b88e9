// Laying a map or a decal over the colour so far. Goes with src/render/materials/overlay.rs.

// The opacity, and the weights of the lit white and of the colour below in what the picture is multiplied by.
uniform vec3 u_overlay[UNITS];

// The colour of a white surface here. It stays 1 where the lights come after the textures.
vec3 white_lit = vec3(1.0);

// It must come before the surface's own primary_color, whose highlight and traced figures are the ones that count.
void light_white(vec3 normal, vec3 position) {
#if OVERLAID
    white_lit = primary_color(Material(vec3(1.0), vec4(1.0), vec3(0.0), vec3(0.0), 0.0), normal, position).rgb;
#endif
}

// The picture's alpha lets the colour below through, and never the background.
vec4 overlaid(int unit, vec4 previous, vec4 texel, vec2 st) {
#if OVERLAID
    float covered = coverage(unit, st);
    vec3 terms = u_overlay[unit];
    vec3 factor = mix(mix(vec3(1.0), white_lit, terms.y), previous.rgb, terms.z);
    float share = covered * texel.a * terms.x;
    vec3 result = share > 0.0 ? mix(previous.rgb, factor * texel.rgb, share) : previous.rgb;
    // A diagnostic view shows no decal, so nothing covers its bands.
    if (DIAGNOSTIC == 0 && OF_UNIT(TEX_GEN, unit) == PROJECTED && share * (1.0 - terms.z) > 0.0) {
        under_decals = mix(under_decals, 1.0, share);
        of_decals = 1.0 - (1.0 - of_decals) * (1.0 - share) * previous.rgb / max(result, 1e-6);
    }
    TRACE(TRACE_UNIT(unit, 3), vec4(factor, covered));
    return vec4(result, previous.a);
#else
    return previous;
#endif
}
