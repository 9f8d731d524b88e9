// Sampling the picture. `st` has t = 0 at the picture's top row, as it is stored.

uniform sampler2D u_picture;
uniform vec2 u_picture_size;
// The level of the picture that is level 0 of `u_picture`.
uniform float u_first_level;
uniform float u_anisotropy;
// How many drawn pixels make one side of a final pixel, so that supersampling picks the same mip level.
uniform float u_supersampling;

#if TILED
#include "tiles.glsl"
#endif

// One filtered sample at a level of detail.
vec4 sample_level(vec2 st, float lod) {
#if TILED
    return sample_tiles(st, lod);
#else
    return textureLod(u_picture, st, lod - u_first_level);
#endif
}

// How a pixel lies on the picture: the level of detail, and the samples along its longer side.
struct Footprint {
    float lod;
    float taps;
    vec2 longer_side;
};

Footprint footprint(vec2 st) {
    vec2 across = dFdx(st) * u_supersampling;
    vec2 down = dFdy(st) * u_supersampling;
    float x = dot(across * u_picture_size, across * u_picture_size);
    float y = dot(down * u_picture_size, down * u_picture_size);
    float longer = max(max(x, y), 1e-30);
#if ANISOTROPIC
    // EXT_texture_filter_anisotropic's scheme, done here so that it needs no extension and works on tiles.
    float taps = clamp(ceil(sqrt(longer / max(min(x, y), 1.0)) - 0.01), 1.0, u_anisotropy);
    return Footprint(0.5 * log2(longer / (taps * taps)), taps, x > y ? across : down);
#else
    return Footprint(0.5 * log2(longer), 1.0, vec2(0.0));
#endif
}

vec4 sample_picture(vec2 st) {
    Footprint pixel = footprint(st);
    TRACE(TRACE_FOOTPRINT, vec4(st, pixel.lod, pixel.taps));
#if ANISOTROPIC
    vec4 sum = vec4(0.0);
    for (float tap = 0.5; tap < pixel.taps; tap++) {
        sum += sample_level(st + (tap / pixel.taps - 0.5) * pixel.longer_side, pixel.lod);
    }
    return sum / pixel.taps;
#elif LEVEL_PER_QUAD && !TILED
    // For drafts. The driver's own level is shared by four pixels, which a software rasteriser samples far faster.
    return texture(u_picture, st);
#else
    // Mesa's fixed-function pipeline takes a logarithm that runs straight between half levels. OpenGL allows either,
    // and the true one would weigh two levels up to 4% differently.
    return sample_level(st, 0.5 * (floor(2.0 * pixel.lod) + exp2(fract(2.0 * pixel.lod)) - 1.0));
#endif
}
