// What the surface's vertex shader hands to its fragment shader. The linker drops those that a variant does not read.

VARYING vec4 v_front;
VARYING vec4 v_back;
#if PROBE
VARYING vec4 v_front_traced;
VARYING vec4 v_back_traced;
#endif
VARYING vec3 v_position;
VARYING vec3 v_normal;
VARYING vec4 v_color;
VARYING vec2 v_uv;
VARYING vec2 v_st;
// With multisampling, a pixel's centre can lie outside the triangle, where the value would be one that the data lacks.
centroid VARYING float v_value;
centroid VARYING float v_missing;
// Always 1, but for a driver that corrects centroids for perspective with the depth at the pixel's centre.
centroid VARYING float v_unit;
VARYING float v_value_at_center;
flat VARYING float v_corner_value;
