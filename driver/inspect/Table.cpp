#include "driver/inspect/Table.h"
#include "support/files/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace offload {

json::Value textCell(StringRef Text) {
  return Text.empty() ? json::Value(nullptr) : json::Value(toUTF8(Text));
}

static size_t widthOf(StringRef Text) {
  int Width = sys::unicode::columnWidthUTF8(Text);
  return Width < 0 ? Text.size() : Width;
}

/// With the heading first. Empty if the column is left out.
Strings Table::cellsOf(size_t Index) const {
  constexpr int BarWidth = 20;
  Style As = Columns[Index].As;
  uint64_t Largest = 1;
  for (const auto &Row : Rows)
    Largest = std::max(Largest, Row[Index].getAsUINT64().value_or(0));
  if (As == Style::Hidden || all_of(Rows, [&](const auto &Row) {
        return Row[Index].getAsNull().has_value();
      }))
    return {};

  Strings Cells = {Columns[Index].Heading.str()};
  if (As == Style::Bar)
    Cells.front().append(BarWidth + 1, ' ');
  for (const auto &Row : Rows) {
    std::optional<uint64_t> Number = Row[Index].getAsUINT64();
    std::string &Cell = Cells.emplace_back(
        !Number ? withoutControls(Row[Index].getAsString().value_or("-"))
        : As == Style::Number ? utostr(*Number)
                              : sizeText(*Number));
    if (As != Style::Bar)
      continue;
    Cell += ' ';
    double Length = BarWidth * static_cast<double>(Number.value_or(0)) /
                    static_cast<double>(Largest);
    for (int Place = 0; Place < BarWidth; ++Place)
      Cell += Place < Length ? "█" : " ";
  }
  return Cells;
}

void Table::print(raw_ostream &Out) const {
  Strings Lines(Rows.size() + 1);
  for (auto [Index, Each] : enumerate(Columns)) {
    Strings Cells = cellsOf(Index);
    size_t Width = 0;
    for (const std::string &Cell : Cells)
      Width = std::max(Width, widthOf(Cell));
    for (auto [Cell, Line] : zip_first(Cells, Lines)) {
      std::string Padding(Width - widthOf(Cell), ' ');
      Line += Each.As != Style::Text        ? Padding + Cell + "  "
              : Index + 1 == Columns.size() ? Cell
                                            : Cell + Padding + "  ";
    }
  }
  for (StringRef Line : Lines)
    Out << Line.rtrim() << '\n';
}

json::Array Table::toJson() const {
  json::Array Objects;
  for (const auto &Row : Rows) {
    json::Object Fields;
    for (auto [Each, Cell] : zip_equal(Columns, Row))
      Fields[Each.Key] = Cell;
    Objects.emplace_back(std::move(Fields));
  }
  return Objects;
}

} // namespace offload
