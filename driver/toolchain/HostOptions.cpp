#include "driver/toolchain/HostOptions.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {

static constexpr opt::ID Hardening[] = {
    opt::OPT_fcf_protection_EQ,
    opt::OPT_fzero_call_used_regs_EQ,
    opt::OPT_fstack_clash_protection,
    opt::OPT_fstack_protector,
    opt::OPT_fstack_protector_all,
    opt::OPT_fstack_protector_strong,
    opt::OPT_mbranch_protection_EQ,
    opt::OPT_msign_return_address_EQ,
    opt::OPT_mfunction_return_EQ,
    opt::OPT_mharden_sls_EQ,
    opt::OPT_mstack_protector_guard_EQ,
    opt::OPT_mstack_protector_guard_offset_EQ,
    opt::OPT_mstack_protector_guard_reg_EQ,
    opt::OPT_mstack_protector_guard_symbol_EQ,
    opt::OPT_mspeculative_load_hardening};

static constexpr opt::ID Instrumentation[] = {
    opt::OPT_coverage,
    opt::OPT_fprofile_arcs,
    opt::OPT_ftest_coverage,
    opt::OPT_fmemory_profile,
    opt::OPT_fmemory_profile_EQ,
    opt::OPT_fxray_instrument,
    opt::OPT_fxray_instruction_threshold_EQ,
    opt::OPT_fpatchable_function_entry_EQ,
    opt::OPT_pg,
    opt::OPT_mfentry,
    opt::OPT_fsanitize_coverage,
    opt::OPT_fpseudo_probe_for_profiling};

static constexpr opt::ID HostCode[] = {opt::OPT_mtls_dialect_EQ,
                                       opt::OPT_mfpmath_EQ,
                                       opt::OPT_moutline_atomics,
                                       opt::OPT_mno_outline_atomics,
                                       opt::OPT_fsplit_stack,
                                       opt::OPT_fsplit_machine_functions,
                                       opt::OPT_fbasic_block_address_map,
                                       opt::OPT_fbasic_block_sections_EQ,
                                       opt::OPT_specs_EQ};

/// Only OpenMP's runtime reads a GPU's counters.
static constexpr opt::ID Profiles[] = {
    opt::OPT_fprofile_generate,       opt::OPT_fprofile_generate_EQ,
    opt::OPT_fprofile_instr_generate, opt::OPT_fprofile_instr_generate_EQ,
    opt::OPT_fcs_profile_generate,    opt::OPT_fcs_profile_generate_EQ,
    opt::OPT_fprofile_use_EQ,         opt::OPT_fprofile_instr_use,
    opt::OPT_fprofile_instr_use_EQ,   opt::OPT_fprofile_sample_use_EQ,
    opt::OPT_fcoverage_mapping,       opt::OPT_fmcdc_coverage};

bool isForHostAlone(const llvm::opt::Arg &Option, const CommandLine &Line) {
  auto IsAny = [&](ArrayRef<opt::ID> IDs) {
    return any_of(IDs,
                  [&](opt::ID ID) { return Option.getOption().matches(ID); });
  };
  bool HasKernels = Line.HasCudaSource || Line.HasHipSource;
  if (!HasKernels &&
      (!Line.offloadsOpenMP() ||
       any_of(Line.Args.getAllArgValues(opt::OPT_offload_targets_EQ),
              [](const std::string &Name) { return !Triple(Name).isGPU(); })))
    return false;
  // AMD has an AddressSanitizer for some targets.
  if (IsAny(opt::OPT_fsanitize_EQ))
    return !Option.containsValue("address") ||
           none_of(Line.Archs, [](StringRef Arch) {
             return Arch.contains("xnack+") || Arch.starts_with("gfx125");
           });
  if (IsAny(opt::OPT_fopenmp_simd))
    return HasKernels;
  if (IsAny(opt::OPT_gz_EQ))
    return Line.HasCudaSource;
  return IsAny(Hardening) || IsAny(Instrumentation) || IsAny(HostCode) ||
         (HasKernels && IsAny(Profiles));
}

} // namespace offload
