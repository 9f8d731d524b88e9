// Sampling a picture that is cut into cells, with OpenGL's filters and wrap modes. Goes with src/render/tiles.
// Each cell lies in a slot of the atlas, inside a gutter of one texel, so the hardware can filter within a level.
// `slots` has, for each cell of each level, its slot's column plus 1 and its row. The levels lie side by side.

uniform sampler2D u_atlas;
uniform vec2 u_atlas_size;
uniform float u_cell_size;
// Twice the first power of two that is at least level 0's count of columns.
uniform int u_slots_span[UNITS];
// The finest level that may be used, the first level that is one cell, and the last level.
uniform int u_finest_level[UNITS];
uniform int u_root_level[UNITS];
uniform int u_last_level[UNITS];
// For each axis, 1 if it repeats and 1 if it is mirrored.
uniform vec2 u_repeats[UNITS];
uniform vec2 u_mirrors[UNITS];
// 1 where the magnification and the minification filter take the nearest texel.
uniform vec2 u_nearest[UNITS];

// The last place where a cell was wanted and absent: st and the level. Negative while there has been none.
vec3 tile_miss = vec3(-1.0);

vec2 wrapped(int unit, vec2 st) {
    vec2 mirrored = 1.0 - abs(2.0 * fract(0.5 * st) - 1.0);
    return mix(mix(st, mirrored, bvec2(u_mirrors[unit])), fract(st), bvec2(u_repeats[unit]));
}

struct Place {
    int level;
    // In texels from the cell's corner.
    vec2 within;
    // Column 0 if there is no slot.
    vec2 slot;
};

// Where a point is at `level`, or at the nearest coarser level that is on the GPU.
// Odd sizes are rounded down, so cells do not nest exactly and each level needs its own look-up.
Place find_place(int unit, sampler2D slots, vec2 st, int level, bool nearest) {
    Place place;
    do {
        vec2 size = vec2(max(ivec2(u_picture_size[unit]) >> level, 1));
        vec2 texel = clamp(nearest ? floor(st * size) + 0.5 : st * size, vec2(-0.5), size + 0.5);
        vec2 cell = floor(clamp(texel, vec2(0.0), size - 0.5) * (1.0 / u_cell_size));
        ivec2 entry = ivec2(cell) + ivec2(u_slots_span[unit] - (u_slots_span[unit] >> level) + level, 0);
        place = Place(level, texel - cell * u_cell_size, floor(texelFetch(slots, entry, 0).ra * 255.0 + 0.5));
        level = min(level + 1, u_root_level[unit]);
    } while (place.slot.x == 0.0 && place.level != u_root_level[unit]);
    return place;
}

#if TILE_OVERLAY
// Digits of 3 by 5 dots, an octal figure for each row.
const int DIGITS[10] = int[](075557, 026227, 071747, 071717, 055711, 074717, 074757, 071111, 075757, 075717);

// Tints a colour by its cell's level, outlines the cell and writes the level in its corner.
vec4 with_overlay(vec4 color, Place place, float lod) {
    vec3 tint = clamp(abs(fract(0.17 * float(place.level) + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    vec2 to_edge = min(place.within, u_cell_size - place.within) * exp2(float(place.level) - lod);
    ivec2 mark = ivec2(floor(place.within * (48.0 / u_cell_size))) - ivec2(place.level < 10 ? -2 : 2, 2);
    bool in_label = all(greaterThanEqual(mark, ivec2(place.level < 10 ? 4 : 0, 0))) && all(lessThan(mark, ivec2(7, 5)));
    int digit = DIGITS[mark.x < 4 ? place.level / 10 : place.level % 10];
    bool is_ink = in_label && mark.x != 3 && (digit >> (14 - 3 * mark.y - (mark.x & 3)) & 1) != 0;
    return mix(color, vec4(is_ink ? vec3(1.0) : tint, 1.0), is_ink || min(to_edge.x, to_edge.y) < 0.75 ? 1.0 : 0.25);
}
#endif

vec4 sample_tiles(int unit, sampler2D slots, vec2 st, float lod) {
    int level_filter = OF_UNIT(TILE_LEVELS, unit);
    st = wrapped(unit, st);
    bool nearest = (lod > 0.0 ? u_nearest[unit].y : u_nearest[unit].x) > 0.0;
    float held = clamp(level_filter == 0 ? 0.0 : lod, float(u_finest_level[unit]), float(u_last_level[unit]));
    // A level that would weigh less than one step of a colour is left out. See `levels` in needs.rs.
    float first = level_filter == 1 ? ceil(held - 0.5) : floor(held + 1.0 / 256.0);
    float last = level_filter == 2 ? ceil(held - 1.0 / 256.0) : first;

    vec4 sum = vec4(0.0);
    float level = last;
    Place place;
    do {
        place = find_place(unit, slots, st, int(level), nearest);
        if (place.level != int(level) || place.slot.x == 0.0) tile_miss = vec3(st, level);
        vec2 in_atlas = (place.slot - vec2(1.0, 0.0)) * (u_cell_size + 2.0) + 1.0 + place.within;
        vec4 texel = place.slot.x == 0.0 ? vec4(0.5, 0.5, 0.5, 1.0) : textureLod(u_atlas, in_atlas / u_atlas_size, 0.0);
        sum += texel * (first == last ? 1.0 : 1.0 - abs(held - level));
        level--;
    } while (level_filter == 2 && level >= first);
#if TILE_OVERLAY
    return with_overlay(sum, place, lod);
#else
    return sum;
#endif
}
