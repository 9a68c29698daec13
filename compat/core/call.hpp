/* One call into spvslim.h, with its outcome in SPIRV-Tools' terms. All three libraries use it. */
#ifndef SPVSLIM_COMPAT_CALL_HPP
#define SPVSLIM_COMPAT_CALL_HPP

#include <map>
#include <new>

#include "spirv-tools/libspirv.hpp"
#include "spvslim.h"

struct spv_context_t {
    spv_target_env env;
    spvtools::MessageConsumer consumer;
};

struct spv_validator_options_t {
    std::map<std::string, std::string> flags; /* each with "=VALUE" or "" */
    bool is_incomplete = false;               /* see spvslim::edit */
};

struct spv_optimizer_options_t {
    bool runs_validator = true;
    bool preserves_bindings = false;
    bool preserves_spec_constants = false;
    uint32_t id_bound = kDefaultMaxIdBound;
    spv_validator_options_t rules;
    bool is_incomplete = false;
};

namespace spvslim {

using Binary = std::vector<uint32_t>;

/* As --target-env spells it; null for what is none. */
const char *environment_name(spv_target_env env);

class Call {
public:
    explicit Call(SpvslimTool tool);

    /* After the first of these that fails, nothing more is done, and `report` says why. */
    void set(const std::string &flag);
    void set(spv_target_env env);
    void set(const spv_validator_options_t &rules);
    void set(const std::function<SpvslimStatus(SpvslimOptions *)> &setter);
    void perform(const std::function<SpvslimResult *(const SpvslimOptions *)> &function);
    void run(const uint32_t *words, size_t count);

    SpvslimStatus status() const { return status_; }
    const SpvslimResult *result() const { return result_.get(); }
    Binary binary() const;
    std::string text(SpvslimOutput output) const;

    /* Gives the first error to `diagnostic`, or if that is null, every message to the consumer. */
    spv_result_t report(const spvtools::MessageConsumer &consumer,
                        spv_diagnostic *diagnostic = nullptr) const;

private:
    SpvslimTool tool_;
    SpvslimStatus status_ = SPVSLIM_OK;
    std::unique_ptr<SpvslimOptions, decltype(&spvslim_options_destroy)> options_;
    std::unique_ptr<SpvslimResult, decltype(&spvslim_result_destroy)> result_;
};

/* For spvBinaryDestroy and spvTextDestroy to free. */
spv_binary new_binary(const Binary &words);
spv_text new_text(const std::string &text);

/* Reports an error of the layer's own, as Call::report would. */
void report_error(const spvtools::MessageConsumer &consumer, spv_diagnostic *diagnostic,
                  spv_position_t position, const std::string &message);

/* A C caller cannot catch, so each function that allocates runs in this or in one of those below.
 */
template <typename Result, typename Work> Result unless_out_of_memory(Result failure, Work work)
{
    try {
        return work();
    } catch (const std::bad_alloc &) {
        return failure;
    }
}

/* For work that needs a context. An invalid target environment gives a null one. */
template <typename Work>
spv_result_t in_context(spv_const_context context, spv_diagnostic *diagnostic, Work work)
{
    if (diagnostic)
        *diagnostic = nullptr;
    return unless_out_of_memory(SPV_ERROR_OUT_OF_MEMORY, [&]() -> spv_result_t {
        if (context)
            return work();
        report_error(nullptr, diagnostic, {}, "there is no context; is the environment valid?");
        return SPV_ERROR_INVALID_POINTER;
    });
}

/* A setter has no way to fail, so the run that would have lacked the setting fails in its place. */
template <typename Object, typename Work> void edit(Object *object, Work work)
{
    if (object)
        object->is_incomplete |= unless_out_of_memory(true, [&] {
            work();
            return false;
        });
}

template <typename Object, typename... Arguments> Object *create(Arguments... arguments)
{
    return unless_out_of_memory<Object *>(nullptr, [&] { return new Object{arguments...}; });
}

} // namespace spvslim

#endif
