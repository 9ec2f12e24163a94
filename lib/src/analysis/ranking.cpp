// One table for several schedules.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "analysis/parts.hpp"
#include "sgdcert/numeric/decimal.hpp"

namespace sgdcert::analysis {
namespace {

const Interval* enclosure_of(const Outputs& outputs, const std::string& name) {
  const Finding* finding = outputs.find(name);
  return finding && finding->value ? &*finding->value : nullptr;
}

/// The exact gap if any run has it, and otherwise the bound that most runs have.
std::string ranking_key(const std::vector<Outputs>& outputs) {
  const auto runs_with = [&](const std::string& name) {
    return std::ranges::count_if(outputs,
                                 [&](const Outputs& run) { return enclosure_of(run, name) != nullptr; });
  };
  if (runs_with("exact.gap") > 0) return "exact.gap";
  std::vector<std::string> names{"bound.gap", "bound.distance"};
  for (const Outputs& run : outputs) {
    for (const Finding& value : run.values) {
      if (value.is_upper_bound) names.push_back(value.statement);
    }
  }
  const std::string& best = *std::ranges::max_element(names, {}, runs_with);
  return runs_with(best) > 0 ? best : "";
}

std::string overlaps(const std::vector<const Interval*>& values, std::size_t run) {
  std::string others;
  for (std::size_t other = 0; other < values.size(); ++other) {
    if (other == run || !values[other] || !values[other]->is_finite() ||
        !values[run]->overlaps(*values[other]))
      continue;
    others += fmt::format("{}{}", others.empty() ? "" : ", ", other + 1);
  }
  return others.empty() ? "" : fmt::format("  (overlaps run {}: their order is not proved)", others);
}

}  // namespace

std::vector<std::string> rank_runs(const std::vector<Run>& runs, const std::vector<Outputs>& outputs,
                                   int digits, std::string key, bool counts_steps) {
  if (key.empty()) key = ranking_key(outputs);
  if (key.empty() || runs.size() < 2) return {};
  std::vector<const Interval*> values;
  std::vector<std::string> cells;
  for (const Outputs& run : outputs) {
    values.push_back(enclosure_of(run, key));
    cells.push_back(values.back() ? to_text(*values.back(), digits) : "no value");
    if (counts_steps && values.back() && values.back()->is_point()) {
      const std::optional<Rational>& steps = run.find(key)->exact;
      cells.back() = steps ? steps->fraction() : "never";
    }
  }
  std::vector<std::size_t> order(runs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    return values[a] && (!values[b] || values[a]->hi() < values[b]->hi());
  });
  const std::size_t width = std::max(key.size(), std::ranges::max(cells, {}, &std::string::size).size());
  const char* caveat = measure_of(key) ? "; a smaller bound need not mean a smaller error" : "";
  std::vector<std::string> lines{fmt::format("Ranked by {}, least first{}", key, caveat),
                                 fmt::format("  rank  run  {:{}}  schedule", key, width)};
  for (std::size_t place = 0; place < order.size(); ++place) {
    const std::size_t run = order[place];
    lines.push_back(fmt::format("  {:>4}  {:>3}  {:{}}  {}{}", values[run] ? std::to_string(place + 1) : "-",
                                run + 1, cells[run], width, runs[run].schedule.text,
                                values[run] ? overlaps(values, run) : ""));
  }
  return lines;
}

}  // namespace sgdcert::analysis
