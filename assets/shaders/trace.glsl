// Lets a probe read the figures on the way to a pixel's colour. It comes before every shader, and costs nothing
// outside the PROBE variant, which outputs the one slot that it is asked for. Goes with src/render/probe/tracer.rs.

#if PROBE
// 1, the depth, and 1 on a front face.
const int TRACE_FRAGMENT = 0;
const int TRACE_RESULT = 1;
const int TRACE_NORMAL = 2;
const int TRACE_EMISSION = 3;
const int TRACE_SCENE_AMBIENT = 4;
const int TRACE_LIGHT_SUM = 5;
const int TRACE_PRIMARY = 6;
// st, the level of detail, and the count of anisotropic samples.
const int TRACE_FOOTPRINT = 7;
const int TRACE_TEXEL = 8;
const int TRACE_TEXTURED = 9;
// The colour that the bands multiply, which a diagnostic view may have replaced, and the value.
const int TRACE_UNBANDED = 10;
// The band's colour and its slot.
const int TRACE_BAND = 11;
// The colour under the bands, and an isoline's share of it.
const int TRACE_BANDED = 12;
// Three for each light: its ambient part and its strength, its diffuse part and N.L, and its specular part.
const int TRACE_LIGHTS = 13;

uniform int u_trace_slot;
vec4 traced = vec4(0.0);

#define TRACE(slot, value) traced = u_trace_slot == (slot) ? (value) : traced
#else
#define TRACE(slot, value)
#endif
