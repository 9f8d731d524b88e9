// The metallic-roughness BRDF of glTF 2.0 (appendix B), under lights and under an environment. All colours are linear,
// and all vectors are in eye space. It comes after lighting.glsl.

struct Finish {
    vec3 base_color;
    float metallic;
    float roughness;
    // What a non-metal reflects head-on, and in w at a grazing angle.
    vec4 reflectance;
    vec3 normal;
    // The unit vector toward the eye.
    vec3 view;
};

// A row of tiles, with the sharp one after it. Goes with src/render/materials/surroundings.rs.
uniform sampler2D u_surroundings;
// One over the texture's size, the sharp tile's side less 1, and the environment's intensity.
uniform vec4 u_surroundings_scale;
uniform mat3 u_surroundings_from_eye;

const float TILE = 64.0;
// The last tile of light is for a roughness of 1, and also serves the diffuse lobe. The table of reflectance follows it.
const float ROUGHEST = 5.0;
// A smoother surface's highlight would be too narrow for a float to find.
const float LEAST_ROUGHNESS = 0.04;

float schlick(float cosine) {
    float rest = 1.0 - min(abs(cosine), 1.0);
    return rest * (rest * rest) * (rest * rest);
}

// The share of the light that goes on to the diffuse lobe, times its colour. `weight` is Schlick's.
vec3 diffuse_color(Finish finish, float weight) {
    float head_on = max(max(finish.reflectance.r, finish.reflectance.g), finish.reflectance.b);
    return finish.base_color * ((1.0 - finish.metallic) * (1.0 - mix(head_on, finish.reflectance.w, weight)));
}

// Fresnel's term is linear in these, so metal and non-metal can be mixed before it is worked out.
vec4 mixed_reflectance(Finish finish) {
    return mix(finish.reflectance, vec4(finish.base_color, 1.0), finish.metallic);
}

#if LIGHT_COUNT > 0
// What light `i` adds. Its colour is its irradiance over pi, so pi cancels.
vec3 reflected_from(int i, Finish finish, vec3 position) {
    vec4 arriving = incident(i, position);
    vec3 halfway = arriving.xyz + finish.view;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
    float facing = max(dot(finish.normal, arriving.xyz), 0.0);
    float weight = schlick(dot(finish.view, halfway));
    vec3 diffuse = (arriving.w * facing) * u_light_diffuse[i].rgb * diffuse_color(finish, weight);
    vec3 specular = vec3(0.0);
    if ((SPECULAR_MASK >> i & 1) != 0) {
        float roughness = max(finish.roughness, LEAST_ROUGHNESS);
        float alpha_squared = (roughness * roughness) * (roughness * roughness);
        float along = dot(finish.normal, halfway);
        // The cross product keeps the digits that one minus the cosine squared would lose.
        vec3 across = cross(finish.normal, halfway);
        float spread = along * along * alpha_squared + dot(across, across);
        vec2 cosines = vec2(facing, abs(dot(finish.normal, finish.view)));
        vec2 masking = cosines + sqrt(alpha_squared + (1.0 - alpha_squared) * cosines * cosines);
        float lobe = along > 0.0 ? alpha_squared / (spread * spread * masking.x * masking.y) : 0.0;
        vec4 reflectance = mixed_reflectance(finish);
        specular = (arriving.w * facing * lobe) * u_light_specular[i].rgb * mix(reflectance.rgb, reflectance.www, weight);
    }
    TRACE(TRACE_LIGHTS + 3 * i, vec4(0.0, 0.0, 0.0, arriving.w));
    TRACE(TRACE_LIGHTS + 3 * i + 1, vec4(diffuse, dot(finish.normal, arriving.xyz)));
    TRACE(TRACE_LIGHTS + 3 * i + 2, vec4(specular, 0.0));
    return diffuse + specular;
}
#endif

// From 0 to 1 across a tile. See OctahedralMap.
vec2 octahedral(vec3 way) {
    way = u_surroundings_from_eye * way;
    way /= dot(abs(way), vec3(1.0));
    vec2 folded = (1.0 - abs(way.yx)) * mix(vec2(1.0), vec2(-1.0), lessThan(way.xy, vec2(0.0)));
    return 0.5 * (way.z < 0.0 ? folded : way.xy) + 0.5;
}

// Tile 0 is the sharp one.
vec3 from_tile(float tile, vec2 place) {
    vec2 texel = tile > 0.0 ? place * (TILE - 1.0) + vec2((tile - 1.0) * TILE, 0.0) : place * u_surroundings_scale.z + vec2(0.0, TILE);
    return textureLod(u_surroundings, (texel + 0.5) * u_surroundings_scale.xy, 0.0).rgb;
}

// The environment, and the ambient light as an even one, by the split-sum approximation.
vec3 reflected_surroundings(Finish finish, float occlusion, vec3 position) {
    vec3 ambient = u_ambient;
#if LIGHT_COUNT > 0
    for (int i = 0; i < LIGHT_COUNT; i++) {
        if ((AMBIENT_MASK >> i & 1) != 0) ambient += incident(i, position).w * u_light_ambient[i].rgb;
    }
#endif
    float facing = dot(finish.normal, finish.view);
    vec3 table = from_tile(ROUGHEST + 1.0, vec2(min(abs(facing), 1.0), finish.roughness));
    // A rough lobe leans from the mirror's direction toward the normal.
    float alpha = finish.roughness * finish.roughness;
    vec2 place = octahedral(mix(2.0 * facing * finish.normal - finish.view, finish.normal, alpha * alpha));
    float blur = finish.roughness * ROUGHEST;
    float tile = min(floor(blur), ROUGHEST - 1.0);
    vec3 mirrored = mix(from_tile(tile, place), from_tile(tile + 1.0, place), blur - tile);
    vec3 scattered = from_tile(ROUGHEST, octahedral(finish.normal));
    vec4 reflectance = mixed_reflectance(finish);
    vec3 specular = occlusion * (u_surroundings_scale.w * mirrored + ambient) * (reflectance.rgb * table.x + reflectance.w * table.y);
    vec3 diffuse = occlusion * (u_surroundings_scale.w * scattered + ambient) * diffuse_color(finish, table.z);
    TRACE(TRACE_ENVIRONMENT_DIFFUSE, vec4(diffuse, 0.0));
    TRACE(TRACE_ENVIRONMENT_SPECULAR, vec4(specular, 0.0));
    return diffuse + specular;
}
