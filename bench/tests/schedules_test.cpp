// The default check must take the library through each of its schedules, on any size of GPU.
#include <gmock/gmock.h>

#include <set>

#include <rowbench/detail/direct/direct_plan.hpp>
#include <rowbench/detail/tiled/tile_plan.hpp>

#include "bench/cases/suites.hpp"

namespace rowbench::suite {
namespace {

using namespace detail;

/// As `launch_tiles` and `reduce` choose, with the most blocks that an SM can hold. Ragged rows are never
/// read.
std::string schedule_of(const Primitive& primitive, const Variant& variant, Type type, const Shape& shape,
                        int sms, int architecture) {
  static constexpr std::int32_t offsets = 0;
  const bool is_regular = shape.kind == Shape::Kind::regular, reduces = primitive.ceiling == Ceiling::read;
  const Rows rows = is_regular ? Rows(shape.blocks[0].rows, shape.blocks[0].columns)
                               : Rows(&offsets, shape.expected_rows(), shape.items);
  if (reduces && DirectPlan::choose(rows, sms * direct_tuning.blocks_per_sm)) return "direct";
  const auto width = static_cast<int>(size_of(type));
  const TileNeeds needs{reduces ? reduce_tuning : scan_tuning,
                        width * static_cast<int>(variant.inputs.size()), width, width};
  const TileShape tile = needs.shape_on(architecture);
  const TilePlan plan(rows, {tile.capacity(), 1, sms, tile.blocks_per_sm});
  if (plan.tiles_per_block() > 1) return "in turn";
  if (!plan.carries()) return "independent";
  return std::string(is_regular ? "regular " : "ragged ") + (plan.tiles() <= sms ? "resident"
                                                             : plan.tiles() > sms * tile.blocks_per_sm
                                                                 ? "queued"
                                                                 : "either");
}

TEST(Schedules, AreAllReachedByEveryVariant) {
  const Catalog catalog = Catalog::built_in();
  for (const auto& [sms, architecture] : {std::pair{40, 75}, {108, 80}, {132, 90}, {188, 120}}) {
    for (const char* name : {"scan", "tuple_scan", "transform_reduce"}) {
      const Primitive& primitive = catalog.primitive(name);
      for (const Variant& variant : primitive.variants) {
        const Type type =
            variant.reference.contains(Type::f32) ? Type::f32 : variant.reference.begin()->first;
        std::set<std::string> reached;
        for (const SuiteEntry& entry : suite_named("standard").checked(primitive, sms, architecture)) {
          if (entry.breadth != SuiteEntry::Breadth::all && entry.breadth != SuiteEntry::Breadth::axes)
            continue;
          const Shape shape = Shape::parse(entry.shape_for ? entry.shape_for(variant, type) : entry.shape);
          if (shape.kind != Shape::Kind::example)
            reached.insert(schedule_of(primitive, variant, type, shape, sms, architecture));
        }
        EXPECT_THAT(reached,
                    testing::IsSupersetOf({"independent", "in turn", "ragged resident", "ragged queued"}))
            << variant.name << " on " << sms;
        EXPECT_EQ(reached.contains("direct"), primitive.ceiling == Ceiling::read);
      }
    }
  }
}

}  // namespace
}  // namespace rowbench::suite
