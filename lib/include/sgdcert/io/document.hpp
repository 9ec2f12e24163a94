#pragma once

#include <string>
#include <vector>

#include "sgdcert/numeric/finding.hpp"

namespace sgdcert {

/// What a command found, as every writer takes it. `check` fills `results` alone.
///
/// A value is a Finding whose `statement` is its name, such as `exact.gap`. One that could not be enclosed
/// is unknown and has a `reason`.
struct Document {
  struct Run {
    std::string schedule;
    std::vector<Finding> values;
    std::vector<Absent> not_applicable;
    std::vector<Finding> results;  ///< Relations that were asked for, and goals.
    std::vector<std::string> notes;
  };

  std::vector<std::string> notes;  ///< Shown first: what was read, and how.
  std::vector<Finding> problem;
  std::vector<Absent> not_applicable;  ///< Of the problem.
  std::vector<Run> runs;
  std::vector<std::string> summary;  ///< Shown after the runs: a ranking, say.
  std::vector<Finding> results;
};

/// The worst outcome among all values and results.
Outcome outcome(const Document& document);

}  // namespace sgdcert
