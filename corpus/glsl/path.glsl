// Shared by the stages of the path tracer. Their structs are not here, because glslang -gVS
// writes invalid debug info for a struct in an included file.
float nextRandom(inout uint state)
{
    state = state * 1664525u + 1013904223u;
    return float(state >> 8) / 16777216.0;
}
