// Darkens creases by ambient occlusion, with ray queries.
// ENV: vulkan1.2
#version 460
#extension GL_EXT_ray_query : require

layout(set = 0, binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) in vec3 position;
layout(location = 1) in mat3 tangentFrame;
layout(location = 0) out float openness;

const vec3 directions[4] = vec3[](vec3(0.6, 0, 0.8), vec3(-0.6, 0, 0.8), vec3(0, 0.8, 0.6), vec3(0, -0.8, 0.6));

float freeDistance(vec3 direction)
{
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsTerminateOnFirstHitEXT, 0xff, position, 0.01, direction, 1);
    while (rayQueryProceedEXT(query))
        if (rayQueryGetIntersectionFrontFaceEXT(query, false))
            rayQueryConfirmIntersectionEXT(query);
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT)
        return 1;
    return rayQueryGetIntersectionTEXT(query, true);
}

void main()
{
    openness = 0;
    for (int i = 0; i < directions.length(); i++)
        openness += freeDistance(tangentFrame * directions[i]) / directions.length();
}
