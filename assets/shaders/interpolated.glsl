// What a fragment of a triangle or a line works out from its varyings.

#include "coordinates.glsl"

#if KEPT
#include "kept_varyings.glsl"
#else
#define VARYING in
#include "varyings.glsl"
#define is_front gl_FrontFacing
#define position_from_pixel mat2x3(dFdx(v_position), dFdy(v_position))
#endif

// The unit normal of the side that faces the viewer.
vec3 facet_normal() {
    // Each side is normalised first, or the product underflows for a tiny model.
    return normalize(cross(normalize(position_from_pixel[0]), normalize(position_from_pixel[1])));
}

#if TUBE
// How far a round tube rises toward the viewer, in radii.
float tube_height() {
    return sqrt(max(1.0 - dot(v_offset, v_offset), 0.0));
}
#endif

// The unit normal that lighting uses.
vec3 lit_normal() {
#if TUBE
    return normalize(vec3(v_offset, 1e-3) + tube_height() * v_normal);
#elif HAS_NORMALS
    vec3 normal = v_normal * inversesqrt(max(dot(v_normal, v_normal), 1e-36));
    return TWO_SIDED == 0 || is_front ? normal : -normal;
#elif WIREFRAME
    // A line has no face to take a normal from.
    return vec3(0.0, 0.0, 1.0);
#else
    vec3 normal = facet_normal();
    return TWO_SIDED != 0 || is_front ? normal : -normal;
#endif
}

#if OVERLAID
#include "placement.glsl"
#endif

#if KEPT
vec2 st_of(int unit) {
#if OVERLAID
    if (OF_UNIT(TEX_GEN, unit) >= MAP) {
        vec3 position = v_position;
        vec2 uv = v_uv;
        for (int axis = 0; axis < 2; axis++) {
            v_position = position + position_from_pixel[axis];
            v_uv = uv + uv_from_pixel[axis];
            st_from_pixel[axis] = overlay_st(unit);
        }
        v_position = position;
        v_uv = uv;
        vec2 st = overlay_st(unit);
        st_from_pixel -= mat2(st, st);
        return st;
    }
#endif
    st_from_pixel = mat2(u_st_from_uv[unit]) * uv_from_pixel;
    return placed(unit, v_uv);
}
#else
vec2 st_of(int unit) {
#if OVERLAID
    if (OF_UNIT(TEX_GEN, unit) >= MAP) return overlay_st(unit);
#endif
    if (OF_UNIT(TEX_GEN, unit) == FACET_SPHERE_MAP) return placed(unit, sphere_map(v_position, lit_normal()));
    return OF_UNIT(AFFINE, unit) != 0 ? v_st[unit] / v_w : v_st[unit];
}
#endif
