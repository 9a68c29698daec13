// Tone-maps a multisampled attachment, and reports bad pixels through DebugPrintf.
// ENV: vulkan1.0
#version 460
#extension GL_EXT_debug_printf : require

layout(input_attachment_index = 0, set = 0, binding = 0) uniform subpassInputMS scene;
layout(constant_id = 0) const int SAMPLES = 4;
layout(constant_id = 1) const float EXPOSURE = 1.5;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec3 toneMap(vec3 radiance) { return 1 - exp(-EXPOSURE * radiance); }

void main()
{
    vec3 sum = vec3(0);
    for (int i = 0; i < SAMPLES; i++) {
        vec3 radiance = subpassLoad(scene, i).rgb;
        if (any(isnan(radiance)))
            debugPrintfEXT("sample %d at %v2f is not a number", i, gl_FragCoord.xy);
        else
            sum += toneMap(radiance);
    }
    float vignette = 1 - length(interpolateAtOffset(uv, vec2(0.25)) - 0.5);
    color = vec4(vignette * sum / SAMPLES, 1);
}
