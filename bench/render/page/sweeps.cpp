#include "bench/render/page/sweeps.hpp"

#include "bench/util/statistics.hpp"
#include "conformance/model/names.hpp"
#include "conformance/model/shape.hpp"

namespace rowbench::suite::page {
namespace {

template <class Item, class Test>
Item& find_or_add(std::vector<Item>& items, Test is_wanted, Item fresh) {
  const auto found = std::find_if(items.begin(), items.end(), is_wanted);
  return found != items.end() ? *found : items.emplace_back(std::move(fresh));
}

/// For each variant and type of a primitive, all its shapes, as `others`.
std::vector<Sweeps> group_by_variant_and_type(const std::vector<Measurement>& measurements) {
  std::vector<Sweeps> groups;
  for (const Measurement& m : measurements) {
    if (m.bytes_per_second <= 0 || m.percent_of_ceiling <= 0) continue;
    Sweeps& group = find_or_add(
        groups,
        [&](auto& g) { return g.primitive == m.primitive && g.variant == m.variant && g.type == m.type; },
        {m.primitive, m.variant, m.type});
    find_or_add(
        group.others, [&](auto& stop) { return stop.shape == m.shape; }, stop_at(m.shape))
        .cases.push_back(&m);
  }
  return groups;
}

/// The largest shape of each row length, less those so much smaller than the rest that size would show.
Sweep row_length_sweep(const std::map<double, Sweep>& by_columns) {
  std::vector<double> sizes;
  sizes.reserve(by_columns.size());
  for (const auto& [columns, stops] : by_columns) sizes.push_back(stops.back().items());
  Sweep sweep;
  for (const auto& [columns, stops] : by_columns) {
    if (1.5 * stops.back().items() >= median(sizes)) sweep.push_back(stops.back());
  }
  return sweep.size() > 1 ? sweep : Sweep{};
}

Sweep size_sweep(const std::map<double, Sweep>& by_columns) {
  Sweep longest;
  for (const auto& [columns, stops] : by_columns) {
    if (stops.size() > std::max<std::size_t>(longest.size(), 1)) longest = stops;
  }
  return longest;
}

void draw_lines_from_others(Sweeps& sweeps) {
  std::map<double, Sweep> by_columns;
  for (const Stop& stop : sweeps.others) {
    if (stop.columns > 0) by_columns[stop.columns].push_back(stop);
  }
  for (auto& [columns, stops] : by_columns) {
    std::sort(stops.begin(), stops.end(), [](const Stop& a, const Stop& b) { return a.rows < b.rows; });
  }
  sweeps.by_row_length = row_length_sweep(by_columns);
  sweeps.by_size = size_sweep(by_columns);
  for (const Sweep* line : {&sweeps.by_row_length, &sweeps.by_size}) {
    for (const Stop& drawn : *line)
      std::erase_if(sweeps.others, [&](auto& s) { return s.shape == drawn.shape; });
  }
}

/// The sweep suite's variants have shapes of their own too, but share a grid.
bool stands_apart(const Sweeps& group, const Sweeps& widest) {
  return group.primitive == widest.primitive && group.variant != widest.variant &&
         std::ranges::none_of(group.others, [&](const Stop& stop) {
           return stop.shape.ends_with(":gpu") ||
                  std::ranges::count(widest.others, stop.shape, &Stop::shape) > 0;
         });
}

}  // namespace

Stop stop_at(const std::string& shape_name) try {
  const Shape shape = Shape::parse(shape_name);
  if (shape.timing != Shape::Timing::cold) return {.shape = shape_name, .modified = Stop::Modified::timing};
  if (shape.layout.kind != Layout::Kind::adjacent)
    return {.shape = shape_name, .modified = Stop::Modified::layout};
  if (!shape.modifier.empty() && shape.modifier != on_gpu_aligned.name) {
    const bool is_placed = shape.on_gpu && shape.distribution.empty();
    return {.shape = shape_name, .modified = is_placed ? Stop::Modified::placement : Stop::Modified::pattern};
  }
  if (shape.kind != Shape::Kind::regular || shape.items == 0) return {shape_name};
  const Shape::Block block = shape.blocks.front();
  return {shape_name, static_cast<double>(block.rows), static_cast<double>(block.columns)};
} catch (const InputError&) {
  return {shape_name};  // A later rowbench may know more kinds of shape.
}

const Measurement* Stop::find(const std::string& impl) const {
  const auto found = std::find_if(cases.begin(), cases.end(), [&](auto* m) { return m->impl == impl; });
  return found == cases.end() ? nullptr : *found;
}

Sweep Sweeps::at_full_size() const {
  Sweep stops = by_row_length;
  if (stops.empty() && !by_size.empty()) stops.push_back(by_size.back());
  stops.insert(stops.end(), others.begin(), others.end());
  return stops;
}

std::vector<Sweeps> find_sweeps(const std::vector<Measurement>& measurements) {
  std::vector<Sweeps> found;
  const std::vector<Sweeps> groups = group_by_variant_and_type(measurements);
  for (const Sweeps& group : groups) {
    Sweeps& widest = find_or_add(
        found, [&](auto& f) { return f.primitive == group.primitive; }, group);
    if (group.others.size() > widest.others.size()) widest = group;
  }
  for (Sweeps& sweeps : found) {
    std::ranges::copy_if(groups, std::back_inserter(sweeps.apart),
                         [&](const Sweeps& group) { return stands_apart(group, sweeps); });
    draw_lines_from_others(sweeps);
  }
  return found;
}

std::vector<std::string> implementations_in(const Sweep& sweep, const Report& report) {
  std::vector<std::string> names;
  for (const Stop& stop : sweep) {
    for (const Measurement* m : stop.cases) {
      if (!contains(names, m->impl)) names.push_back(m->impl);
    }
  }
  const auto rank = [&](const std::string& name) {
    const std::string_view role = report.role_of(name);
    return std::pair(role == "host" || role == "reference",
                     std::find(role_names.begin(), role_names.end(), role));
  };
  std::stable_sort(names.begin(), names.end(), [&](auto& a, auto& b) { return rank(a) < rank(b); });
  return names;
}

}  // namespace rowbench::suite::page
