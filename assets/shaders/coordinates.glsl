// Each texture unit's coordinates, with glTexGen's modes (OpenGL 2.1, section 2.11.4).

const int MESH_UV = 0;
// Object and eye planes both arrive as planes in the mesh's own coordinates.
const int LINEAR = 1;
const int SPHERE_MAP = 2;
// A mesh without normals has only those of its facets, which the fragment shader finds.
const int FACET_SPHERE_MAP = 3;
// Maps and decals, which placement.glsl finds at each fragment. A map may have either of the two lower bits too.
const int MAP = 4;
const int WARPED = 1;
const int ON_GLOBE = 2;
const int PROJECTED = 8;

uniform mat3 u_st_from_uv[UNITS];
uniform vec4 u_s_plane[UNITS];
uniform vec4 u_t_plane[UNITS];

vec2 placed(int unit, vec2 uv) {
    return (u_st_from_uv[unit] * vec3(uv, 1.0)).xy;
}

vec2 sphere_map(vec3 position, vec3 normal) {
    vec3 reflected = reflect(normalize(position), normal);
    return reflected.xy / max(2.0 * length(reflected + vec3(0.0, 0.0, 1.0)), 1e-18) + 0.5;
}
