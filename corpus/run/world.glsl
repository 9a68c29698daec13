// The resources that the test runner binds. Words are compared exactly, floats with a tolerance.
layout(set = 0, binding = 0) readonly buffer WordsIn { uint wordsIn[2048]; };
layout(set = 0, binding = 1) buffer WordsOut { uint wordsOut[2048]; };
layout(set = 0, binding = 2) buffer FloatsOut { vec4 floatsOut[512]; };
// Every number in this block lies in [-1, 1).
layout(set = 0, binding = 3) uniform FloatsIn {
    mat4 transforms[8];
    layout(row_major) mat3x4 rowMajor;
    vec4 neverRead;
    vec4 floatsIn[256];
};
// 16 by 16 texels in [0, 1) and five levels, offered both with and without its sampler.
layout(set = 0, binding = 4) uniform sampler2D combined;
layout(set = 0, binding = 6) uniform texture2D separateTexture;
layout(set = 0, binding = 7) uniform sampler linearSampler;
// 16 by 16 texels, all zero at first.
layout(set = 0, binding = 5, rgba32f) uniform image2D canvas;
layout(push_constant) uniform Pushed { vec4 tint; vec4 unusedPush; vec4 sun; };
