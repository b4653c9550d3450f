#include <unistd.h>

#include <csignal>

#include "bench/cli/main.hpp"
#include "bench/tests/support/stand_in_gpus.hpp"
#include "conformance/model/errors.hpp"
#include "reference/scan.hpp"

namespace {

using namespace rowbench;
using namespace rowbench::suite;

/// A right inclusive sum of i32, and then the misdeed.
void add_scan(Catalog& catalog, const std::string& name, void (*misdeed)(const Arguments&),
              Promises promises = {}) {
  catalog.primitive("scan")
      .implement({.name = name, .processor = Processor::cpu, .promises = promises})
      .provide_direct("inclusive_sum", Types<std::int32_t>{},
                      [=]<class T>(Tag<T>, const Arguments& a, Stream) {
                        reference::scan<reference::Scan::inclusive>(a.input<T>(), a.output<T>(),
                                                                    a.rows().all(), reference::add);
                        misdeed(a);
                      });
}

/// Its last result is one step off on every other launch, unless it is a whole number.
void add_wobbly_peer(Catalog& catalog) {
  catalog.primitive("scan")
      .implement({.name = "wobbly_peer", .role = Role::peer, .processor = Processor::cpu})
      .provide_direct("inclusive_sum", Types<float>{}, [](auto, const Arguments& a, Stream) {
        static int launches = 0;
        reference::scan<reference::Scan::inclusive>(a.input<float>(), a.output<float>(), a.rows().all(),
                                                    reference::add);
        float& last = a.output<float>()[a.rows().items() - 1];
        if (++launches % 2 == 0 && std::isnormal(last) && last != std::round(last))
          last = std::nextafter(last, 0.0F);
      });
}

}  // namespace

int main(int argc, char** argv) {
  Catalog catalog = Catalog::built_in();
  for (const char* name : {"wrong", "DISABLED_wrong"})
    add_scan(catalog, name, [](const Arguments& a) { a.output<std::int32_t>()[7] += 1; });
  add_scan(catalog, "wrong_when_long", [](const Arguments& a) {
    if (a.rows().count() > 0 && a.rows().columns() >= 100) a.output<std::int32_t>()[99] ^= 1;
  });
  add_wobbly_peer(catalog);
  add_scan(catalog, "crashes", [](const Arguments&) { std::raise(SIGABRT); });
  add_scan(catalog, "faults", [](const Arguments&) { throw GpuError("an illegal memory access"); });
  add_scan(catalog, "right", [](const Arguments&) {});
  add_scan(catalog, "reentrant", [](const Arguments&) {}, {.reentrant = true});
  add_scan(catalog, "hangs", [](const Arguments&) { sleep(600); });
  add_scan(catalog, "interrupts", [](const Arguments&) {
    usleep(500'000);  // Time for the supervisor to hear of the cases before this one.
    kill(getppid(), SIGINT);
    sleep(600);
  });
  return run_program(argc, argv, catalog, test::StandInGpus());
}
