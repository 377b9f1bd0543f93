#include "driver/frontend/internals/Admission.h"
#include "driver/cache/Identity.h"
#include "driver/cache/Settings.h"
#include "driver/frontend/internals/MainFileSwap.h"
#include "driver/frontend/internals/Trials.h"
#include "driver/toolchain/Installation.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace offload {

using Passed = std::vector<PrivateFeature>;
static constexpr StringLiteral InstalledFile = "passed-trials";

StringRef nameOf(PrivateFeature Feature) {
  constexpr StringLiteral Names[] = {"preamble", "OpenMP preamble",
                                     "shared parse", "variable order"};
  return Names[static_cast<size_t>(Feature)];
}

static std::optional<Store> usersCache() {
  if (!expectedToOptional(cacheIsOn()).value_or(false))
    return std::nullopt;
  return expectedToOptional(usersStore()).value_or(std::nullopt);
}

static Expected<Verdict> judge(PrivateFeature Feature) {
  if ((Feature == PrivateFeature::Preamble ||
       Feature == PrivateFeature::OpenMPPreamble) &&
      !MainFileSwap::knowsAllLocations())
    return Verdict{"Clang's records of source locations have changed"};
  return runTrial(Feature);
}

static Attempt<> outcomeOf(PrivateFeature Feature, const Verdict &Given) {
  if (Given.Failure.empty())
    return Success();
  return decline("the " + nameOf(Feature) +
                 " fails its trial with this LLVM: " + Given.Failure);
}

Attempt<> tryAgain(PrivateFeature Feature) {
  Expected<Verdict> Given = judge(Feature);
  if (!Given)
    return decline("the trial of the " + nameOf(Feature) +
                   " cannot run: " + toString(Given.takeError()));
  if (std::optional<Store> Cache = usersCache())
    Cache->put(verdictKey(Feature), *Given);
  return outcomeOf(Feature, *Given);
}

Attempt<> admit(PrivateFeature Feature) {
  if (std::optional<Store> Cache = usersCache())
    if (std::optional<Verdict> Kept = Cache->get<Verdict>(verdictKey(Feature)))
      return outcomeOf(Feature, *Kept);
  if (is_contained(
          valueIn<Passed>(unsealFile(ownIdentity(), ownResource(InstalledFile)))
              .value_or(Passed()),
          Feature))
    return Success();
  return tryAgain(Feature);
}

Error installVerdicts() {
  Passed All;
  for (PrivateFeature Feature : PrivateFeatures) {
    Expected<Verdict> Given = judge(Feature);
    if (std::string Why = Given ? Given->Failure : toString(Given.takeError());
        Why.empty())
      All.push_back(Feature);
    else
      WithColor::warning(errs(), "offload-clang")
          << "the " << nameOf(Feature) << " has not passed its trial: " << Why
          << '\n';
  }
  return replaceFile(ownResource(InstalledFile), seal(ownIdentity(), All));
}

} // namespace offload
