// Where a fragment lies on a map or a decal, and whether that shows there. Goes with src/filters/overlay.

// From eye space, or on a globe from uv. For a map, it gives st or a place in the warp. For a decal, x and y over w
// are st, and z runs from 0 to 1 over its reach.
uniform mat4 u_placement[UNITS];
// For a map: its period in s, and 1 if it goes right round.
// For a decal: the projector in eye space, or the direction toward it.
uniform vec4 u_placement_terms[UNITS];
// A map's warp, or the least z on which a decal falls.
uniform sampler2D u_placement_table[UNITS];
uniform float u_table_side[UNITS];

// A sampler that is so much as named takes one of the driver's few texture units.
#define HAS_TABLE(unit) (OF_UNIT(TEX_GEN, unit) >= 8 || (OF_UNIT(TEX_GEN, unit) & 5) == 5)

// GLSL 3.30 takes only a constant as the index of a sampler.
vec4 table_entry(int unit, ivec2 at) {
#if HAS_TABLE(3)
    if (unit == 3) return texelFetch(u_placement_table[3], at, 0);
#endif
#if HAS_TABLE(2)
    if (unit == 2) return texelFetch(u_placement_table[2], at, 0);
#endif
#if HAS_TABLE(1)
    if (unit == 1) return texelFetch(u_placement_table[1], at, 0);
#endif
#if HAS_TABLE(0)
    if (unit == 0) return texelFetch(u_placement_table[0], at, 0);
#endif
    return vec4(0.0);
}

// 0 where the st that overlay_st last gave stands for no place, or the projector's light does not get to the fragment.
float reached = 1.0;

vec2 nearest_turn(vec2 st, float near, float period) {
    return period > 0.0 ? vec2(st.x - period * round((st.x - near) / period), st.y) : st;
}

// The hardware's own filter has weights of only eight bits, so the corners are blended here.
vec2 warped(int unit, vec2 at, float period) {
    vec2 cell = clamp(floor(at), 0.0, u_table_side[unit] - 2.0);
    vec2 within = at - cell;
    vec2 first = table_entry(unit, ivec2(cell)).xy;
    vec2 right = nearest_turn(table_entry(unit, ivec2(cell) + ivec2(1, 0)).xy - first, 0.0, period);
    vec2 above = nearest_turn(table_entry(unit, ivec2(cell) + ivec2(0, 1)).xy - first, 0.0, period);
    vec2 across = nearest_turn(table_entry(unit, ivec2(cell) + ivec2(1, 1)).xy - first, 0.0, period);
    vec2 span = max(max(abs(right), abs(above)), abs(across));
    vec2 outward = abs(within - 0.5);
    reached = float(first.x < 1e8 && max(span.x, span.y) <= 0.51 && max(outward.x, outward.y) <= 1.0);
    return first + mix(right * within.x, mix(above, across, within.x), within.y);
}

vec2 decal_st(int unit, vec4 at, vec4 projector) {
    vec2 st = at.xy / max(at.w, 1e-6);
    float side = u_table_side[unit];
    float least = table_entry(unit, ivec2(clamp(st * side, 0.0, side - 1.0))).x;
    reached = float(at.w > 0.0 && at.z >= least && at.z <= 1.0);
#if !WIREFRAME
    // The side that is seen must face the projector. The smooth normal fades it out where it would smear.
    vec3 toward = normalize(projector.xyz - v_position * projector.w);
    vec3 facet = facet_normal();
    vec3 normal = lit_normal();
    float cosine = dot(normal, toward) * (dot(normal, facet) < 0.0 ? -1.0 : 1.0);
    reached *= dot(facet, toward) > 0.02 ? smoothstep(0.05, 0.2, cosine) : 0.0;
#endif
    return st;
}

vec2 overlay_st(int unit) {
    int mode = OF_UNIT(TEX_GEN, unit);
    vec4 terms = u_placement_terms[unit];
    vec4 at = u_placement[unit] * ((mode & ON_GLOBE) != 0 ? vec4(v_uv, 0.0, 1.0) : vec4(v_position, 1.0));
    if (mode == PROJECTED) return decal_st(unit, at, terms);
    reached = 1.0;
    vec2 st = (mode & WARPED) != 0 ? warped(unit, at.xy, terms.x) : at.xy;
    return nearest_turn(st, 0.5, terms.x * (1.0 - terms.y));
}

// How much of the pixel the picture covers. Its edge fades outward, so that maps which abut leave no seam.
float coverage(int unit, vec2 st) {
    vec2 inward = (0.5 - abs(st - 0.5)) / clamp(fwidth(st), 1e-12, 0.01);
    bool is_ring = OF_UNIT(TEX_GEN, unit) != PROJECTED && u_placement_terms[unit].y > 0.0;
    return reached > 0.0 ? reached * clamp(min(is_ring ? 0.0 : inward.x, inward.y) + 1.0, 0.0, 1.0) : 0.0;
}
