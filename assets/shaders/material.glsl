// The material and texture environment of the part being drawn.

uniform vec4 u_material_diffuse;
uniform vec3 u_material_ambient;
uniform vec3 u_material_specular;
uniform vec3 u_material_emission;
uniform float u_material_shininess;
uniform vec4 u_env_color[UNITS];

// When it is lit, the lights' colours have already been multiplied by the material's, unless it has a map or a decal.
Material part_material() {
#if OVERLAID
    return Material(u_material_ambient, u_material_diffuse, u_material_specular, u_material_emission, u_material_shininess);
#endif
    vec4 diffuse = LIT != 0 ? vec4(1.0, 1.0, 1.0, u_material_diffuse.a) : u_material_diffuse;
    return Material(vec3(1.0), diffuse, vec3(1.0), EMISSIVE != 0 ? u_material_emission : vec3(0.0), u_material_shininess);
}
