#include "driver/frontend/OptionClasses.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

// Every option of -cc1 in Clang 22 or 23 is here once, by the name that is not
// an alias. A unit test fails if Clang's table has another.
// clang-format off
static constexpr OptionClass Classes[] = {
    {RulesOut::Everything, "does not make code in the usual way", R"(
--emit-extension-symbol-graphs --emit-sgf-symbol-labels-for-testing
--extract-api-ignores= --pretty-sgf --product-name= --ssaf-list-extractors
--ssaf-list-formats --symbol-graph-dir= -C -CC -E -Eonly -MG -P -analyze
-analyze-function -analyzer-checker -analyzer-checker-help
-analyzer-checker-help-alpha -analyzer-checker-help-developer
-analyzer-checker-option-help -analyzer-checker-option-help-alpha
-analyzer-checker-option-help-developer -analyzer-config
-analyzer-config-compatibility-mode -analyzer-config-help -analyzer-constraints
-analyzer-disable-all-checks -analyzer-disable-checker
-analyzer-disable-retry-exhausted -analyzer-display-progress
-analyzer-dump-egraph -analyzer-inline-max-stack-depth -analyzer-inlining-mode
-analyzer-list-enabled-checkers -analyzer-max-loop
-analyzer-note-analysis-entry-points -analyzer-opt-analyze-headers
-analyzer-output -analyzer-purge -analyzer-stats -analyzer-viz-egraph-graphviz
-analyzer-werror -ast-dump -ast-dump-all -ast-dump-all= -ast-dump-decl-types
-ast-dump-filter -ast-dump-lookups -ast-dump= -ast-list -ast-merge -ast-print
-ast-view -cc1as -cfg-add-implicit-dtors -clangir-disable-passes
-clangir-disable-verifier -clangir-enable-idiom-recognizer -clangir-lib-opt=
-code-completion-at -code-completion-brief-comments -code-completion-macros
-code-completion-patterns -code-completion-with-fixits -compiler-options-dump
-dD -dE -dI -dM -detailed-preprocessing-record -dump-raw-tokens -dump-tokens
-emit-cir -emit-codegen-only -emit-header-unit -emit-html -emit-interface-stubs
-emit-llvm -emit-llvm-only -emit-merged-ifs -emit-module -emit-module-interface
-emit-pch -emit-reduced-module-interface -emit-symbol-graph -extract-api
-fclangir -fdirectives-only -fenable-new-pm-codegen -fincremental-extensions
-fix-only-warnings -fix-what-you-can -fixit -fixit-recompile -fixit-to-temporary
-fixit= -fopenacc -frewrite-imports -frewrite-includes -fsycl-is-device
-fsycl-is-host -fsyntax-only -help -hlsl-entry -init-only
-interface-stub-version= -mmlir -module-file-info -no-code-completion-globals
-no-code-completion-ns-level-decls -preamble-bytes=
-print-dependency-directives-minimized-source -print-enabled-extensions
-print-preamble -print-supported-cpus -print-supported-extensions
-rewrite-macros -rewrite-objc -rewrite-test -setup-static-analyzer
-skip-function-bodies -templight-dump -traditional-cpp -trim-egraph
-unoptimized-cfg -verify-pch -version /hlsl-all-resources-bound /res-may-alias
/validator-version
)"},
    {RulesOut::Everything, "loads a plugin", R"(
-add-plugin -fpass-plugin= -load -plugin -plugin-arg-
)"},
    {RulesOut::Everything, "uses modules", R"(
-fapinotes -fapinotes-modules -fimplicit-module-maps
-fimplicit-modules-lock-timeout= -fmodule-file= -fmodule-map-file=
-fmodule-name= -fmodule-output -fmodule-output= -fmodules
-fmodules-lazy-load-module-maps -fprebuilt-implicit-modules
-fprebuilt-module-path= -ftest-module-file-extension= -iapinotes-modules
-module-dependency-dir
)"},
    {RulesOut::Everything, "uses a precompiled header", R"(
-building-pch-with-obj -chain-include -dump-deserialized-decls
-error-on-deserialized-decl -include-pch -pch-through-hdrstop-create
-pch-through-hdrstop-use -pch-through-header=
)"},
    {RulesOut::Everything, "names a profile or another file to read", R"(
--warning-suppression-mappings= -fmemory-profile-use=
-fms-secure-hotpatch-functions-file= -foverride-record-layout=
-fprofile-instrument-use-path= -fprofile-remapping-file= -fprofile-sample-use=
-frandomize-layout-seed-file= -fthinlto-index= -ivfsoverlay -remap-file
-vfsoverlay
)"},
    {RulesOut::Everything, "writes another file", R"(
--ssaf-compilation-unit-id= --ssaf-extract-summaries=
--ssaf-include-local-entities --ssaf-tu-summary-file= -as-secure-log-file
-coverage-data-file= -coverage-notes-file= -dependency-dot -diagnostic-log-file
-dump-minimization-hints= -fthin-link-bitcode= -ftime-trace=
-fverify-debuginfo-preserve-export= -header-include-file -opt-record-file
-save-temps= -serialize-diagnostic-file -split-dwarf-output -stack-usage-file
-stats-file=
)"},
    {RulesOut::Everything, "reports on the compiler's own work", R"(
-fdebug-pass-manager -ftime-report -ftime-report-json -ftime-report=
-fverify-debuginfo-preserve -mdebug-pass -print-stats -round-trip-args
)"},
    {RulesOut::Everything, "gives it a working directory of its own", R"(
-working-directory
)"},
    {RulesOut::Everything, "holds its diagnostics back until the end", R"(
-verify -verify-directives -verify=
)"},
    {RulesOut::Everything, "embeds its own command", R"(
-fembed-bitcode=
)"},
    {RulesOut::Everything, "embeds offsets into the source", R"(
-fdiagnostics-show-inlining-chain -ffat-lto-objects
)"},
    {RulesOut::Parsing, "prints as the source is read", R"(
--show-includes -H -dump-coverage-mapping -fdump-record-layouts
-fdump-record-layouts-canonical -fdump-record-layouts-complete
-fdump-record-layouts-simple -fdump-vtable-layouts -fshow-skipped-includes
-header-include-filtering= -header-include-format= -print-ivar-layout
)"},
    {RulesOut::Parsing, "describes the preprocessor's work in the output", R"(
-debug-info-macro -fcoverage-mapping
)"},
    {RulesOut::Parsing, "records the command in the output", R"(
-dwarf-debug-flags -fdx-record-command-line -gcodeview -record-command-line
)"},
    {RulesOut::Sharing, "leaves the module as the front end made it", R"(
-disable-llvm-passes
)"},
    {RulesOut::Parsing, "has the parser change how the source is preprocessed", R"(
-fasm-blocks -fborland-extensions -fms-compatibility -fms-extensions
)"},
    {RulesOut::Preamble, "uses the source's name from the start", R"(
-debug-info-macro-expansion-loc -fopenmp-enable-irbuilder -fprofile-instrument=
-fprofile-list= -fsanitize-ignorelist= -fsanitize-system-ignorelist=
-funique-internal-linkage-names -fxray-instrument -gembed-source -gsrc-hash=
)"},
    {RulesOut::Sharing, "is for OpenMP", R"(
--offload-targets= -fopenmp-host-ir-file-path -fopenmp-is-target-device
)"},
    {RulesOut::Sharing, "asks for remarks, which need the source", R"(
-Rpass-analysis= -Rpass-missed= -Rpass=
)"},
    {RulesOut::Sharing, "links libraries after the passes", R"(
-mlink-builtin-bitcode-postopt
)"},
    // What these do is in the module, or in the tokens and the diagnostics, and
    // any file that they name is read through the recording file system. Some
    // only adjust an option above.
    {RulesOut::Nothing, "", R"(
--crel --dependent-lib= --embed-dir= --gpu-max-threads-per-block= --gsframe
--hipstdpar --hipstdpar-interpose-alloc --linker-option= --no-offload-new-driver
--no-offloadlib --no-system-header-prefix= --offload-new-driver --offloadlib
--output-asm-variant= --reloc-section-sym= --system-header-prefix= -D -F -I -MP
-MQ -MT -MV -O -O0 -O4 -Ofast -Qn -Qy -R -S -U -W -WCL4 -Wall -Wdeprecated
-Wframe-larger-than= -Winvalid-constexpr -Winvalid-gnu-asm-cast
-Wlarge-by-value-copy= -Wno-deprecated -Wno-invalid-constexpr
-Wno-nonportable-cfstrings -Wno-rewrite-macros -Wno-system-headers
-Wno-write-strings -Wnonportable-cfstrings -Wsystem-headers
-Wsystem-headers-in-module= -Wundef-prefix= -Wwrite-strings -aux-target-cpu
-aux-target-feature -aux-triple -c-isystem -cc1 -cfguard -cfguard-no-checks
-cl-ext= -cl-fast-relaxed-math -cl-finite-math-only
-cl-fp32-correctly-rounded-divide-sqrt -cl-kernel-arg-info -cl-mad-enable
-cl-no-signed-zeros -cl-opt-disable -cl-single-precision-constant -cl-std=
-cl-strict-aliasing -cl-unsafe-math-optimizations -clear-ast-before-backend
-complex-range= -compress-debug-sections= -coverage-version= -cuid= -cxx-isystem
-darwin-target-variant-sdk-version= -darwin-target-variant-triple
-debug-forward-template-params -debug-info-kind= -debugger-tuning=
-default-function-attr -dependency-file -disable-O0-optnone -disable-free
-disable-lifetime-markers -disable-llvm-verifier
-disable-objc-default-synthesize-properties -disable-pragma-debug-crash
-disable-red-zone -discard-value-names -dumpdir -dwarf-explicit-import
-dwarf-ext-refs -dwarf-version= -ehcontguard -emit-llvm-bc -emit-llvm-uselists
-emit-obj -enable-noundef-analysis -enable-tlsdesc -exception-model
-faapcs-bitfield-load -faapcs-bitfield-width -faarch64-jump-table-hardening
-faddress-space-map-mangling= -faddrsig -falign-loops=
-faligned-alloc-unavailable -faligned-allocation -falloc-token-max=
-falloc-token-mode= -fallow-editor-placeholders -fallow-pch-with-compiler-errors
-fallow-pch-with-different-modules-cache-path -fallow-pcm-with-compiler-errors
-fallow-runtime-check-skip-hot-cutoff= -faltivec-src-compat= -fansi-escape-codes
-fapinotes-swift-version= -fapple-kext -fapple-pragma-pack
-fapplication-extension -fapply-global-visibility-to-externs -fapprox-func
-fassume-nothrow-exception-dtor -fasync-exceptions -fatomic-fine-grained-memory
-fatomic-ignore-denormal-mode -fatomic-remote-memory -fbasic-block-address-map
-fbasic-block-sections= -fbfloat16-excess-precision= -fbinutils-version=
-fblocks -fblocks-runtime-optional -fbracket-depth -fbuild-session-timestamp=
-fbuiltin-headers-in-system-modules -fc++-abi= -fc++-static-destructors=
-fcaret-diagnostics-max-lines= -fcf-protection= -fcf-runtime-abi= -fchar8_t
-fcheck-new -fclang-abi-compat= -fcolor-diagnostics -fcomment-block-commands=
-fcommon -fcompatibility-qualified-id-block-type-checking
-fcomplete-member-pointers -fcomplex-arithmetic= -fconst-strings
-fconstant-array-class= -fconstant-dictionary-class=
-fconstant-double-number-class= -fconstant-float-number-class=
-fconstant-integer-number-class= -fconstant-nsarray-literals
-fconstant-nsdictionary-literals -fconstant-nsnumber-literals
-fconstant-string-class -fconstexpr-backtrace-limit= -fconstexpr-depth=
-fconstexpr-steps= -fconvergent-functions -fcoro-aligned-allocation -fcoroutines
-fcoverage-compilation-dir= -fcoverage-mcdc -fcoverage-prefix-map=
-fctor-dtor-return-this -fcuda-allow-variadic-functions -fcuda-include-gpubinary
-fcuda-is-device -fcuda-short-ptr -fcx-fortran-rules -fcx-limited-range
-fcxx-exceptions -fdata-sections -fdebug-compilation-dir=
-fdebug-info-for-profiling -fdebug-prefix-map= -fdebug-ranges-base-address
-fdebug-record-sysroot -fdebug-run-lifetime-safety -fdebugger-cast-result-to-id
-fdebugger-objc-literal -fdebugger-support -fdeclare-opencl-builtins -fdeclspec
-fdefault-calling-conv= -fdefer-ts -fdefine-target-os-macros
-fdelayed-template-parsing -fdelete-null-pointer-checks -fdenormal-fp-math-f32=
-fdenormal-fp-math= -fdepfile-entry= -fdeprecated-macro
-fdevirtualize-speculatively -fdiagnostics-absolute-paths -fdiagnostics-format
-fdiagnostics-hotness-threshold= -fdiagnostics-misexpect-tolerance=
-fdiagnostics-parseable-fixits -fdiagnostics-print-source-range-info
-fdiagnostics-show-category -fdiagnostics-show-hotness
-fdiagnostics-show-note-include-stack -fdiagnostics-show-template-tree
-fdigraphs -fdirect-access-external-data -fdisable-block-signature-string
-fdisable-module-hash -fdollars-in-identifiers -fdwarf2-cfi-asm
-fdx-no-source-metadata -fdx-rootsignature-define= -fdx-rootsignature-version=
-fembed-offload-object= -femit-all-decls -femit-compact-unwind-non-canonical
-femit-dwarf-unwind= -femulated-tls -fenable-matrix
-fencode-extended-block-signature -ferror-limit -fexceptions -fexec-charset
-fexperimental-abi-lowering -fexperimental-allow-pointer-field-protection-attr
-fexperimental-assignment-tracking= -fexperimental-bounds-safety
-fexperimental-call-graph-section -fexperimental-late-parse-attributes
-fexperimental-library -fexperimental-lifetime-safety
-fexperimental-lifetime-safety-c -fexperimental-lifetime-safety-inference
-fexperimental-lifetime-safety-tu-analysis -fexperimental-logical-pointer
-fexperimental-loop-fusion -fexperimental-max-bitint-width=
-fexperimental-new-constant-interpreter -fexperimental-omit-vtable-rtti
-fexperimental-openacc-macro-override -fexperimental-overflow-behavior-types
-fexperimental-pointer-field-protection-abi
-fexperimental-pointer-field-protection-tagged
-fexperimental-relative-c++-abi-vtables
-fexperimental-sanitize-metadata-ignorelist= -fexperimental-sanitize-metadata=
-fexperimental-sanitize-metadata=atomics
-fexperimental-sanitize-metadata=covered -fexperimental-sanitize-metadata=uar
-fexperimental-strict-floating-point -fextend-arguments=
-fextend-variable-liveness= -fexternc-nounwind -ffake-address-space-map
-ffast-math -ffile-reproducible -ffine-grained-bitfield-accesses -ffinite-loops
-ffinite-math-only -ffixed-point -ffloat16-excess-precision=
-fforbid-guard-variables -fforce-check-cxx20-modules-input-files
-fforce-dwarf-frame -fforce-emit-vtables -fforce-enable-int128 -ffp-contract=
-ffp-eval-method= -ffp-exception-behavior= -ffreestanding -ffuchsia-api-level=
-ffunction-sections -fgnu-keywords -fgnu89-inline -fgnuc-version=
-fgpu-allow-device-init -fgpu-approx-transcendentals -fgpu-default-stream=
-fgpu-defer-diag -fgpu-exclude-wrong-side-overloads -fgpu-rdc
-fhalf-no-semantic-interposition -fhip-kernel-arg-name -fhip-new-launch-api
-fhlsl-strict-availability -fignore-exceptions -fimplicit-modules-use-lock
-finclude-default-header -finitial-counter-value= -finline-functions
-finline-hint-functions -finline-max-stacksize= -finstrument-function-entry-bare
-finstrument-functions -finstrument-functions-after-inlining -fintegrated-as
-fjmc -fkeep-persistent-storage-variables -fkeep-static-consts
-fkeep-system-includes -flax-vector-conversions= -flifetime-dse
-flifetime-safety-inference -floop-interchange -flto-jobs= -flto-unit
-flto-visibility-public-std -flto= -fmacro-backtrace-limit= -fmacro-prefix-map=
-fmath-errno -fmatrix-memory-layout= -fmax-tokens= -fmax-type-align=
-fmcdc-max-conditions= -fmcdc-max-test-vectors= -fmemory-profile
-fmemory-profile= -fmerge-all-constants -fmerge-functions -fmessage-length=
-fminimize-whitespace -fmodule-feature -fmodule-file-home-is-cwd
-fmodule-format= -fmodule-map-file-home-is-cwd
-fmodulemap-allow-subdirectory-search -fmodules-cache-path= -fmodules-codegen
-fmodules-debuginfo -fmodules-decluse -fmodules-disable-diagnostic-validation
-fmodules-embed-all-files -fmodules-embed-file= -fmodules-hash-content
-fmodules-ignore-macro= -fmodules-local-submodule-visibility
-fmodules-prune-after= -fmodules-prune-interval= -fmodules-reduced-bmi
-fmodules-search-all -fmodules-single-module-parse-mode
-fmodules-skip-diagnostic-options -fmodules-skip-header-search-paths
-fmodules-strict-context-hash -fmodules-strict-decluse -fmodules-user-build-path
-fmodules-validate-once-per-build-session -fmodules-validate-system-headers
-fms-anonymous-structs -fms-compatibility-version= -fms-define-stdc
-fms-hotpatch -fms-kernel -fms-layout-compatibility= -fms-memptr-rep=
-fms-secure-hotpatch-functions-list= -fms-volatile -fnamed-loops
-fnative-half-arguments-and-returns -fnative-half-type -fnative-int16-type
-fnew-alignment= -fnew-infallible -fno-aapcs-bitfield-width -fno-access-control
-fno-aligned-allocation -fno-apinotes -fno-apinotes-modules -fno-approx-func
-fno-assume-sane-operator-new -fno-assume-unique-vtables -fno-assumptions
-fno-auto-import -fno-autolink -fno-bitfield-type-align -fno-builtin
-fno-builtin- -fno-caret-diagnostics -fno-char8_t -fno-check-new -fno-clangir
-fno-color-diagnostics -fno-common -fno-const-strings -fno-constant-cfstrings
-fno-convergent-functions -fno-cuda-host-device-constexpr -fno-cx-fortran-rules
-fno-cx-limited-range -fno-cxx-modules -fno-debug-pass-manager
-fno-debug-record-sysroot -fno-debug-run-lifetime-safety -fno-declspec
-fno-define-target-os-macros -fno-delete-null-pointer-checks
-fno-deprecated-macro -fno-devirtualize-speculatively
-fno-diagnostics-fixit-info -fno-diagnostics-show-inlining-chain
-fno-diagnostics-show-line-numbers -fno-diagnostics-show-note-include-stack
-fno-diagnostics-show-option -fno-diagnostics-use-presumed-location
-fno-digraphs -fno-direct-access-external-data
-fno-disable-block-signature-string -fno-dllexport-inlines
-fno-dollars-in-identifiers -fno-dwarf-directory-asm -fno-elide-constructors
-fno-elide-type -fno-eliminate-unused-debug-types -fno-enable-new-pm-codegen
-fno-escaping-block-tail-calls -fno-experimental-bounds-safety
-fno-experimental-late-parse-attributes -fno-experimental-lifetime-safety
-fno-experimental-lifetime-safety-c -fno-experimental-lifetime-safety-inference
-fno-experimental-lifetime-safety-tu-analysis
-fno-experimental-new-constant-interpreter -fno-experimental-omit-vtable-rtti
-fno-experimental-overflow-behavior-types
-fno-experimental-relative-c++-abi-vtables -fno-experimental-sanitize-metadata=
-fno-fast-math -fno-fat-lto-objects -fno-file-reproducible
-fno-fine-grained-bitfield-accesses -fno-finite-loops -fno-gnu-inline-asm
-fno-gnu-keywords -fno-hip-fp32-correctly-rounded-divide-sqrt
-fno-implicit-modules -fno-implicit-modules-use-lock -fno-inline
-fno-inline-functions -fno-integrated-as -fno-jump-tables -fno-knr-functions
-fno-lifetime-dse -fno-lifetime-safety-inference -fno-loop-interchange -fno-lto
-fno-lto-unit -fno-math-builtin -fno-modulemap-allow-subdirectory-search
-fno-modules-check-relocated -fno-modules-error-recovery
-fno-modules-force-validate-user-headers -fno-modules-global-index
-fno-modules-prune-non-affecting-module-map-files -fno-modules-search-all
-fno-modules-share-filemanager -fno-modules-skip-diagnostic-options
-fno-modules-skip-header-search-paths
-fno-modules-validate-textual-header-includes -fno-ms-anonymous-structs
-fno-ms-tls-guards -fno-new-infallible -fno-objc-avoid-heapify-local-blocks
-fno-objc-convert-messages-to-runtime-calls -fno-objc-infer-related-result-type
-fno-objc-weak -fno-offload-uniform-block -fno-openmp
-fno-openmp-assume-no-nested-parallelism -fno-openmp-assume-no-thread-state
-fno-openmp-assume-teams-oversubscription
-fno-openmp-assume-threads-oversubscription -fno-openmp-extensions
-fno-openmp-simd -fno-openmp-target-debug -fno-openmp-target-new-runtime
-fno-operator-names -fno-optimize-sibling-calls
-fno-padding-on-unsigned-fixed-point -fno-pch-instantiate-templates
-fno-pch-timestamp -fno-plt -fno-prebuilt-implicit-modules
-fno-preserve-as-comments -fno-protect-parens -fno-pseudo-probe-for-profiling
-fno-raw-string-literals -fno-reciprocal-math -fno-recovery-ast
-fno-recovery-ast-type -fno-ropi -fno-rounding-math -fno-rtti -fno-rtti-data
-fno-rwpi -fno-sanitize-address-globals-dead-stripping
-fno-sanitize-address-outline-instrumentation
-fno-sanitize-address-poison-custom-array-cookie
-fno-sanitize-address-use-after-scope -fno-sanitize-address-use-odr-indicator
-fno-sanitize-alloc-token-extended -fno-sanitize-alloc-token-fast-abi
-fno-sanitize-annotate-debug-info= -fno-sanitize-cfi-canonical-jump-tables
-fno-sanitize-cfi-cross-dso -fno-sanitize-coverage=
-fno-sanitize-handler-preserve-all-regs
-fno-sanitize-hwaddress-experimental-aliasing -fno-sanitize-ignorelist
-fno-sanitize-link-c++-runtime -fno-sanitize-link-runtime
-fno-sanitize-memory-param-retval -fno-sanitize-memory-track-origins
-fno-sanitize-memory-use-after-dtor -fno-sanitize-merge=
-fno-sanitize-minimal-runtime -fno-sanitize-recover= -fno-sanitize-stable-abi
-fno-sanitize-stats -fno-sanitize-thread-atomics
-fno-sanitize-thread-func-entry-exit -fno-sanitize-thread-memory-access
-fno-sanitize-trap-loop -fno-sanitize-trap=
-fno-sanitize-type-outline-instrumentation -fno-sanitize= -fno-show-column
-fno-show-source-location -fno-signed-char -fno-signed-wchar -fno-signed-zeros
-fno-sized-deallocation -fno-skip-odr-check-in-gmf -fno-spell-checking
-fno-strict-float-cast-overflow -fno-strict-return
-fno-swift-version-independent-apinotes -fno-temp-file -fno-threadsafe-statics
-fno-trigraphs -fno-unified-lto -fno-unique-section-names -fno-unroll-loops
-fno-use-ctor-homing -fno-use-cxa-atexit -fno-use-init-array -fno-validate-pch
-fno-verbose-asm -fno-visibility-inlines-hidden-static-local-var -fno-wchar
-fno-wrapv -fno-xray-function-index -fno-zero-initialized-in-bss
-fno-zos-extensions -fnoopenmp-relocatable-target -fnoopenmp-use-tls -fobjc-arc
-fobjc-arc-cxxlib= -fobjc-arc-exceptions -fobjc-avoid-heapify-local-blocks
-fobjc-constant-literals -fobjc-direct-precondition-thunk
-fobjc-disable-direct-methods-for-testing -fobjc-dispatch-method=
-fobjc-encode-cxx-class-template-spec -fobjc-exceptions -fobjc-gc -fobjc-gc-only
-fobjc-msgsend-class-selector-stubs -fobjc-msgsend-selector-stubs
-fobjc-runtime-has-weak -fobjc-runtime= -fobjc-subscripting-legacy-runtime
-fobjc-weak -foffload-implicit-host-device-templates -foffload-uniform-block
-foffload-via-llvm -fopenmp -fopenmp-assume-no-nested-parallelism
-fopenmp-assume-no-thread-state -fopenmp-assume-teams-oversubscription
-fopenmp-assume-threads-oversubscription -fopenmp-cuda-blocks-per-sm=
-fopenmp-cuda-mode -fopenmp-cuda-number-of-sm=
-fopenmp-cuda-teams-reduction-recs-num= -fopenmp-extensions -fopenmp-force-usm
-fopenmp-offload-mandatory -fopenmp-optimistic-collapse
-fopenmp-relocatable-target -fopenmp-simd -fopenmp-target-debug
-fopenmp-target-debug= -fopenmp-target-new-runtime -fopenmp-version= -fopenmp=
-foperator-arrow-depth= -fpack-struct= -fpadding-on-unsigned-fixed-point
-fparse-all-comments -fpartition-static-data-sections -fpascal-strings
-fpass-by-value-is-noalias -fpatchable-function-entry-offset=
-fpatchable-function-entry-section= -fpatchable-function-entry=
-fpcc-struct-return -fpch-codegen -fpch-debuginfo -fpch-instantiate-templates
-fpreferred-function-alignment= -fprofile-continuous -fprofile-exclude-files=
-fprofile-filter-files= -fprofile-function-groups= -fprofile-instrument-path=
-fprofile-instrument-use= -fprofile-sample-accurate
-fprofile-selected-function-group= -fprofile-update= -fprotect-parens
-fpseudo-probe-for-profiling -fptrauth-auth-traps
-fptrauth-block-descriptor-pointers -fptrauth-calls -fptrauth-elf-got
-fptrauth-function-pointer-type-discrimination -fptrauth-indirect-gotos
-fptrauth-init-fini -fptrauth-init-fini-address-discrimination
-fptrauth-intrinsics -fptrauth-objc-class-ro -fptrauth-objc-interface-sel
-fptrauth-objc-isa -fptrauth-returns
-fptrauth-type-info-vtable-pointer-discrimination
-fptrauth-vtable-pointer-address-discrimination
-fptrauth-vtable-pointer-type-discrimination -frandomize-layout-seed=
-fraw-string-literals -freciprocal-math -frecovery-ast -frecovery-ast-type
-freflection -freg-struct-return -fregister-global-dtors-with-atexit
-fretain-comments-from-system-headers -fropi -frounding-math -frwpi
-fsafe-buffer-usage-suggestions -fsample-profile-use-profi
-fsanitize-address-destructor= -fsanitize-address-field-padding=
-fsanitize-address-globals-dead-stripping
-fsanitize-address-outline-instrumentation
-fsanitize-address-poison-custom-array-cookie
-fsanitize-address-use-after-return= -fsanitize-address-use-after-scope
-fsanitize-address-use-odr-indicator -fsanitize-alloc-token-extended
-fsanitize-alloc-token-fast-abi -fsanitize-annotate-debug-info=
-fsanitize-cfi-canonical-jump-tables -fsanitize-cfi-cross-dso
-fsanitize-cfi-icall-experimental-normalize-integers
-fsanitize-cfi-icall-generalize-pointers -fsanitize-coverage-8bit-counters
-fsanitize-coverage-allowlist= -fsanitize-coverage-control-flow
-fsanitize-coverage-ignorelist= -fsanitize-coverage-indirect-calls
-fsanitize-coverage-inline-8bit-counters -fsanitize-coverage-inline-bool-flag
-fsanitize-coverage-no-prune -fsanitize-coverage-pc-table
-fsanitize-coverage-stack-depth -fsanitize-coverage-stack-depth-callback-min=
-fsanitize-coverage-trace-bb -fsanitize-coverage-trace-cmp
-fsanitize-coverage-trace-div -fsanitize-coverage-trace-gep
-fsanitize-coverage-trace-loads -fsanitize-coverage-trace-pc
-fsanitize-coverage-trace-pc-entry-exit -fsanitize-coverage-trace-pc-guard
-fsanitize-coverage-trace-stores -fsanitize-coverage-type= -fsanitize-coverage=
-fsanitize-debug-trap-reasons= -fsanitize-handler-preserve-all-regs
-fsanitize-hwaddress-abi= -fsanitize-hwaddress-experimental-aliasing
-fsanitize-ignore-for-ubsan-feature= -fsanitize-kcfi-arity -fsanitize-kcfi-hash=
-fsanitize-link-c++-runtime -fsanitize-link-runtime
-fsanitize-memory-param-retval -fsanitize-memory-track-origins=
-fsanitize-memory-use-after-dtor -fsanitize-memtag-mode= -fsanitize-merge=
-fsanitize-minimal-runtime -fsanitize-recover= -fsanitize-skip-hot-cutoff=
-fsanitize-stable-abi -fsanitize-stats -fsanitize-thread-atomics
-fsanitize-thread-func-entry-exit -fsanitize-thread-memory-access
-fsanitize-trap-loop -fsanitize-trap= -fsanitize-type-outline-instrumentation
-fsanitize-undefined-ignore-overflow-pattern=
-fsanitize-undefined-strip-path-components= -fsanitize= -fsemantic-interposition
-fseparate-named-sections -fshort-enums -fshow-overloads= -fsigned-wchar
-fsigned-zeros -fsized-deallocation -fskip-odr-check-in-gmf
-fspell-checking-limit= -fsplit-dwarf-inlining -fsplit-lto-unit
-fsplit-machine-functions -fsplit-stack -fspv-enable-maximal-reconvergence
-fspv-preserve-interface -fspv-use-unknown-image-format -fstack-clash-protection
-fstack-size-section -fstrict-enums -fstrict-flex-arrays=
-fstrict-vtable-pointers -fswift-async-fp= -fswift-version-independent-apinotes
-fsymbol-partition= -fsystem-module -ftabstop -ftemplate-backtrace-limit=
-ftemplate-depth= -ftime-trace-granularity= -ftime-trace-verbose -ftls-model=
-ftrap-function= -ftrapv -ftrapv-handler -ftrigraphs
-ftrivial-auto-var-init-max-size= -ftrivial-auto-var-init-stop-after=
-ftrivial-auto-var-init= -ftype-visibility= -function-alignment -funified-lto
-funique-basic-block-section-names -funique-source-file-identifier=
-funknown-anytype -funroll-loops -funsafe-math-optimizations -funwind-tables=
-fuse-ctor-homing -fuse-line-directives -fuse-register-sized-bitfield-access
-fvalidate-ast-input-files-content -fveclib= -fverbose-asm
-fvirtual-function-elimination -fvisibility-dllexport=
-fvisibility-externs-dllimport= -fvisibility-externs-nodllstorageclass=
-fvisibility-from-dllstorageclass -fvisibility-global-new-delete=
-fvisibility-inlines-hidden -fvisibility-inlines-hidden-static-local-var
-fvisibility-nodllstorageclass= -fvisibility= -fwarn-stack-size= -fwchar-type=
-fwhole-program-vtables -fwin-cfg-mechanism= -fwinx64-eh-unwind=
-fwinx64-eh-unwindv2= -fwrapv -fwrapv-pointer -fwritable-strings
-fxl-pragma-pack -fxray-always-emit-customevents -fxray-always-emit-typedevents
-fxray-always-instrument= -fxray-attr-list= -fxray-function-groups=
-fxray-ignore-loops -fxray-instruction-threshold= -fxray-instrumentation-bundle=
-fxray-modes= -fxray-never-instrument= -fxray-selected-function-group=
-fxray-shared -fzero-call-used-regs= -fzos-extensions -fzvector -gcall-site-info
-gcodeview-command-line -gcodeview-ghash -gdwarf32 -gdwarf64 -ggnu-pubnames
-gkey-instructions -gno-call-site-info -gno-codeview-command-line
-gno-column-info -gno-inline-line-tables -gno-key-instructions
-gno-structor-decl-linkage-names -gomit-unreferenced-methods -gpubnames -gpulibc
-gsimple-template-names= -gstrict-dwarf -gstructor-decl-linkage-names
-gtemplate-alias -idirafter -iframework -iframeworkwithsysroot -imacros
-import-call-optimization -include -init-datetime-macros= -inline-asm=
-internal-externc-isystem -internal-iframework -internal-isystem -iprefix
-iquote -isysroot -isystem -iwithprefix -iwithprefixbefore -iwithsysroot
-lifetime-safety-lifetimebound-macro= -lifetime-safety-max-cfg-blocks=
-llvm-verify-each -load-bool-from-mem= -loader-replaceable-function= -mabi=
-mabi=ieeelongdouble -mabi=quadword-atomics -mabi=vec-extabi -main-file-name
-maix-struct-return -malign-double -mamdgpu-expand-waitcnt-profiling
-massembler-fatal-warnings -massembler-no-warn -mbackchain
-mbranch-protection-pauth-lr -mbranch-target-enforce -mcf-branch-label-scheme=
-mcmodel= -mcmse -mcode-object-version= -mconstructor-aliases
-mdefault-visibility-export-mapping= -mdouble= -meabi -menable-no-infs
-menable-no-nans -mfentry -mfloat-abi -mfpmath -mframe-pointer=
-mfunction-return= -mglobal-merge -mguarded-control-stack
-mignore-xcoff-visibility -mincremental-linker-compatible
-mindirect-branch-cs-prefix -mlarge-data-threshold= -mlimit-float-precision
-mlink-bitcode-file -mlink-builtin-bitcode -mllvm -mlong-double-128
-mlong-double-64 -mlong-double-80 -mmacos-version-min= -mmapsyms=implicit
-mmemops -mmsa -mno-amdgpu-ieee -mno-backchain -mno-constructor-aliases -mno-fmv
-mno-global-merge -mno-incremental-linker-compatible
-mno-link-builtin-bitcode-postopt -mno-memops -mno-nvj -mno-nvs -mno-outline
-mno-outline-atomics -mno-packed-stack -mno-packets -mno-skip-rax-setup
-mno-stack-arg-probe -mno-tls-direct-seg-refs -mno-tocdata -mno-tocdata=
-mno-type-check -mno-zos-ppa1-name -mnoexecstack -mnop-mcount -mnvj -mnvs
-module-file-deps -module-file-deps= -moutline -moutline-atomics -mpacked-stack
-mpackets -mprefer-vector-width= -mprintf-kind= -mqdsp6-compat -mreassociate
-mrecip -mrecip= -mrecord-mcount -mregnames -mregparm -mrelax-all
-mrelax-relocations=no -mrelocation-model -mrtd -msave-reg-params
-msave-temp-labels -msign-return-address-key= -msign-return-address=
-mskip-rax-setup -msmall-data-limit -msoft-float -mspeculative-load-hardening
-msse2avx -mstack-alignment= -mstack-probe-size= -mstack-protector-guard-offset=
-mstack-protector-guard-record -mstack-protector-guard-reg=
-mstack-protector-guard-symbol= -mstack-protector-guard-value-width=
-mstack-protector-guard= -mstackrealign -msvr4-struct-return -mthread-model
-mtls-size= -mtocdata -mtocdata= -mtp -mvscale-max= -mvscale-min=
-mvscale-streaming-max= -mvscale-streaming-min= -mxcoff-roptr -mzos-ppa1-name
-mzos-target= -new-struct-path-tbaa -no-clear-ast-before-backend
-no-disable-free -no-emit-llvm-uselists -no-enable-noundef-analysis
-no-finalize-removal -no-implicit-float -no-ns-alloc-error -no-pointer-tbaa
-no-pthread -no-round-trip-args -no-struct-path-tbaa -nobuiltininc -nogpulibc
-nostdinc++ -nostdsysteminc -o -objc-isystem -objcxx-isystem -object-file-name=
-opt-record-format -opt-record-passes -pedantic -pedantic-errors -pg -pic-is-pie
-pic-level -pointer-tbaa -pthread -regcall4 -relaxed-aliasing -relocatable-pch
-resource-dir -source-date-epoch -split-dwarf-file -stack-protector
-stack-protector-buffer-size -static-define -static-libclosure
-stats-file-append -stats-file-timers -std= -stdlib= -sycl-std= -sys-header-deps
-target-abi -target-cpu -target-feature -target-linker-version
-target-sdk-version= -triple -tune-cpu -undef -unwindlib= -v -vectorize-loops
-vectorize-slp -verify-ignore-unexpected -verify-ignore-unexpected=
-vtordisp-mode= -w -x
)"}};
// clang-format on

const StringMap<const OptionClass *> &classifiedOptions() {
  static const auto ByName = [] {
    StringMap<const OptionClass *> All;
    for (const OptionClass &Each : Classes) {
      SmallVector<StringRef> Names;
      SplitString(Each.Options, Names);
      for (StringRef Name : Names)
        All[Name] = &Each;
    }
    return All;
  }();
  return ByName;
}

const OptionClass &classOf(StringRef Option) {
  static constexpr OptionClass Unknown = {
      RulesOut::Everything, "is not known to be safe with shortcuts", ""};
  const OptionClass *Known = classifiedOptions().lookup(Option);
  return Known ? *Known : Unknown;
}

} // namespace offload
