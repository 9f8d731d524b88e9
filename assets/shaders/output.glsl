// The last steps of every drawable's fragment: fog, the tests, and the form that blending takes.

#include "fog.glsl"

// The values of BLENDS. Without it, a fragment is opaque.
const int BY_ALPHA = 1;
const int PREMULTIPLIED = 2;
const int LIGHT_BY_ALPHA = 3;
const int LIGHT = 4;

// Fragments with alpha outside this range are dropped.
uniform vec2 u_kept_alpha;
// The depth of the layer that was peeled last.
uniform sampler2D u_peeled_depth;

layout(location = 0) out vec4 o_color;

void put(vec4 color, float eye_z, float depth, bool shows_front) {
    color.rgb = fogged(color.rgb, eye_z);
#if SEPARATE_SPECULAR
    color.rgb = min(color.rgb, 1.0);
#endif
    TRACE(TRACE_FRAGMENT, vec4(1.0, depth, shows_front, color.a));
    TRACE(TRACE_RESULT, color);
#if PROBE
    o_color = traced;
#else
#if DISCARDS
    if (color.a < u_kept_alpha.x || color.a > u_kept_alpha.y) discard;
#endif
#if PEELS
    if (depth <= texelFetch(u_peeled_depth, ivec2(gl_FragCoord.xy), 0).r) discard;
#endif
    vec3 weighted = BLENDS == BY_ALPHA || BLENDS == LIGHT_BY_ALPHA ? color.rgb * color.a : color.rgb;
    // Added light covers a clear background by its brightness.
    float brightness = max(max(weighted.r, weighted.g), weighted.b);
    o_color = vec4(weighted, BLENDS == 0 ? 1.0 : BLENDS <= PREMULTIPLIED ? color.a : brightness);
#endif
}
