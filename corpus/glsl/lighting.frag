// Physically based lighting with bindless materials and filtered shadows.
// ENV: vulkan1.2
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_control_flow_attributes : require

precision highp float;
precision highp int;

const float PI = 3.14159265;
const uint DIRECTIONAL = 0, POINT = 1, SPOT = 2;

struct Light {
    mat4 toShadow;
    vec3 position;
    uint kind;
    vec3 color;
    float coneCosine;
    vec3 direction;
};
struct Surface {
    vec3 albedo, normal, toEye;
    float roughness, metalness;
};

layout(set = 0, binding = 0) readonly buffer Lights { vec3 eye; Light lights[]; };
layout(set = 0, binding = 1) uniform sampler2DArrayShadow shadows;
layout(set = 0, binding = 2) uniform samplerCube sky;
layout(set = 1, binding = 0) uniform sampler2D materials[];

layout(location = 0) in vec3 position;
layout(location = 1) in mediump vec3 normal;
layout(location = 2) centroid in vec2 uv;
layout(location = 3) flat in uint material;
layout(location = 0) out vec4 color;

vec4 fetch(uint map) { return texture(materials[nonuniformEXT(2 * material + map)], uv); }

float visibility(int layer, mat4 toShadow)
{
    vec4 projected = toShadow * vec4(position, 1);
    projected.xyz /= projected.w;
    vec2 texel = 1.0 / vec2(textureSize(shadows, 0).xy);
    float lit = 0;
    [[unroll]] for (int tap = 0; tap < 4; tap++) {
        vec2 offset = (vec2(tap & 1, tap >> 1) - 0.5) * texel;
        lit += texture(shadows, vec4(projected.xy + offset, layer, projected.z));
    }
    return lit / 4;
}

vec3 incoming(Light light, out vec3 toLight)
{
    vec3 offset = light.position - position;
    float strength = 1;
    toLight = normalize(offset);
    switch (light.kind) {
    case DIRECTIONAL:
        toLight = -light.direction;
        break;
    case SPOT:
        strength = smoothstep(light.coneCosine, 1, dot(-toLight, light.direction));
    case POINT:
        strength /= dot(offset, offset);
        break;
    default:
        return vec3(0);
    }
    return light.color * strength;
}

vec3 reflectance(Surface surface, vec3 toLight)
{
    vec3 halfway = normalize(toLight + surface.toEye);
    float alpha2 = pow(surface.roughness, 4);
    float peak = pow(max(dot(surface.normal, halfway), 0), 2) * (alpha2 - 1) + 1;
    vec3 headOn = mix(vec3(0.04), surface.albedo, surface.metalness);
    vec3 fresnel = mix(headOn, vec3(1), pow(1 - max(dot(halfway, surface.toEye), 0), 5));
    return (1 - surface.metalness) * surface.albedo / PI + fresnel * alpha2 / (4 * PI * peak * peak);
}

void main()
{
    vec4 base = fetch(0), finish = fetch(1);
    Surface surface = Surface(base.rgb, normalize(normal), normalize(eye - position), finish.g, finish.b);
    vec3 sum = textureLod(sky, reflect(-surface.toEye, surface.normal), 8 * surface.roughness).rgb;

    [[dont_unroll]] for (int i = 0; i < lights.length(); i++) {
        vec3 toLight;
        vec3 radiance = incoming(lights[i], toLight) * visibility(i, lights[i].toShadow);
        float cosine = dot(surface.normal, toLight);
        if (cosine <= 0)
            continue;
        sum += radiance * cosine * reflectance(surface, toLight);
    }
    color = vec4(sum, base.a);
}
