#include "emu/compile/source_text.h"

#include <gmock/gmock.h>

#include "emu/compile/depfile.h"

namespace ascemu::compile {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

TEST(Rewriting, MovesTheConfigurationBehindTheArgumentsAndKeepsEveryLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"k<<<8, nullptr, s>>>(a, b);", "k(a, b), ::ascemu::shim::launch(8, nullptr, s);"},
      {"k<T<U>><<<n>>>();", "k<T<U>>(), ::ascemu::shim::launch(n);"},
      {"k<<<f<g<h<T>>>::n, (a >> 1)>>>(x);", "k(x), ::ascemu::shim::launch(f<g<h<T>>>::n, (a >> 1));"},
      {"k<<<count<T>>>>(x);", "k(x), ::ascemu::shim::launch(count<T>);"},
      {"k << <1 >> > (x);", "k  (x), ::ascemu::shim::launch(1 );"},
      {"k<<<1, // 核数 >>>(\r\n 0>>>\r\n(\")\", ')');",
       "k\r\n(\")\", ')'), ::ascemu::shim::launch(1, // 核数 >>>(\r\n 0);"},
      {"#define L(k) k<<<1>>> \\\n (x)\n", "#define L(k) k \\\n (x), ::ascemu::shim::launch(1)\n"},
      {"int n = 1'000; k<<<n>>>(x);", "int n = 1'000; k(x), ::ascemu::shim::launch(n);"},
      {"#error don't\nk<<<1>>>();", "#error don't\nk(), ::ascemu::shim::launch(1);"},
      {"inline [aicore] void f();", "inline ASCEMU_MARK(\"ascemu.device\") void f();"},
  };
  for (const auto& [before, after] : cases) EXPECT_EQ(SourceText(before).rewritten(), after);
}

TEST(Rewriting, CanDropTheLaunchOfABareNameAndKeepItsLines) {
  const std::pair<const char*, const char*> cases[] = {
      {"{ k<<<8,\r\n s>>>(a); }", "{ void()\n; }"},
      {"#define L(k) k<<<1>>> \\\r\n (x)\n", "#define L(k) void()\\\n\n"},
      {" a::k<<<1>>>(); k<2><<<1>>>();", " a::k(), ::ascemu::shim::launch(1); k<2>(), ::ascemu::shim::launch(1);"},
  };
  for (const auto& [before, after] : cases) EXPECT_EQ(SourceText(before).rewritten(false), after);
}

TEST(Rewriting, LeavesAloneWhatIsNoLaunch) {
  for (const char* text :
       {"// k<<<1>>>(x);", "// a \\\r\n k<<<1>>>(x);", "/* k<<<1>>>(x); */", R"x("\" k<<<1>>>(x)")x",
        "R\"a(\")\n k<<<1>>>(x))a\"", "friend S& operator<<<V<W<T>>>(S&, X);", "k<<<1>>>(x", "k<<<",
        "k<<<1; f<g<h<T>>>(x);", "cores[aicore] = 1;", "f([aicore] { return aicore; });", "\"", ""}) {
    EXPECT_EQ(SourceText(text).rewritten(), text);
  }
}

TEST(Includes, AreFoundUnderAnyConditionButNotInComments) {
  const SourceText text(
      "\xEF\xBB\xBF#include \"a b.h\"\r\n#if __has_include(<c.h>)\n#  include<d/e.h>\n// #include <f.h>");
  EXPECT_THAT(text.includes(),
              ElementsAre(FieldsAre("a b.h", true), FieldsAre("c.h", false), FieldsAre("d/e.h", false)));
}

TEST(Depfile, EscapesWhatMakeWouldMisread) {
  const Words files = {"my 算子/a.asc", "#$.h"};
  const char* text = "a.o: \\\n  my\\ 算子/a.asc \\\n  \\#$$.h\n\\#$$.h:\n";
  EXPECT_EQ(format_depfile("a.o", files), text);
  EXPECT_EQ(parse_depfile(text), files);
}

}  // namespace
}  // namespace ascemu::compile
