// Sampling a texture unit's picture. `st` has t = 0 at the picture's top row, as it is stored.

// For a tiled picture, its table of slots. See tiles.glsl.
uniform sampler2D u_picture[UNITS];
uniform vec2 u_picture_size[UNITS];
// The level of the picture that is level 0 of u_picture.
uniform float u_first_level[UNITS];
uniform float u_anisotropy[UNITS];
uniform float u_lod_bias[UNITS];
// How many drawn pixels make one side of a final pixel, so that supersampling picks the same mip level.
uniform float u_supersampling;

#if TILED
#include "tiles.glsl"
#endif

float lod_bias(int unit) {
    return OF_UNIT(BIASED, unit) != 0 ? u_lod_bias[unit] : 0.0;
}

// One filtered sample at a level of detail.
vec4 sample_level(int unit, sampler2D picture, vec2 st, float lod) {
    TRACE(TRACE_UNIT(unit, 6), vec4(lod));
#if TILED
    if (OF_UNIT(TILED, unit) != 0) return sample_tiles(unit, picture, st, lod);
#endif
    return textureLod(picture, st, lod - u_first_level[unit]);
}

// How a pixel lies on the picture: the level of detail before the bias, and the samples along its longer side.
struct Footprint {
    float lod;
    float taps;
    vec2 longer_side;
};

Footprint footprint(int unit, vec2 st) {
    vec2 across = dFdx(st) * u_supersampling;
    vec2 down = dFdy(st) * u_supersampling;
    vec2 size = u_picture_size[unit];
    float x = dot(across * size, across * size);
    float y = dot(down * size, down * size);
    float longer = max(max(x, y), 1e-30);
    if (OF_UNIT(ANISOTROPIC, unit) == 0) return Footprint(0.5 * log2(longer), 1.0, vec2(0.0));
    // EXT_texture_filter_anisotropic's scheme, done here so that it needs no extension and works on tiles.
    float taps = clamp(ceil(sqrt(longer / max(min(x, y), 1.0)) - 0.01), 1.0, u_anisotropy[unit]);
    return Footprint(0.5 * log2(longer / (taps * taps)), taps, x > y ? across : down);
}

vec4 sample_picture(int unit, sampler2D picture, vec2 st) {
    Footprint pixel = footprint(unit, st);
    TRACE(TRACE_UNIT(unit, 0), vec4(st, pixel.lod + lod_bias(unit), pixel.taps));
#if ANISOTROPIC
    if (OF_UNIT(ANISOTROPIC, unit) != 0) {
        vec4 sum = vec4(0.0);
        for (float tap = 0.5; tap < pixel.taps; tap++) {
            vec2 at = st + (tap / pixel.taps - 0.5) * pixel.longer_side;
            sum += sample_level(unit, picture, at, pixel.lod + lod_bias(unit));
        }
        return sum / pixel.taps;
    }
#endif
    // For drafts. The driver's own level is shared by four pixels, which a software rasteriser samples far faster.
    if (LEVEL_PER_QUAD != 0 && OF_UNIT(TILED | BIASED, unit) == 0) return texture(picture, st);
    // Mesa's fixed-function pipeline takes a logarithm that runs straight between half levels. OpenGL allows either,
    // and the true one would weigh two levels up to 4% differently.
    float lod = 0.5 * (floor(2.0 * pixel.lod) + exp2(fract(2.0 * pixel.lod)) - 1.0);
    return sample_level(unit, picture, st, lod + lod_bias(unit));
}
