#version 450
// Jumps that a translator misreads if they become conditional, or leave two constructs at once.
layout(local_size_x = 64) in;
layout(set = 0, binding = 1) buffer WordsOut { uint wordsOut[2048]; };

uint returnFromSwitchInLoop(uint i)
{
    for (uint k = 0u; k < 4u; k++) {
        switch ((i >> k) & 3u) {
        case 0u: return k;
        case 1u: wordsOut[64u + i] += 1u; break;
        default: break;
        }
        wordsOut[128u + i] += k;
    }
    return 9u;
}

void breakBeforeFallThrough(uint i)
{
    switch (i & 1u) {
    case 0u: if (i > 7u) break;
    case 1u: wordsOut[192u + i] = 1u;
    }
}

void continueFromConstantSwitch(uint i)
{
    uint one = 1u;
    for (uint k = 0u; k < (i & 7u); k++) {
        switch (one) {
        case 0u: wordsOut[256u + i] += 100u; break;
        case 1u:
            if (k > 1u) {
                if (k == 3u) break;
                wordsOut[256u + i] += k;
            }
            continue;
        }
        wordsOut[320u + i] += 1u;
    }
}

// All ways out lead through the default.
uint leaveThroughOneCase(uint i)
{
    switch (i & 3u) {
    case 0u: i *= 5u;
    default:
        if (i > 20u) {
            wordsOut[384u + gl_LocalInvocationIndex] = i;
            if (i > 40u) { i += 7u; break; }
        }
        i *= 3u;
    }
    return i;
}

// The first case becomes empty.
void fallThroughTwice(uint i)
{
    uint unused;
    switch (i & 3u) {
    case 0u: unused = i;
    case 1u: wordsOut[448u + i] += 1u;
    case 2u: wordsOut[448u + i] += 10u;
    }
}

void main()
{
    uint i = gl_LocalInvocationIndex;
    wordsOut[i] = returnFromSwitchInLoop(i) + 1u;
    breakBeforeFallThrough(i);
    continueFromConstantSwitch(i);
    wordsOut[512u + i] = leaveThroughOneCase(i);
    fallThroughTwice(i);
}
