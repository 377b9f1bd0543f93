#include "driver/options/OwnOptions.h"

using namespace llvm;

namespace offload {

using namespace llvm::opt;
using namespace own;

namespace {

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "driver/options/OwnOptions.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr OptTable::Info Infos[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "driver/options/OwnOptions.inc"
#undef OPTION
};

struct OwnTable : GenericOptTable {
  OwnTable() : GenericOptTable(OptionStrTable, OptionPrefixesTable, Infos) {}
};

} // namespace

static const OptTable &table() {
  static const OwnTable Table;
  return Table;
}

/// Going by the name lets a missing or an extra value get an error of its own.
Option ownOptionNamed(StringRef Name) {
  for (unsigned ID = 1; ID <= table().getNumOptions(); ++ID)
    if (Option Each = table().getOption(ID);
        Name.starts_with("-") && Each.getPrefixedName().rtrim('=') == Name)
      return Each.getUnaliasedOption();
  return {nullptr, nullptr};
}

void printOwnOptions(raw_ostream &Out) {
  std::string Page;
  raw_string_ostream Text(Page);
  table().printHelp(Text, "", "");
  // Clang's part has the overview and the usage.
  Out << StringRef(Page).substr(Page.find(table().getOptionHelpText(OPT_Ours)))
      << '\n';
}

} // namespace offload
