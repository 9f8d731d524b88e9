// Samples one material's picture into the G-buffer, at the coordinates that src/render/raster found for each pixel.

#include "kept_varyings.glsl"
#include "coordinates.glsl"
#include "sampling.glsl"

out vec4 o_color;

void main() {
    read_varyings();
    st_from_pixel = mat2(u_st_from_uv[0]) * uv_from_pixel;
    o_color = sample_picture(0, u_picture[0], placed(0, v_uv));
}
