// What earlier releases wrote opens whole.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>

#include "bench/qualify/baseline.hpp"
#include "bench/report/json.hpp"

namespace rowbench::suite::test {
namespace {

using nlohmann::json;

const std::filesystem::path folder = ROWBENCH_SOURCE_DIR "/bench/tests/stored";

TEST(StoredReports, KeepEveryValueWhenReadAndWrittenAgain) {
  for (const char* name : {"19691ba-run.json", "without-enqueue-time.json", "fc141a4-run.json",
                           "fc141a4-qualify.json", "fc141a4-python.json"}) {
    const json stored = json::parse(std::ifstream(folder / name));
    for (const json& change : json::diff(stored, json::parse(to_json_text(parse_report(stored.dump())))))
      EXPECT_EQ(change["op"], "add") << name << ": " << change;
  }
}

TEST(StoredBaselines, KeepEveryCardAndFigure) {
  const Baselines baselines(folder / "fc141a4-baseline.json");
  const Health::Baseline h100 = baselines.for_model("NVIDIA H100 80GB HBM3", {});
  EXPECT_EQ(h100.cards, 1);
  EXPECT_EQ(h100.figures.size(), 9);
  EXPECT_EQ(h100.figures.front().bytes_per_second, 3068.1e9);
  EXPECT_EQ(baselines.for_model("NVIDIA H200", {}).cards, 2);
}

}  // namespace
}  // namespace rowbench::suite::test
