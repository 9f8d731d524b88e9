// The flow texture's two parts in a surface's shader. Goes with src/render/flow.

// The streaks, with 0.5 for none, and the scale and offset from a pixel to its place among them.
uniform sampler2D u_streaks;
uniform vec4 u_streaks_from_pixel;
uniform float u_streak_contrast;
// This drawable's streak length, as a share of the longest.
uniform float u_streak_share;
// 1 in perspective.
uniform float u_perspective;

// The unit direction on the screen of the part of `flow` that lies in the surface, and the streak's length in alpha.
vec4 flow_direction(vec3 flow, vec3 normal, vec3 position) {
    // Squares of a field's own numbers could overflow or underflow.
    float largest = max(max(abs(flow.x), abs(flow.y)), abs(flow.z));
    flow /= largest;
    flow -= dot(flow, normal) * normal;
    vec2 on_screen = flow.xy - (u_perspective > 0.0 ? position.xy * (flow.z / position.z) : vec2(0.0));
    bool flows = largest > 0.0 && dot(on_screen, on_screen) > 1e-9;
    return flows ? vec4(0.5 * normalize(on_screen) + 0.5, 0.0, u_streak_share) : vec4(0.5, 0.5, 0.0, 0.0);
}

// Dark streaks scale a colour and light ones tint it, so both keep its hue and show on black and white alike.
vec3 streaked(vec3 color, float strength) {
    float streak = 2.0 * textureLod(u_streaks, gl_FragCoord.xy * u_streaks_from_pixel.xy + u_streaks_from_pixel.zw, 0.0).r - 1.0;
    float amount = streak * strength * u_streak_contrast;
    color = amount < 0.0 ? color * max(1.0 + 0.8 * amount, 0.0) : mix(color, vec3(1.0), min(0.55 * amount, 1.0));
    TRACE(TRACE_STREAKED, vec4(color, streak));
    return color;
}
