/* The linker of SPIRV-Tools 2026.4, as spvslim provides it in libSPIRV-Tools-link. */
#ifndef INCLUDE_SPIRV_TOOLS_LINKER_HPP_
#define INCLUDE_SPIRV_TOOLS_LINKER_HPP_

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "libspirv.hpp"

namespace spvtools {

/* The flags of spvslim-link, whose --help explains them. */
class LinkerOptions {
public:
    bool GetCreateLibrary() const { return creates_library_; }
    void SetCreateLibrary(bool on) { creates_library_ = on; }

    bool GetVerifyIds() const { return verifies_ids_; }
    void SetVerifyIds(bool on) { verifies_ids_ = on; }

    bool GetAllowPartialLinkage() const { return allows_partial_linkage_; }
    void SetAllowPartialLinkage(bool on) { allows_partial_linkage_ = on; }

    bool GetUseHighestVersion() const { return uses_highest_version_; }
    void SetUseHighestVersion(bool on) { uses_highest_version_ = on; }

    bool GetAllowPtrTypeMismatch() const { return allows_pointer_mismatch_; }
    void SetAllowPtrTypeMismatch(bool on) { allows_pointer_mismatch_ = on; }

    /* Link refuses these three: it makes no function variants. */
    std::string GetFnVarTargetsCsv() const { return variant_targets_; }
    void SetFnVarTargetsCsv(std::string csv) { variant_targets_ = std::move(csv); }
    std::string GetFnVarArchitecturesCsv() const { return variant_architectures_; }
    void SetFnVarArchitecturesCsv(std::string csv) { variant_architectures_ = std::move(csv); }
    bool GetHasFnVarCapabilities() const { return has_variant_capabilities_; }
    void SetHasFnVarCapabilities(bool on) { has_variant_capabilities_ = on; }

    /* What messages call the inputs. */
    std::vector<std::string> GetInFiles() const { return names_; }
    void SetInFiles(std::vector<std::string> names) { names_ = std::move(names); }

private:
    /* Their order is part of the binary interface. */
    bool creates_library_ = false;
    bool verifies_ids_ = false;
    bool allows_partial_linkage_ = false;
    bool uses_highest_version_ = false;
    bool allows_pointer_mismatch_ = false;
    std::string variant_targets_;
    std::string variant_architectures_;
    bool has_variant_capabilities_ = false;
    std::vector<std::string> names_;
};

/* Messages go to the context's consumer. Invalid inputs are linked if that is safe, and valid ones
 * never give an invalid module. */
spv_result_t Link(const Context &context, const std::vector<std::vector<uint32_t>> &binaries,
                  std::vector<uint32_t> *linked, const LinkerOptions &options = LinkerOptions());
spv_result_t Link(const Context &context, const uint32_t *const *binaries, const size_t *sizes,
                  size_t count, std::vector<uint32_t> *linked,
                  const LinkerOptions &options = LinkerOptions());

} // namespace spvtools

#endif
