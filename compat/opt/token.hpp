/* What a pass token stands for. */
#ifndef SPVSLIM_COMPAT_TOKEN_HPP
#define SPVSLIM_COMPAT_TOKEN_HPP

#include "spirv-tools/optimizer.hpp"

namespace spvslim {

/* They are the caller's, and are read or written only when the passes run. */
struct LiveSets {
    std::unordered_set<uint32_t> *locations = nullptr;
    std::unordered_set<uint32_t> *built_ins = nullptr;
};

struct Step {
    std::vector<std::string> flags;
    bool preserves_interface = false;
    LiveSets live_outputs = {}; /* the stores to all others go */
    LiveSets live_inputs = {};  /* to be filled in */
};

} // namespace spvslim

struct spvtools::Optimizer::PassToken::Impl {
    spvslim::Step step;
};

#endif
