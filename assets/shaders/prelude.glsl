// It comes before every shader, after the switches of src/render/shaders.rs.

// An array cannot be empty.
#if UNIT_COUNT > 0
#define UNITS UNIT_COUNT
#else
#define UNITS 1
#endif
// The units of a physically based material's maps come after those of its layers.
#define LAYER_COUNT (UNIT_COUNT - MAP_UNITS)
// Some switches have four bits for each texture unit. `unit` is always a constant, so the unused code is dropped.
#define OF_UNIT(bits, unit) ((bits) >> 4 * (unit) & 15)

// TRACE lets a probe read the figures on the way to a pixel's colour. It costs nothing outside the PROBE variant,
// which outputs the one slot that it is asked for. Goes with src/render/probe/tracer.rs.
#if PROBE
// 1, the depth, 1 on a front face, and the alpha that decides whether it is kept.
const int TRACE_FRAGMENT = 0;
const int TRACE_RESULT = 1;
const int TRACE_NORMAL = 2;
const int TRACE_EMISSION = 3;
const int TRACE_SCENE_AMBIENT = 4;
const int TRACE_LIGHT_SUM = 5;
const int TRACE_PRIMARY = 6;
// The colour that the bands multiply, which a diagnostic view may have replaced, and the value.
const int TRACE_UNBANDED = 7;
// The band's colour and its slot.
const int TRACE_BAND = 8;
// The colour under the bands, and an isoline's share of it.
const int TRACE_BANDED = 9;
// The colour with the flow texture, and the streak from -1 to 1.
const int TRACE_STREAKED = 10;
const int TRACE_SECONDARY = 11;
// The colour with the secondary one added.
const int TRACE_COLOR_SUM = 12;
// The colour with the graticule, and the graticule's share of it.
const int TRACE_GRATICULE = 13;
// The distance from the eye, and the fog factor.
const int TRACE_FOG = 14;
// The next six are of physically based shading, and their colours are linear. The first is what the picture multiplies.
const int TRACE_FACTOR = 15;
const int TRACE_BASE_COLOR = 16;
// Metal, roughness, occlusion and N.V.
const int TRACE_FINISH = 17;
// What a non-metal reflects head-on.
const int TRACE_REFLECTANCE = 18;
const int TRACE_ENVIRONMENT_DIFFUSE = 19;
const int TRACE_ENVIRONMENT_SPECULAR = 20;
// Seven for each texture unit: st with the level of detail and the count of anisotropic samples, the sample, the
// environment's result, a combiner's three arguments, and the level of detail that weighs the mip levels.
#define TRACE_UNIT(unit, figure) (21 + 7 * (unit) + (figure))
// Three for each light: its ambient part and its strength, its diffuse part and N.L, and its specular part.
const int TRACE_LIGHTS = TRACE_UNIT(UNIT_COUNT, 0);

uniform int u_trace_slot;
vec4 traced = vec4(0.0);

#define TRACE(slot, value) traced = u_trace_slot == (slot) ? (value) : traced
#else
#define TRACE(slot, value)
#endif
