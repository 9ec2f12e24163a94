#include <fmt/format.h>

#include "cli/problem_flags.hpp"
#include "sgdcert/formula/parse.hpp"
#include "sgdcert/io/data_files.hpp"
#include "sgdcert/io/schedule_file.hpp"

namespace sgdcert::cli {

namespace {

LogOptions read_log_options(const Arguments& arguments) {
  for (const char* flag : {"--gaps", "--rate-column", "--step-column", "--steps-per-epoch", "--first-step"}) {
    if (arguments.has(flag) && !arguments.has("--schedule-file"))
      throw InputError(fmt::format("{} needs --schedule-file", flag));
  }
  const auto count = [&](const std::string& flag) -> std::optional<std::size_t> {
    const std::optional<Integer> number = arguments.integer(flag);
    if (!number) return {};
    if (*number < 0 || *number > FileLimits::logged_steps) {
      arguments.refuse(flag, fmt::format("expected from 0 to the limit of {}", FileLimits::logged_steps));
    }
    return number->get_ui();
  };
  const auto gaps = arguments.text("--gaps");
  return {.gaps = gaps ? parse_gap_rule(*gaps) : GapRule::refuse,
          .rate_column = arguments.text("--rate-column").value_or(""),
          .step_column = arguments.text("--step-column").value_or(""),
          .steps_per_epoch = count("--steps-per-epoch"),
          .first_step = count("--first-step"),
          .header = header_line(arguments)};
}

}  // namespace

std::vector<Flag> run_flags() {
  return {{"--schedule", "FORMULA",
           "The step size, in k from 0 and N, the number of steps. Repeat to compare", Flag::Kind::repeated},
          {"--schedule-file", "FILE", "A logged schedule. Repeat to compare", Flag::Kind::repeated},
          {"--gaps", "RULE", "Fill a log's missing steps: linear or hold"},
          {"--rate-column", "NAME", "The log's column of rates, if its name is not a known one"},
          {"--step-column", "NAME", "The log's column of steps, likewise"},
          {"--steps-per-epoch", "S", "The log has one row for each epoch of S steps"},
          {"--first-step", "S", "The logged step that is k = 0"},
          {"--steps", "N", "The number of steps (default: the log's length)"},
          {"--batch", "B", "Samples in a step, drawn with replacement (default 1)"},
          {"--momentum", "BETA", "As in PyTorch: v' = BETA v + g, x' = x - rate v'"},
          {"--average", "", "Report on the mean of the iterates x_1..x_N"}};
}

std::vector<Schedule> read_schedules(const Arguments& arguments, std::vector<std::string>& notes,
                                     const Scope& scope) {
  const LogOptions log = read_log_options(arguments);
  std::vector<Schedule> schedules;
  for (const std::string& text : arguments.texts("--schedule"))
    schedules.push_back(Schedule::parse(text, scope));
  for (const std::string& path : arguments.texts("--schedule-file")) {
    const ScheduleFile file = read_schedule(path, log);
    notes.push_back(file.description);
    schedules.push_back(Schedule::logged(path, file.rates));
  }
  for (const char* flag : {"--steps", "--batch", "--momentum", "--average"}) {
    if (schedules.empty() && arguments.has(flag)) {
      throw InputError(fmt::format("{} needs --schedule or --schedule-file", flag));
    }
  }
  return schedules;
}

Run read_run(const Arguments& arguments, Schedule schedule) {
  Run run{.schedule = std::move(schedule),
          .batch = arguments.integer("--batch").value_or(1),
          .momentum = parse_formula(arguments.text("--momentum").value_or("0"), {}, "--momentum"),
          .average = arguments.has("--average")};
  if (run.batch < 1) arguments.refuse("--batch", "expected a batch of at least 1");
  return run;
}

Integer read_steps(const Arguments& arguments, const Schedule& schedule) {
  const std::optional<Integer> steps =
      arguments.has("--steps") ? arguments.integer("--steps") : schedule.length;
  if (!steps) throw InputError("--schedule needs --steps");
  if (*steps < 0) arguments.refuse("--steps", "expected a number of steps that is not negative");
  return *steps;
}

}  // namespace sgdcert::cli
