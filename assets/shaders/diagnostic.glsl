// The diagnostic views. Goes with src/render/materials/diagnostic.rs, and comes after sampling.glsl.

#define CHECKER_VIEW 1
#define BACK_FACE_VIEW 2
#define NORMAL_VIEW 3
#define PLAIN_VIEW 4

// The checker's columns; or the front and the back; or the one plain colour.
uniform vec4 u_view_colors[8];
// How much darker a surface is when it is seen on edge than when it faces the eye.
uniform float u_view_shading;
uniform mat3 u_world_from_eye;
// The letters and then the digits, side by side. Each texel is the distance to the nearest stroke, over 4 units.
uniform sampler2D u_glyphs;
// For each axis: 0 repeats, 1 mirrors and 2 clamps.
uniform vec2 u_checker_wrap;
uniform mat3 u_checker_from_uv;
// 0 without mipmaps, 1 for the nearest level and 2 between levels.
uniform int u_level_filter;

// The mip level that is sampled. Below 0 the picture is magnified, and it is the level of detail.
float level_in_use(vec2 st) {
    float lod = footprint(0, st).lod + lod_bias(0);
    // Derivatives are rounded, which would speckle a flat surface that lies exactly on a level.
    lod = abs(lod - round(lod)) < 1.0 / 128.0 ? round(lod) : lod;
    float last = floor(log2(max(u_picture_size[0].x, u_picture_size[0].y) + 0.5));
    float level = u_level_filter == 0 ? 0.0 : u_level_filter == 1 ? ceil(lod - 0.5) : lod;
    return lod <= 0.0 ? lod : min(level, last);
}

#if DIAGNOSTIC == CHECKER_VIEW
const float CELLS = 8.0;
// A cell's side in the units of the glyphs, each of which has a box 8 wide and 10 high.
const float CELL_UNITS = 18.0;

vec3 checker(vec2 uv) {
    vec2 pixel = max(fwidth(uv) * CELLS, 1e-9);
    vec2 mirrored = 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0);
    uv = mix(mix(fract(uv), mirrored, equal(u_checker_wrap, vec2(1.0))), uv, equal(u_checker_wrap, vec2(2.0)));
    vec2 place = clamp(uv * CELLS, 0.5 * min(pixel, 1.0), CELLS - 0.5 * min(pixel, 1.0));
    vec2 cell = floor(place);
    vec2 within = place - cell;

    // Light and dark meet at their mean along a cell's sides, and melt into it where cells are too small to see.
    vec2 inside = clamp(2.0 * min(within, 1.0 - within) / pixel, 0.0, 1.0) * clamp(2.0 - 2.0 * pixel, 0.0, 1.0);
    float lightness = 0.5 + inside.x * inside.y * (mod(cell.x + cell.y, 2.0) - 0.5);
    vec3 color = mix(u_view_colors[int(cell.x)].rgb, vec3(1.0), 0.72 * lightness);

    // Finer squares show the shape of the uv within a cell.
    vec2 fine = clamp((abs(fract(2.0 * place + 0.25) - 0.5) - 0.25) / pixel, -1.0, 1.0);
    float blur = max(pixel.x, pixel.y);
    color *= 1.0 - 0.04 * (1.0 + fine.x * fine.y) * (1.0 - smoothstep(0.02, 0.06, blur));

    vec2 units = (within - 0.5) * CELL_UNITS;
    float glyph = units.x < 0.0 ? cell.x : CELLS + cell.y;
    vec2 in_box = clamp(vec2(units.x - 3.1 * sign(units.x), units.y) / vec2(8.0, 10.0) + 0.5, 0.02, 0.98);
    float distance = 4.0 * textureLod(u_glyphs, vec2((glyph + in_box.x) / (2.0 * CELLS), in_box.y), 0.0).r;
    float ink = clamp((0.45 - distance) / (0.8 * blur * CELL_UNITS) + 0.5, 0.0, 1.0);
    return mix(color, vec3(0.07), ink * (1.0 - smoothstep(0.08, 0.2, blur)));
}
#endif

#if DIAGNOSTIC
// What takes the place of the lit and textured colour. A surface that faces the eye has just its legend's colour.
vec4 diagnostic_color(vec3 normal, vec2 uv) {
#if DIAGNOSTIC == NORMAL_VIEW
    return vec4(0.5 * (u_world_from_eye * normal) + 0.5, 1.0);
#else
#if DIAGNOSTIC == CHECKER_VIEW
#if KEPT
    st_from_pixel = mat2(u_checker_from_uv) * uv_from_pixel;
#endif
    vec3 color = checker((u_checker_from_uv * vec3(uv, 1.0)).xy);
#else
    vec3 color = DIAGNOSTIC == BACK_FACE_VIEW && !is_front ? u_view_colors[1].rgb : u_view_colors[0].rgb;
#endif
    // Faces that lean equally to the left and the right still differ, as under a light from the upper left.
    vec3 facing = normal.z < 0.0 ? -normal : normal;
    float lit = min(facing.z + dot(facing.xy, vec2(-0.18, 0.25)), 1.0);
    return vec4(color * (1.0 - u_view_shading * (1.0 - max(lit, 0.0))), 1.0);
#endif
}
#endif
