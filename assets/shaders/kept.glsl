// The G-buffer. Goes with src/render/passes/g_buffer/kept.rs.

uniform sampler2D u_kept_texel;
// Alpha is over a half where the value is missing. From src/render/raster, its lowest bit is set on a back face.
uniform sampler2D u_kept_normal;
uniform sampler2D u_kept_value;
// Eye z, and the value's slope.
uniform sampler2D u_kept_extra;
uniform sampler2D u_kept_vertex_color;
// The number of the batch.
uniform sampler2D u_kept_material;
// The next four come only from src/render/raster. A change is to the next pixel, along each axis.
uniform sampler2D u_kept_z_changes;
uniform sampler2D u_kept_uv;
// Each has the upper halves of two floats.
uniform sampler2D u_kept_uv_changes;
uniform sampler2D u_kept_tangent;
// Eye x and y are (pixel * scale + offset) * (z * depth.x + depth.y).
uniform vec4 u_eye_from_pixel;
uniform vec2 u_eye_depth;

vec4 kept(sampler2D pixels) {
    return texelFetch(pixels, ivec2(gl_FragCoord.xy), 0);
}

// The point at eye `z` that shows `offset` pixels from this one.
vec3 kept_position(vec2 offset, float z) {
    vec2 sideways = (gl_FragCoord.xy + offset) * u_eye_from_pixel.xy + u_eye_from_pixel.zw;
    return vec3(sideways * (z * u_eye_depth.x + u_eye_depth.y), z);
}

mat2 kept_uv_changes() {
    uvec2 bits = floatBitsToUint(kept(u_kept_uv_changes).xy);
    return mat2(uintBitsToFloat(uvec4(bits & 0xffff0000u, bits << 16).xzyw));
}
