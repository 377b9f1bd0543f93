#include "wrapper/inputs/LinkLine.h"
#include "support/files/FileBytes.h"
#include "llvm/Support/FileSystem.h"
#include <gmock/gmock.h>

using namespace offload;
using llvm::cantFail;
using testing::ElementsAre;
namespace fs = llvm::sys::fs;

namespace {

class LinkLineTest : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(fs::current_path(Original));
    ASSERT_FALSE(fs::createUniqueDirectory("link-line", Folder));
    ASSERT_FALSE(fs::set_current_path(Folder));
    ASSERT_FALSE(fs::create_directory("a") || fs::create_directory("b"));
    for (StringRef Path : {"a/libk.a", "b/libk.a", "b/libk.so"})
      cantFail(writeFile(Path, "!<arch>\n"));
  }

  void TearDown() override {
    EXPECT_FALSE(fs::set_current_path(Original));
    EXPECT_FALSE(fs::remove_directories(Folder));
  }

  static Strings files(const Strings &Args) {
    Strings Paths;
    for (const LinkFile &File : cantFail(LinkLine::parse(Args)).Files)
      Paths.push_back(File.Path);
    return Paths;
  }

private:
  llvm::SmallString<128> Original, Folder;
};

} // namespace

TEST_F(LinkLineTest, TheFirstFolderWinsWhereverItStands) {
  EXPECT_THAT(files({"-lk", "-La", "-L", "b"}), ElementsAre("a/libk.a"));
  EXPECT_THAT(files({"-Lb", "-La", "-l", "k"}), ElementsAre("b/libk.so"));
  EXPECT_THAT(files({"--sysroot=.", "-L=/a", "-lk"}),
              ElementsAre("./a/libk.a"));
}

TEST_F(LinkLineTest, FollowsTheStaticState) {
  EXPECT_THAT(
      files({"-Lb", "--push-state", "-Bstatic", "-lk", "--pop-state", "-lk"}),
      ElementsAre("b/libk.a", "b/libk.so"));
}

TEST_F(LinkLineTest, SkipsWhatIsNotAnInput) {
  EXPECT_THAT(files({"-o", "out.o", "-R", "symbols.o", "-b", "binary", "blob.o",
                     "--format=elf", "main.o"}),
              ElementsAre("main.o"));
}

TEST_F(LinkLineTest, FollowsScriptsOnce) {
  cantFail(writeFile("s.ld", "/* INPUT(no.o) */ OUTPUT_FORMAT(elf)\r\n"
                             "GROUP(\"x y.o\", AS_NEEDED(-lk) s.ld)"));
  EXPECT_THAT(files({"-La", "s.ld"}),
              ElementsAre("s.ld", "x y.o", "a/libk.a", "s.ld"));
}

TEST_F(LinkLineTest, IsOrdinaryOnlyIfNothingElseCanTakeAMember) {
  cantFail(writeFile("libc.so", "OUTPUT_FORMAT(elf64-x86-64) GROUP(a/libk.a)"));
  cantFail(writeFile("extern.ld", "EXTERN(wanted) GROUP(a/libk.a)"));
  auto IsOrdinary = [](const Strings &Args) {
    return cantFail(LinkLine::parse(Args)).IsOrdinary;
  };
  EXPECT_TRUE(IsOrdinary({"-pie", "-z", "now", "-o", "out", "-L.", "-lc"}));
  for (const char *Arg :
       {"-uwanted", "--wrap=wanted", "--defsym=a=wanted", "--entry=wanted",
        "extern.ld", "-lmissing", "--new-option"})
    EXPECT_FALSE(IsOrdinary({"a/libk.a", Arg})) << Arg;
}

TEST_F(LinkLineTest, KnowsALibraryByAnyName) {
  for (const char *Arg : {"-lcudart", "-lcudart_static", "-l:libcudart.so.13",
                          "/x/libcudart_static.a"})
    EXPECT_TRUE(cantFail(LinkLine::parse({Arg})).names("cudart")) << Arg;
  EXPECT_FALSE(cantFail(LinkLine::parse({"-lomptarget"})).names("omp"));
}
