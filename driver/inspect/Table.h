// Rows that print as columns of text, or as a list of JSON objects.

#ifndef OFFLOAD_DRIVER_INSPECT_TABLE_H
#define OFFLOAD_DRIVER_INSPECT_TABLE_H

#include "support/LLVM.h"
#include "llvm/Support/JSON.h"

namespace offload {

class Table {
public:
  enum class Style : uint8_t {
    Text,
    Number,
    /// A number of bytes, shown in KiB or MiB where it is large.
    Size,
    /// The same, with a bar.
    Bar,
    /// For programs alone.
    Hidden
  };
  struct Column {
    StringRef Key, Heading;
    Style As = Style::Text;
  };

  Table(std::initializer_list<Column> Columns) : Columns(Columns) {}

  /// A null is shown as a dash. A column that has nothing else is left out.
  void add(std::vector<llvm::json::Value> Cells) {
    Rows.push_back(std::move(Cells));
  }
  bool empty() const { return Rows.empty(); }

  void print(llvm::raw_ostream &Out) const;
  llvm::json::Array toJson() const;

private:
  Strings cellsOf(size_t Index) const;

  std::vector<Column> Columns;
  std::vector<std::vector<llvm::json::Value>> Rows;
};

/// A cell that owns \p Text. Null if that is empty.
llvm::json::Value textCell(StringRef Text);

} // namespace offload

#endif
