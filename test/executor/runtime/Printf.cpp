// printf in a kernel. It writes to the host's standard output at once.

#include "test/executor/runtime/SystemCalls.h"
#include <cstdio>

using namespace llvm;

namespace offload::executor {
namespace {

/// The arguments lie one after another, each at its own alignment.
class Arguments {
public:
  explicit Arguments(const SystemCall &Call)
      : Call(Call), Start(Call.argument(1)) {}

  template <class T> T next() {
    Offset = alignTo(Offset, sizeof(T));
    T Read;
    std::memcpy(&Read, Call.readable(Start + Offset, sizeof(T), sizeof(T)),
                sizeof(T));
    Offset += sizeof(T);
    ++Count;
    return Read;
  }

  unsigned Count = 0;

private:
  const SystemCall &Call;
  uint64_t Start, Offset = 0;
};

} // namespace

/// Prints the conversion that \p Format begins with, after its "%".
static void convert(const SystemCall &Call, StringRef &Format,
                    Arguments &Given) {
  auto Take = [&](StringRef Characters) {
    StringRef Taken = Format.take_front(Format.find_first_not_of(Characters));
    Format = Format.drop_front(Taken.size());
    return Taken;
  };
  std::string Spec = ("%" + Take("#0- +")).str();
  Spec += Format.consume_front("*") ? std::to_string(Given.next<int>())
                                    : Take("0123456789").str();
  int Precision = -1;
  if (Format.consume_front(".")) {
    Precision = 0;
    if (Format.consume_front("*"))
      Precision = Given.next<int>();
    else
      Take("0123456789").getAsInteger(10, Precision);
  }
  if (Precision >= 0)
    Spec += "." + std::to_string(Precision);
  StringRef Length = Take("hlzjt");
  char Kind = Format.empty() ? ' ' : Format.front();
  Format = Format.substr(1);
  Spec += Length.str() + Kind;

  if (StringRef("aAeEfFgG").contains(Kind))
    std::printf(Spec.c_str(), Given.next<double>());
  else if (Kind == 's') {
    auto Address = Given.next<uint64_t>();
    std::printf(Spec.c_str(),
                Address ? Call.string(Address, Precision).c_str() : "(null)");
  } else if (!StringRef("cdiouxXp").contains(Kind))
    Call.By.refuse(Call.Lane, "it lacks printf's " + Spec);
  else if (Kind == 'p' || !Length.ltrim('h').empty())
    std::printf(Spec.c_str(), Given.next<uint64_t>());
  else
    std::printf(Spec.c_str(), Given.next<int>());
}

/// CUDA's printf returns the number of arguments, or -1 without a format.
uint64_t callPrintf(const SystemCall &Call) {
  if (!Call.argument(0))
    return ~0ULL;
  std::string Text = Call.string(Call.argument(0));
  Arguments Given(Call);
  for (StringRef Format = Text; !Format.empty();) {
    if (Format.consume_front("%%")) {
      std::putchar('%');
    } else if (Format.consume_front("%")) {
      convert(Call, Format, Given);
    } else {
      std::putchar(Format.front());
      Format = Format.drop_front();
    }
  }
  return Given.Count;
}

} // namespace offload::executor
