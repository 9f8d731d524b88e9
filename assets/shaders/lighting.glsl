// The lighting equation of OpenGL 2.1 (section 2.14.1). All vectors are in eye space.

struct Material {
    vec3 ambient;
    vec4 diffuse;
    vec3 specular;
    vec3 emission;
    float shininess;
};

// The scene's ambient light.
uniform vec3 u_ambient;

// The highlights, which primary_color leaves here if they are separate.
vec3 secondary = vec3(0.0);

#if LIGHT_COUNT > 0
// A unit direction where w is 0.
uniform vec4 u_light_position[LIGHT_COUNT];
uniform vec4 u_light_halfway[LIGHT_COUNT];
uniform vec4 u_light_ambient[LIGHT_COUNT];
uniform vec4 u_light_diffuse[LIGHT_COUNT];
uniform vec4 u_light_specular[LIGHT_COUNT];
// The spot exponent is in w.
uniform vec4 u_light_attenuation[LIGHT_COUNT];
// The unit direction, and the cosine of the cutoff.
uniform vec4 u_light_spot[LIGHT_COUNT];

// OpenGL defines 0 to the power 0 as 1, and GLSL leaves it open.
float power(float base, float exponent) {
    return base > 0.0 ? pow(base, exponent) : float(exponent == 0.0);
}

// The way toward light `i`, and in w what attenuation and its cone leave of it. The masks have a bit for each light, so
// that a plain light compiles to a dot product.
vec4 incident(int i, vec3 position) {
    vec3 toward = u_light_position[i].xyz;
    float strength = 1.0;
    if ((POSITIONAL_MASK >> i & 1) != 0) {
        toward -= position;
        float distance = length(toward);
        toward /= distance;
        strength = 1.0 / dot(u_light_attenuation[i].xyz, vec3(1.0, distance, distance * distance));
    }
    if ((SPOT_MASK >> i & 1) != 0) {
        float along = dot(-toward, u_light_spot[i].xyz);
        strength *= along >= u_light_spot[i].w ? power(along, u_light_attenuation[i].w) : 0.0;
    }
    return vec4(toward, strength);
}

// What light `i` adds.
vec3 light_from(int i, Material material, vec3 normal, vec3 position) {
    vec4 arriving = incident(i, position);
    vec3 toward = arriving.xyz;
    float strength = arriving.w;
    vec3 halfway = u_light_halfway[i].xyz;
    if (LOCAL_VIEWER != 0 || (POSITIONAL_MASK >> i & 1) != 0) {
        halfway = normalize(toward + (LOCAL_VIEWER != 0 ? -normalize(position) : vec3(0.0, 0.0, 1.0)));
    }
    float facing = dot(normal, toward);
    vec3 ambient = (AMBIENT_MASK >> i & 1) != 0 ? material.ambient * u_light_ambient[i].rgb : vec3(0.0);
    vec3 diffuse = max(facing, 0.0) * (material.diffuse.rgb * u_light_diffuse[i].rgb);
    vec3 specular = vec3(0.0);
    if ((SPECULAR_MASK >> i & 1) != 0) {
        float glint = facing > 0.0 ? power(dot(normal, halfway), material.shininess) : 0.0;
        specular = glint * (material.specular * u_light_specular[i].rgb);
    }
    TRACE(TRACE_LIGHTS + 3 * i, vec4(strength * ambient, strength));
    TRACE(TRACE_LIGHTS + 3 * i + 1, vec4(strength * diffuse, facing));
    TRACE(TRACE_LIGHTS + 3 * i + 2, vec4(strength * specular, 0.0));
#if SEPARATE_SPECULAR
    secondary += strength * specular;
    return strength * (ambient + diffuse);
#else
    return strength * (ambient + diffuse + specular);
#endif
}
#endif

// The colour that the texture environment starts from. `normal` has unit length.
vec4 primary_color(Material material, vec3 normal, vec3 position) {
    TRACE(TRACE_NORMAL, vec4(normal, 0.0));
#if LIT
    secondary = vec3(0.0);
    vec3 ambient = material.ambient * u_ambient;
    vec3 color = material.emission + ambient;
#if LIGHT_COUNT > 0
    for (int i = 0; i < LIGHT_COUNT; i++) {
        color += light_from(i, material, normal, position);
    }
#endif
    secondary = clamp(secondary, 0.0, 1.0);
    TRACE(TRACE_EMISSION, vec4(material.emission, 0.0));
    TRACE(TRACE_SCENE_AMBIENT, vec4(ambient, 0.0));
    TRACE(TRACE_LIGHT_SUM, vec4(color, 0.0));
    return clamp(vec4(color, material.diffuse.a), 0.0, 1.0);
#else
    return clamp(material.diffuse, 0.0, 1.0);
#endif
}

// A vertex colour multiplies each term that has its bit in TINTS. A term that it replaces has been set to 1.
Material tinted(Material material, vec4 color) {
    if ((TINTS & 1) != 0) material.ambient *= color.rgb;
    if ((TINTS & 2) != 0) material.diffuse *= color;
    if ((TINTS & 4) != 0) material.specular *= color.rgb;
    if ((TINTS & 8) != 0) material.emission *= color.rgb;
    return material;
}
