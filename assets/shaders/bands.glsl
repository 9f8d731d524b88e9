// From a value to its band's colour. Values are compared with the edges themselves, never through a lookup table.
//
// Slot 0 is below the range, slots 1 to u_band_count are the bands, and the next two are above and missing.
// Slot i lies between edges i - 1 and i.

// Alpha is 0 for a hidden band.
uniform sampler2D u_band_colors;
uniform sampler2D u_band_edges;
uniform int u_band_count;
// The least and greatest value on the surface.
uniform vec2 u_value_range;
uniform vec3 u_isoline_color;
uniform float u_isoline_width;
// The first edge that is an index line, the edges from one to the next, and an index line's width.
uniform vec3 u_index_lines;
// The slope and offset from a value to its slot, the last band's slot, and the last edge.
uniform vec4 u_even_edges;
#if LISTED_EDGES > 0
uniform float u_listed_edges[LISTED_EDGES];
#endif

float edge(int index) {
    return texelFetch(u_band_edges, ivec2(clamp(index, 0, u_band_count), 0), 0).r;
}

vec4 slot_color(int slot) {
    return texelFetch(u_band_colors, ivec2(slot, 0), 0);
}

// How many edges are at or below `value`.
int slot_of(float value) {
    int slot = 0;
#if EVEN_EDGES
    // For drafts, since rounding may put a value within a hair of an edge on its other side.
    float within = clamp(value * u_even_edges.x + u_even_edges.y, 0.0, u_even_edges.z);
    slot = int(within) + int(value >= u_even_edges.w);
#elif LISTED_EDGES > 0
    // Comparing with each of a few uniforms is far quicker on a software rasteriser than searching a texture.
    for (int i = 0; i < LISTED_EDGES; i++) {
        slot += int(value >= u_listed_edges[i]);
    }
#else
    for (int stride = 256; stride > 0; stride /= 2) {
        slot += slot + stride <= u_band_count + 1 && value >= edge(slot + stride - 1) ? stride : 0;
    }
#endif
    return slot;
}

// An isoline's share of the colour that `banded` gave.
float isoline = 0.0;
// How much decals cover, and the share of each channel that is theirs. The bands and their lines lie under them.
float under_decals = 0.0;
vec3 of_decals = vec3(0.0);

// `color` under the bands. `slope` is the value's change across a pixel. Alpha comes back negative in a hidden band.
vec4 banded(vec4 color, float value, float slope, bool is_missing) {
    int slot = slot_of(value);
    vec4 band = slot_color(is_missing ? u_band_count + 2 : slot);
#if BANDS_BLEND || BANDS_SMOOTH || ISOLINES
    float from = edge(slot - 1);
    float to = edge(slot);
    bool is_low = slot > u_band_count || (slot > 0 && value - from < to - value);
    int neighbour = is_low ? slot - 1 : slot + 1;
    float nearest = is_low ? from : to;
    // An edge that the surface only touches divides nothing.
    bool divides = !is_missing && nearest > u_value_range.x && nearest < u_value_range.y;
    float pixels = divides && slope > 0.0 ? abs(value - nearest) / slope : 1e9;
    vec4 other = slot_color(neighbour);
#if BANDS_BLEND
    if (!is_missing && min(slot, neighbour) > 0 && max(slot, neighbour) <= u_band_count) {
        float middle = 0.5 * (from + to);
        float other_middle = 0.5 * (nearest + edge(is_low ? slot - 2 : slot + 1));
        band.rgb = mix(band.rgb, other.rgb, (value - middle) / (other_middle - middle));
    }
#elif BANDS_SMOOTH
    // Multisampling shades a pixel once, so it would leave band edges jagged.
    band.rgb = mix(band.rgb, other.rgb, other.a * max(0.5 - pixels, 0.0));
#endif
#if ISOLINES
    float from_first = float(min(slot, neighbour)) - u_index_lines.x;
    float width = mod(from_first + 0.5, u_index_lines.y) < 1.0 ? u_index_lines.z : u_isoline_width;
    isoline = clamp(0.5 * width + 0.5 - pixels, 0.0, 1.0);
#endif
#endif
#if OVERLAID
    band.rgb = mix(band.rgb, vec3(1.0), of_decals);
    isoline *= 1.0 - under_decals;
#endif
    vec3 shown = mix(color.rgb * band.rgb, u_isoline_color, isoline);
    TRACE(TRACE_BAND, vec4(band.rgb, is_missing ? u_band_count + 2 : slot));
    TRACE(TRACE_BANDED, vec4(shown, isoline));
    return vec4(shown, band.a > 0.0 ? color.a : -1.0);
}
