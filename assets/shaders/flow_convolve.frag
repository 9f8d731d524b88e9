// Line integral convolution (Cabral and Leedom, 1993): the mean of noise along the streamline through each pixel.

// The flow's direction in red and green, noise in blue, and the streak's share of u_steps in alpha.
uniform sampler2D u_field;
// The scale and offset from a pixel to its place in u_field.
uniform vec4 u_field_from_pixel;
// One step's length in the coordinates of u_field.
uniform vec2 u_step;
// The steps to each side of the longest streak.
uniform float u_steps;
// With the root of the count of steps, it gives the sum the same spread at any length.
uniform float u_gain;

out vec4 o_color;

// Takes one step, and returns the noise there.
float follow(inout vec2 at, inout vec2 heading, inout vec2 move) {
    at += move * u_step;
    vec4 field = textureLod(u_field, at, 0.0);
    vec2 direction = 2.0 * field.xy - 1.0;
    // A streak keeps its heading off the surface and through a sink. Stopping there would leave a blot.
    direction = dot(direction, direction) < 0.25 ? heading : dot(direction, heading) < 0.0 ? -direction : direction;
    // The two-step rule of Adams and Bashforth follows a curve at no further sample.
    move = 1.5 * direction - 0.5 * heading;
    heading = direction;
    return field.b - 0.5;
}

void main() {
    vec2 ahead = gl_FragCoord.xy * u_field_from_pixel.xy + u_field_from_pixel.zw;
    vec2 behind = ahead;
    vec4 field = textureLod(u_field, ahead, 0.0);
    float steps = field.a * u_steps;
    vec2 forward = 2.0 * field.xy - 1.0;
    vec2 backward = -forward;
    vec2 next = forward;
    vec2 last = backward;
    float sum = field.b - 0.5;
    for (float count = 1.0; count < steps; count++) {
        // A weight that falls smoothly to 0 leaves no ripple along a streak.
        float weight = 1.0 - count * count / (steps * steps);
        sum += weight * (follow(ahead, forward, next) + follow(behind, backward, last));
    }
    float streak = steps > 0.0 ? sum * u_gain * inversesqrt(steps) : 0.0;
    o_color = vec4(0.5 + 0.5 * streak * inversesqrt(1.0 + streak * streak));
}
