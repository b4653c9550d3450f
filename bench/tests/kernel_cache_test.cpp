// When a kernel file is compiled again.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/tests/support/kernel_file.hpp"

namespace rowbench::suite::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(KernelFile, IsCompiledAgainOnlyIfItsSourcesOrFlagsChange) {
  write("a #$ b.h", "#define STATUS 0");
  write("mine.c", "#include \"a #$ b.h\"\n" + row_maxima("return STATUS + MORE;"));
  EXPECT_THAT(check("mine.c", "CFLAGS=-DMORE=0").err, HasSubstr("Compiling mine.c"));
  const Finished again = check("mine.c", "CFLAGS=-DMORE=0");
  EXPECT_EQ(again.exit_code, 0) << again.err;
  EXPECT_THAT(again.err, Not(HasSubstr("Compiling")));
  EXPECT_THAT(check("mine.c", "CFLAGS=-DMORE=3").out, HasSubstr("returned 3"));
  write("a #$ b.h", "#define STATUS 5");
  EXPECT_THAT(check("mine.c", "CFLAGS=-DMORE=0").out, HasSubstr("returned 5"));
  EXPECT_THAT(shell("ls cache/rowbench").out, Not(HasSubstr("work")));
}

TEST_F(KernelFile, FollowsAllThatTheCompilerAndTheLinkerRead) {
  write("mine.c", "int status(void);\n" + row_maxima("return status();"));
  for (const char* variables :
       {"LDFLAGS=libstatus.a", "LDFLAGS='-L. -lstatus'", "LDFLAGS=status.o", "LDFLAGS=status.c",
        "CFLAGS=status.c", "CFLAGS=status.o", "LDFLAGS='other.c @flags'", "CFLAGS='other.c @flags'"}) {
    for (const int status : {0, 7}) {
      write("status.c", fmt::format("int status(void) {{ return {}; }}", status));
      write("other.c", "int status(void) { return STATUS; }");
      write("flags", fmt::format("-DSTATUS={}", status));
      ASSERT_EQ(shell("cc -fPIC -c status.c && ar rcs libstatus.a status.o").exit_code, 0);
      EXPECT_THAT(check("mine.c", variables).out, HasSubstr(status == 0 ? " 0 failed" : "returned 7"))
          << variables;
    }
  }
}

TEST_F(KernelFile, FollowsAResponseFileAndAFileThatTheAssemblerReads) {
  write("mine.c", row_maxima("return STATUS;"));
  write(
      "embeds.c",
      R"(__asm__(".section .rodata\nbyte: .incbin \"byte\"\n.text"); extern const char byte __attribute__((visibility("hidden")));)"
      "\n" +
          row_maxima("return byte - '0';"));
  for (const int status : {0, 7}) {
    write("flags", fmt::format("-DSTATUS={}", status));
    write("byte", fmt::to_string(status));
    const auto has_that_status = HasSubstr(status == 0 ? " 0 failed" : "returned 7");
    EXPECT_THAT(check("mine.c", "CFLAGS=@flags").out, has_that_status);
    EXPECT_THAT(check("embeds.c").out, has_that_status);
  }
}

TEST_F(KernelFile, HasAPrivateCacheWhoseDamagedEntriesAreRebuilt) {
  write("mine.c", row_maxima());
  ASSERT_EQ(shell("mkdir -p cache/rowbench && chmod 777 cache/rowbench").exit_code, 0);
  ASSERT_EQ(check("mine.c").exit_code, 0);
  EXPECT_EQ(shell("stat -c %a cache/rowbench").out, "700\n");
  for (const std::string damage : {"truncate -s 0", "truncate -s -100", "sed -i s/ELF/ORC/"}) {
    ASSERT_EQ(shell(damage + " cache/rowbench/*.object").exit_code, 0);
    const Finished run = check("mine.c");
    EXPECT_EQ(run.exit_code, 0) << run.err;
    EXPECT_THAT(run.err, HasSubstr("Compiling")) << damage;
  }
}

}  // namespace
}  // namespace rowbench::suite::test
