// Lifts tessellated terrain by a height map.
// ENV: vulkan1.0
#version 460

layout(quads, fractional_even_spacing, cw) in;
layout(set = 0, binding = 0) uniform View { mat4 viewProjection; vec2 viewport; float edgePixels; };
layout(set = 0, binding = 1) uniform sampler2D heights;
layout(location = 0) in vec2 uvIn[];
layout(location = 1) patch in float detail;
layout(location = 0) out vec3 normal;

#define BILINEAR(a, b, c, d) mix(mix(a, b, gl_TessCoord.x), mix(d, c, gl_TessCoord.x), gl_TessCoord.y)

float height(vec2 uv) { return 40 * textureLod(heights, uv, 6 - detail).r; }

void main()
{
    vec2 uv = BILINEAR(uvIn[0], uvIn[1], uvIn[2], uvIn[3]);
    vec4 position = BILINEAR(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position,
                             gl_in[3].gl_Position);
    const vec2 reach = vec2(1.0 / 512, 0);
    position.y += height(uv);
    normal = normalize(vec3(height(uv) - height(uv + reach), 1, height(uv) - height(uv + reach.yx)));
    gl_Position = viewProjection * position;
}
