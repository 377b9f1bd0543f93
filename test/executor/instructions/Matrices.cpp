// mma, wmma, and the instructions that move their matrices.

#include "test/executor/instructions/Reals.h"
#include "test/executor/machine/Access.h"

using namespace llvm;

namespace offload::executor {
namespace {

struct Shape {
  unsigned M = 0, N = 0, K = 0;
};

/// A matrix that is spread over the registers of a warp.
struct Fragment {
  enum RoleType : uint8_t { A, B, Sum };

  Fragment(RoleType Role, Shape Size, Type Of, bool IsWmma)
      : Role(Role), Rows(Role == B ? Size.K : Size.M),
        Columns(Role == A ? Size.K : Size.N), Of(Of), IsWmma(IsWmma),
        PerRegister(std::max(32 / Of.Bits, 1)) {}

  Type registerType() const {
    return Of.Bits == 64 ? F64 : Of == F32 ? F32 : U32;
  }

  /// wmma may hold an element more than once.
  bool fits(size_t Registers) const {
    size_t Held = Registers * PerRegister * WarpSize,
           Size = size_t(Rows) * Columns;
    return Size && (IsWmma ? Held >= Size : Held == Size);
  }

  /// The index, by rows, of the element that a lane holds as its \p Item.
  unsigned position(unsigned Lane, unsigned Item) const {
    // PTX leaves the layout of wmma open.
    if (IsWmma)
      return (Item * WarpSize + Lane) % (Rows * Columns);
    unsigned Group = Lane / 4, Member = Lane % 4;
    if (Role == Sum)
      return (Group + Item / 2 * 8) * Columns + Member * 2 + Item % 2;
    unsigned Register = Item / PerRegister, Bands = Role == A ? Rows / 8 : 1;
    unsigned K =
        (Register / Bands * 4 + Member) * PerRegister + Item % PerRegister;
    return Role == A ? (Group + Register % Bands * 8) * Columns + K
                     : K * Columns + Group;
  }

  /// Calls \p Act(Position, Bits).
  template <class Action>
  void read(const Warp &Running, ArrayRef<Value> Registers, Action Act) const {
    for (unsigned Item = 0; Item < Registers.size() * PerRegister; ++Item) {
      const Lanes &Held = Running.read(Registers[Item / PerRegister]);
      unsigned Shift = Item % PerRegister * Of.Bits;
      for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
        Act(position(Lane, Item), Held[Lane] >> Shift & Of.mask());
    }
  }

  /// \p Bits(Position) gives each element.
  template <class Source>
  void write(Warp &Running, ArrayRef<Value> Registers, Source Bits) const {
    for (unsigned Item = 0; Item < Registers.size() * PerRegister; ++Item) {
      Lanes &Held = Running.write(Registers[Item / PerRegister]);
      unsigned Shift = Item % PerRegister * Of.Bits;
      for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
        Held[Lane] = (Shift ? Held[Lane] : 0) |
                     (Bits(position(Lane, Item)) & Of.mask()) << Shift;
    }
  }

  SmallVector<double, 0> numbers(const Warp &Running,
                                 ArrayRef<Value> Registers) const {
    SmallVector<double, 0> All(size_t(Rows) * Columns);
    unsigned Padding = Of.Format == &TensorFloat32 ? TensorFloatPadding : 0;
    read(Running, Registers, [&](unsigned Position, uint64_t Bits) {
      All[Position] = Of.isFloat() ? Of.Format->decode(Bits >> Padding)
                                   : static_cast<int64_t>(Of.extend(Bits));
    });
    return All;
  }

  RoleType Role;
  unsigned Rows, Columns;
  Type Of;
  bool IsWmma;
  unsigned PerRegister;
};

} // namespace

static Shape takeShape(Decoder &D) {
  for (StringRef Each : D.statement().Modifiers) {
    StringRef Rest = Each;
    Shape Size;
    if (Rest.consume_front("m") && !Rest.consumeInteger(10, Size.M) &&
        Rest.consume_front("n") && !Rest.consumeInteger(10, Size.N) &&
        Rest.consume_front("k") && !Rest.getAsInteger(10, Size.K) &&
        D.take(Each))
      return Size;
  }
  D.require(false);
  return {};
}

/// PTX leaves the order and the precision of the sums open. Here they are in
/// double precision, in order, and are rounded once more at the end.
static void decodeProduct(Decoder &D, bool IsWmma) {
  gatherWarp(D);
  Shape Size = takeShape(D);
  // For wmma, the loads have applied the layouts.
  if (IsWmma)
    D.ignore({"row", "col"});
  else
    D.require(D.expectOneOf({"row", "col"}) == 0 && D.take("col"));
  SmallVector<Type, 4> Types = {D.type(), D.type()};
  while (std::optional<Type> Next = D.takeType())
    Types.push_back(*Next);
  if (Types.size() == 2)
    Types.insert(Types.begin() + 1, 2, F16);
  Types.resize(4);
  bool Xor = D.take("popc") && D.expectOneOf({"and", "xor"});
  bool Saturates = Types[0] == S32 && D.take("satfinite");
  Rounding Mode = D.takeRounding().value_or(Rounding::Nearest);

  Fragment Result(Fragment::Sum, Size, Types[0], IsWmma),
      Left(Fragment::A, Size, Types[1], IsWmma),
      Right(Fragment::B, Size, Types[2], IsWmma),
      Start(Fragment::Sum, Size, Types[3], IsWmma);
  Values Out = D.results(0, Result.registerType()),
         In = D.sources(1, Left.registerType()),
         InB = D.sources(2, Right.registerType()),
         InC = D.sources(3, Start.registerType());
  D.require(Result.fits(Out.size()) && Left.fits(In.size()) &&
            Right.fits(InB.size()) && Start.fits(InC.size()));
  size_t CountA = In.size(), CountB = InB.size();
  In.append(InB);
  In.append(InC);
  D.emit(Out, In, [=](Warp &Running, const Step &Own, LaneMask) {
    auto A = Left.numbers(Running, Own.In.take_front(CountA)),
         B = Right.numbers(Running, Own.In.slice(CountA, CountB)),
         Sums = Start.numbers(Running, Own.In.drop_front(CountA + CountB));
    roundOnHost(Mode);
    for (unsigned Row = 0; Row < Size.M; ++Row)
      for (unsigned K = 0; K < Size.K; ++K)
        for (unsigned Column = 0; Column < Size.N; ++Column) {
          double First = A[Row * Size.K + K], Second = B[K * Size.N + Column];
          double &Sum = Sums[Row * Size.N + Column];
          Sum = Result.Of.Bits == 64 ? std::fma(First, Second, Sum)
                : Xor                ? Sum + (First != Second)
                                     : Sum + First * Second;
        }
    roundOnHost(Rounding::Nearest);
    Result.write(Running, Own.Out, [&](unsigned Position) -> uint64_t {
      if (Result.Of.isFloat())
        return Result.Of.Format->encode(Sums[Position]);
      auto Exact = static_cast<int64_t>(Sums[Position]);
      return Saturates ? S32.clamp(Exact) : Exact;
    });
  });
}

static void decodeMma(Decoder &D) { decodeProduct(D, /*IsWmma=*/false); }

static void decodeWmma(Decoder &D) {
  if (D.take("mma"))
    return decodeProduct(D, /*IsWmma=*/true);
  bool Stores = D.expectOneOf({"load", "store"});
  gatherWarp(D);
  auto Role = static_cast<Fragment::RoleType>(
      D.expectOneOf({"a", "b", Stores ? "d" : "c"}));
  Fragment Matrix(Role, takeShape(D), D.type(), /*IsWmma=*/true);
  bool ByColumns = D.expectOneOf({"row", "col"});
  unsigned Length = ByColumns ? Matrix.Rows : Matrix.Columns;
  Address Where = D.address(Stores ? 0 : 1, D.space());
  Values Out,
      In = {Where.Base, D.operandCount() > 2 ? D.source(2, U32).deciding()
                                             : D.constant(Length)};
  if (Stores)
    In.append(D.sources(1, Matrix.registerType()));
  else
    Out = D.results(0, Matrix.registerType());
  D.require(Matrix.fits(Stores ? In.size() - 2 : Out.size()));

  D.emit(Out, In, [=](Warp &Running, const Step &Own, LaneMask) {
    uint64_t Base = Where.at(Running, 0), Bits = Matrix.Of.Bits;
    uint64_t Stride = Lo_32(Running.read(Own.In[1])[0]) * Bits / 8;
    // Each row or column must begin at a multiple of 16 bytes.
    Access Checked(Running, Where.In, Stores ? Access::Write : Access::Read,
                   Length * Bits / 8,
                   std::min<uint64_t>(16, Length * Bits / 8));
    auto Locate = [&](unsigned Position) {
      unsigned Line = Position / Matrix.Columns,
               Item = Position % Matrix.Columns;
      if (ByColumns)
        std::swap(Line, Item);
      return std::pair(Checked.at(Base + Line * Stride, 0) + Item * Bits / 8,
                       Item * Bits % 8);
    };
    if (Stores)
      return Matrix.read(Running, Own.In.drop_front(2),
                         [&](unsigned Position, uint64_t Element) {
                           std::memcpy(Locate(Position).first, &Element,
                                       Bits / 8);
                         });
    Matrix.write(Running, Own.Out, [&](unsigned Position) {
      auto [Bytes, Shift] = Locate(Position);
      uint64_t Element = 0;
      std::memcpy(&Element, Bytes, divideCeil(Bits, 8));
      return Element >> Shift;
    });
  });
}

/// The index, by rows, of one of the two elements that a lane holds of an 8x8
/// matrix.
static unsigned positionInTile(unsigned Lane, unsigned Half, bool Transposed) {
  unsigned Row = Lane / 4, Column = Lane % 4 * 2 + Half;
  return Transposed ? Column * 8 + Row : Row * 8 + Column;
}

using Tile = std::array<uint16_t, 64>;

static Tile readTile(const Lanes &From, bool Transposed) {
  Tile All;
  for (unsigned Item = 0; Item < All.size(); ++Item)
    All[positionInTile(Item / 2, Item % 2, Transposed)] =
        From[Item / 2] >> (Item % 2 * 16);
  return All;
}

static void writeTile(Lanes &To, const Tile &All, bool Transposed) {
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    To[Lane] = All[positionInTile(Lane, 0, Transposed)] |
               uint32_t(All[positionInTile(Lane, 1, Transposed)]) << 16;
}

static void decodeTileAccess(Decoder &D) {
  gatherWarp(D);
  bool Stores = D.opcode() == "stmatrix", Transposed = D.take("trans");
  size_t Count = size_t(1) << D.expectOneOf({"x1", "x2", "x4"});
  Address Where = D.address(Stores ? 0 : 1, D.space());
  Values Out, In;
  (Stores ? In : Out) = Stores ? D.sources(1, U32) : D.results(0, U32);
  D.require(D.take("m8n8") && D.take("b16") && In.size() + Out.size() == Count);
  // The addresses of the other lanes are not used, and may be unset.
  In.push_back({Where.Base.Constant, Where.Base.Slot, Where.Base.Bits});
  D.emit(Out, In, [=](Warp &Running, const Step &Own, LaneMask) {
    constexpr size_t RowBytes = 16;
    Access Checked(Running, Where.In, Stores ? Access::Write : Access::Read,
                   RowBytes, RowBytes);
    Checked.within(Space::Shared);
    std::array<uint8_t *, WarpSize> Rows;
    for (unsigned Lane = 0; Lane < Count * 8; ++Lane)
      Rows[Lane] = Checked.at(Where.at(Running, Lane), Lane);
    for (size_t Index = 0; Index < Count; ++Index) {
      Tile All =
          Stores ? readTile(Running.read(Own.In[Index]), Transposed) : Tile();
      for (size_t Row = 0; Row < 8; ++Row)
        if (Stores)
          std::memcpy(Rows[Index * 8 + Row], &All[Row * 8], RowBytes);
        else
          std::memcpy(&All[Row * 8], Rows[Index * 8 + Row], RowBytes);
      if (!Stores)
        writeTile(Running.write(Own.Out[Index]), All, Transposed);
    }
  });
}

static void decodeMovmatrix(Decoder &D) {
  gatherWarp(D);
  D.require(D.take("m8n8") && D.take("trans") && D.take("b16"));
  D.emit(D.result(0, U32), D.source(1, U32),
         [](Warp &Running, const Step &Own, LaneMask) {
           writeTile(Running.write(Own.Out[0]),
                     readTile(Running.read(Own.In[0]), /*Transposed=*/false),
                     /*Transposed=*/true);
         });
}

ArrayRef<Opcode> matrixOpcodes() {
  static constexpr Opcode All[] = {{"mma", decodeMma},
                                   {"wmma", decodeWmma},
                                   {"ldmatrix", decodeTileAccess},
                                   {"stmatrix", decodeTileAccess},
                                   {"movmatrix", decodeMovmatrix}};
  return All;
}

} // namespace offload::executor
