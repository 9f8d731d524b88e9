// The material and texture environment of the part being drawn.

uniform vec3 u_material_ambient;
uniform vec4 u_material_diffuse;
uniform vec3 u_material_specular;
uniform vec3 u_material_emission;
uniform float u_material_shininess;
uniform vec4 u_env_color;

Material part_material() {
    return Material(u_material_ambient, u_material_diffuse, u_material_specular, u_material_emission, u_material_shininess);
}
