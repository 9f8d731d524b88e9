// What surface.frag is handed. Each stage before it writes all of them, and the linker drops those that go unread.

#if FLAT_COLORS
#define COLOR_VARYING flat VARYING
#else
#define COLOR_VARYING VARYING
#endif

// The colours that were lit at the vertices, for each side.
COLOR_VARYING vec4 v_front;
COLOR_VARYING vec4 v_back;
COLOR_VARYING vec3 v_front_secondary;
COLOR_VARYING vec3 v_back_secondary;
#if PROBE
COLOR_VARYING vec4 v_front_traced;
COLOR_VARYING vec4 v_back_traced;
#endif
COLOR_VARYING vec4 v_color;
// In eye space.
VARYING vec3 v_position;
VARYING vec3 v_normal;
VARYING vec3 v_flow;
#if PBR
VARYING vec4 v_tangent;
#endif
VARYING vec2 v_uv;
// An affine unit's is multiplied by v_w. Dividing by that again undoes the correction for perspective.
VARYING vec2 v_st[UNITS];
VARYING float v_w;
// With multisampling, a pixel's centre can lie outside the triangle, where the value would be one that the data lacks.
centroid VARYING float v_value;
centroid VARYING float v_missing;
// Always 1, but for a driver that corrects centroids for perspective with the depth at the pixel's centre.
centroid VARYING float v_one;
VARYING float v_value_at_center;
flat VARYING float v_corner_value;
#if TUBE
// From the line's axis, in radii along the screen's axes.
noperspective VARYING vec2 v_offset;
#endif
