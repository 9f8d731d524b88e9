// Shades a cloud from the picture that src/render/points made of it.

#include "lighting.glsl"
#include "material.glsl"
#include "bands.glsl"
#include "output.glsl"

// The vertex colour times the depth shading. Alpha is 0 where there is no point.
uniform sampler2D u_point_color;
uniform sampler2D u_point_eye_z;
// The greatest float where it is missing.
uniform sampler2D u_point_value;
// The framebuffer's pixel at which these textures start, and their texels to a pixel.
uniform vec3 u_point_origin;
// Clip z and w are each eye z times one of these, plus the next.
uniform vec4 u_clip_from_eye_z;

void main() {
    ivec2 pixel = ivec2((gl_FragCoord.xy - u_point_origin.xy) * u_point_origin.z);
    vec4 color = texelFetch(u_point_color, pixel, 0);
    if (color.a == 0.0) discard;
    float eye_z = texelFetch(u_point_eye_z, pixel, 0).r;
    color *= clamp(u_material_diffuse, 0.0, 1.0);
    TRACE(TRACE_NORMAL, vec4(0.0, 0.0, 1.0, 0.0));
    TRACE(TRACE_PRIMARY, color);
#if BANDED
    float value = texelFetch(u_point_value, pixel, 0).r;
    TRACE(TRACE_UNBANDED, vec4(color.rgb, value));
    color = banded(color, value, 0.0, value > 1e38);
#endif
    vec2 clip = eye_z * u_clip_from_eye_z.xz + u_clip_from_eye_z.yw;
    float depth = max(0.5 * clip.x / clip.y + 0.5, 1e-7);
    gl_FragDepth = depth;
    put(color, eye_z, depth, true);
}
