// Layers a decal. Demoted invocations go on to feed their neighbours' derivatives.
// ENV: vulkan1.3
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_demote_to_helper_invocation : require
#include "world.glsl"

layout(location = 0) in vec2 layers[3];
layout(location = 3) noperspective in float fade;
layout(location = 0) out vec4 color;

void main()
{
    bool wasHelper = helperInvocationEXT();
    if ((int(gl_FragCoord.x) + 2 * int(gl_FragCoord.y)) % 5 == 0)
        demote;
    float justDemoted = float(helperInvocationEXT() && !wasHelper);

    color = vec4(0);
    for (int i = 0; i < layers.length(); i++) {
        vec4 layer = texture(combined, layers[i]);
        color = mix(color, layer, layer.a * fade);
    }
    color.r += dFdxFine(justDemoted) + dFdyCoarse(color.g);
    color.a = textureQueryLod(combined, layers[0]).y;
    if (color.b > 0.4)
        discard;
}
