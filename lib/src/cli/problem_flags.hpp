#pragma once

// The PROBLEM and RUN flags, which `analyze` and `plan` share.

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "sgdcert/analysis/analyze.hpp"
#include "sgdcert/io/header_line.hpp"

namespace sgdcert::cli {

Command::Operands data_operand();
std::vector<Flag> problem_flags();
std::vector<Flag> run_flags();
std::vector<Flag> picture_flags();

/// What `--header` says. With several tables it settles only the lines that are unclear.
HeaderLine header_line(const Arguments& arguments);

/// Each `notes` gains a line for every file that is read, saying how it was understood.
Problem read_problem(const Arguments& arguments, std::vector<std::string>& notes);
/// One for each `--schedule`, then one for each `--schedule-file`.
std::vector<Schedule> read_schedules(const Arguments& arguments, std::vector<std::string>& notes,
                                     const Scope& scope = {});
/// A run of this schedule with `--batch`, `--momentum` and `--average`, and no steps yet.
Run read_run(const Arguments& arguments, Schedule schedule);
/// From `--steps`, or else the length of a logged schedule.
Integer read_steps(const Arguments& arguments, const Schedule& schedule);

/// Appends the analysis of these runs to a document.
void add_analysis(const Analysis& analysis, const std::vector<Run>& runs, Document& document);
/// Writes the files that `picture_flags` name.
void write_pictures(const Arguments& arguments, const Problem& problem, const std::vector<Run>& runs,
                    const Document& document);

}  // namespace sgdcert::cli
