#include "sgdcert/io/schedule_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/input/rate_log.hpp"
#include "numeric/real.hpp"
#include "sgdcert/io/data_files.hpp"

namespace sgdcert {
namespace input {
namespace {

std::vector<LoggedStep> logged_steps(const Rows& rows) {
  std::vector<LoggedStep> steps;
  steps.reserve(rows.table->rows());
  for (std::size_t row = 0; row < rows.table->rows(); ++row) {
    const double step = rows.table->nearest(row)[0];
    if (step < 0 || step != std::floor(step)) {
      throw InputError(fmt::format("the step {} is not a whole number from 0 up", step), rows.place(row, 0));
    }
    if (step > FileLimits::logged_steps) {
      throw InputError(fmt::format("the step {} is past the limit of {}", step, FileLimits::logged_steps),
                       rows.place(row, 0));
    }
    steps.push_back({static_cast<std::size_t>(step), row});
  }
  return steps;
}

/// Sorts the steps and keeps the last entry for each. Entries that disagree must come from a resumed run: one
/// that went back to a step after the first, and then passed every step that it had reached before.
std::vector<LoggedStep> last_entries(Rows& rows) {
  std::vector<LoggedStep> all = logged_steps(rows);
  if (!std::ranges::is_sorted(all, {}, &LoggedStep::step))
    std::ranges::stable_sort(all, {}, &LoggedStep::step);
  for (std::size_t i = 1; i < all.size() && all[i].step == all[0].step; ++i) {
    if (all[i].row == all[i - 1].row + 1) continue;
    throw InputError(
        fmt::format(
            "step {} is logged again, so the count starts over; keep the rows of one run, or name a column "
            "that counts through it with --step-column",
            all[i].step),
        rows.place(all[i].row, 0));
  }
  std::vector<LoggedStep> kept;
  std::vector<LoggedStep> changed;
  for (const LoggedStep& entry : all) {
    if (!kept.empty() && kept.back().step == entry.step) {
      if (!rows.table->same(kept.back().row, entry.row, 1)) changed.push_back(entry);
      kept.pop_back();
    }
    kept.push_back(entry);
  }
  if (!changed.empty() &&
      (all[0].step == all[1].step || !std::ranges::is_sorted(kept, {}, &LoggedStep::row))) {
    throw InputError(
        fmt::format("step {} is logged again with another rate, and not as a resumed run would; keep "
                    "the rows of one run",
                    changed[0].step),
        rows.place(changed[0].row, 1));
  }
  if (kept.size() < all.size()) {
    rows.remarks += fmt::format("; {} logged again", counted(all.size() - kept.size(), "step"));
    if (!changed.empty())
      rows.remarks += fmt::format(", {} with another rate, and the later is used", changed.size());
  }
  return kept;
}

/// Throws InputError unless each of these steps has a rate.
void refuse_gaps(const Rows& rows, const std::vector<LoggedStep>& steps, std::size_t first,
                 std::size_t count) {
  auto entry = std::ranges::lower_bound(steps, first, {}, &LoggedStep::step);
  std::size_t step = first;
  for (; step < first + count && entry != steps.end() && entry->step == step; ++step) ++entry;
  if (step == first + count) return;
  const std::string gap =
      entry == steps.end()
          ? fmt::format("runs to step {}, with no rate after step {}", first + count - 1, steps.back().step)
      : entry == steps.begin() ? fmt::format("starts at step {}", entry->step)
                               : fmt::format("goes from step {} to {}", entry[-1].step, entry->step);
  throw InputError(
      fmt::format("the log has gaps: it {}; choose how to fill them, with table(\"FILE\", \"linear\") or "
                  "\"hold\" in a claims file, or with --gaps linear or hold",
                  gap),
      rows.place(entry == steps.end() ? steps.back().row : entry->row, 0));
}

bool counts_up(const std::vector<LoggedStep>& steps) {
  return steps.back().step - steps.front().step + 1 == steps.size();
}

/// One rate for each step, or for each epoch.
ScheduleFile rates_of(RateLog log, const LogOptions& options) {
  Rows& rows = log.rows;
  if (log.step_is_label) {
    const std::vector<LoggedStep> labels = logged_steps(rows);
    if (labels[0].step > 1 || !counts_up(labels) || !std::ranges::is_sorted(labels, {}, &LoggedStep::step)) {
      throw InputError("the first column does not number the rows; if it holds the steps, name it step",
                       rows.place(0, 0));
    }
  }
  if (rows.table->columns() == 1 || log.step_is_label) {
    if (options.first_step) throw InputError("--first-step needs a log with a step column", Place{rows.file});
    return {std::make_shared<DecimalColumn>(column_of(rows.table, rows.table->columns() - 1)),
            fmt::format("{}, {}{}", counted(rows.table->rows(), "rate"), log.source, rows.remarks)};
  }
  std::vector<LoggedStep> steps = last_entries(rows);
  const bool starts_at_one = log.steps_taken || (steps[0].step == 1 && counts_up(steps));
  const std::size_t first =
      options.steps_per_epoch ? steps[0].step : options.first_step.value_or(starts_at_one ? 1 : 0);
  const double last = std::max(rows.largest_skipped, static_cast<double>(steps.back().step));
  // A trainer's count of updates stands whether it logged each rate before its use or after.
  const double end =
      log.steps_taken && !options.steps_per_epoch ? *log.steps_taken + (first > 0 ? 1 : 0) : last + 1;
  if (end > FileLimits::logged_steps + 1) {
    throw InputError(fmt::format("the run is past the limit of {} steps", FileLimits::logged_steps),
                     Place{rows.file});
  }
  if (static_cast<std::size_t>(end) <= first)
    throw InputError(fmt::format("the log ends before step {}", first), Place{rows.file});
  const std::size_t count = static_cast<std::size_t>(end) - first;

  if (options.gaps == GapRule::refuse) refuse_gaps(rows, steps, first, count);
  const char* unit = options.steps_per_epoch ? "epoch" : "step";
  std::string description =
      fmt::format("{} {}, at {}s {} to {} of {}; {} {} is k = 0, and the run has {}",
                  counted(steps.size(), "rate"), log.source, unit, steps.front().step, steps.back().step,
                  log.step_source, unit, first, counted(count, unit));
  if (!counts_up(steps) || steps.front().step > first || steps.back().step + 1 < first + count) {
    description += fmt::format("; gaps are filled by the rule \"{}\"",
                               options.gaps == GapRule::linear ? "linear" : "hold");
  }
  return {
      std::make_shared<DecimalColumn>(fill_gaps(rows.table, std::move(steps), options.gaps, first, count)),
      description + rows.remarks};
}

ScheduleFile by_epoch(const ScheduleFile& epochs, std::size_t length, const std::string& file) {
  if (length > FileLimits::logged_steps / epochs.rates->size()) {
    throw InputError(fmt::format("the run is past the limit of {} steps", FileLimits::logged_steps),
                     Place{file});
  }
  std::vector<double> nearest;
  nearest.reserve(length * epochs.rates->size());
  for (const double rate : epochs.rates->nearest()) nearest.insert(nearest.end(), length, rate);
  return {std::make_shared<DecimalColumn>(
              std::move(nearest),
              [rates = epochs.rates, length](std::size_t k) { return rates->exact(k / length); }),
          epochs.description + "; each rate lasts " + counted(length, "step")};
}

bool is_json(const std::string& text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  return start != std::string::npos && (text[start] == '{' || text[start] == '[');
}

}  // namespace
}  // namespace input

GapRule parse_gap_rule(std::string_view text) {
  if (input::folded(text) == "linear") return GapRule::linear;
  if (input::folded(text) == "hold") return GapRule::hold;
  throw InputError(fmt::format("'{}' is not a rule for gaps; the rules are linear and hold", text));
}

ScheduleFile read_schedule(const std::filesystem::path& path, const LogOptions& options) {
  const FloatEnvironment environment;
  if (options.steps_per_epoch == 0) throw InputError("an epoch has at least one step");
  if (options.steps_per_epoch && options.first_step) {
    throw InputError("--first-step does not go with --steps-per-epoch, whose first row is the first epoch");
  }
  input::InputFile file(path);
  const bool is_json = !file.is_array() && input::is_json(file.peek().text);
  const ScheduleFile rates =
      input::rates_of(is_json ? read_rate_json(file, options) : read_rate_table(file, options), options);
  return options.steps_per_epoch ? input::by_epoch(rates, *options.steps_per_epoch, file.name()) : rates;
}

}  // namespace sgdcert
