// The exact side of an analysis.

#include <algorithm>
#include <map>

#include <unordered_map>
#include "analysis/parts.hpp"
#include "sgdcert/recurrence/queries.hpp"

namespace sgdcert::analysis {
namespace {

std::vector<Finding> error_values(const Quadratic& problem, const Run& run, const Options& options) {
  std::vector<Finding> values;
  try {
    const ExpectedError error = expected_error(problem, run.sgd(), run.steps, options);
    for (const ExactOutput& output : exact_outputs())
      values.push_back(enclosed(output.name, output.of(error), options));
  } catch (const Undecided& cause) {
    values = {{.statement = "exact.distance", .reason = cause.what()},
              {.statement = "exact.gap", .reason = "as for exact.distance"},
              {.statement = "exact.gradient", .reason = "as for exact.distance"}};
  }
  return values;
}

/// A batch's Hessian has E H_B^2 <= S H, where S = L_max / B + (1 - 1/B) L, so every rate below
/// 2 (1 - momentum) / S is stable: take X = I in stable_step.cpp.
std::optional<Interval> rough_stable_step(const Constants& constants, const Run& run) {
  if (!constants.L || !constants.L_max || !uses_only(run, {Feature::momentum, Feature::average})) return {};
  const Interval share = Rational(1, run.batch);
  const Interval momentum = enclose(run.momentum);
  const Interval& smoothness = constants.L->value;
  return hull(2 * (1 - momentum) / (share * constants.L_max->value + (1 - share) * smoothness),
              2 * (1 + momentum) / smoothness);
}

Finding stable_step_value(const CertifiedProblem& problem, const Run& run, const Options& options) {
  try {
    return enclosed("stable_step", stable_step(*problem.quadratic, run.sgd(), options), options);
  } catch (const Undecided& cause) {
    const std::optional<Interval> rough = rough_stable_step(problem.constants, run);
    if (!rough) return {.statement = "stable_step", .reason = cause.what()};
    Finding finding = enclosed("stable_step", *rough, options);
    finding.notes.push_back(std::string("from L and L_max alone, since ") + cause.what());
    return finding;
  }
}

/// A stable run stays within a modest multiple of its start, or of the noise's scale sigma*^2 / mu^2.
bool has_blown_up(const Constants& constants, const Finding& distance) {
  if (!distance.value || !constants.distance0 || !constants.sigma2_star || !constants.mu) return false;
  const Interval scale =
      constants.distance0->value + constants.sigma2_star->value / square(constants.mu->value);
  return (*distance.value - 1'000'000 * scale).is_positive();
}

void note_divergence(const Constants& constants, const Run& run, Outputs& outputs) {
  const Sgd sgd = run.sgd();
  const Rational* rate = sgd.rate.number();
  const auto& stable = outputs.find("stable_step")->value;
  if (rate && stable && (*stable - *rate).is_negative()) {
    outputs.notes.emplace_back("The rate is above stable_step, where SGD diverges.");
  } else if (has_blown_up(constants, *outputs.find("exact.distance"))) {
    outputs.notes.emplace_back("The run diverges: its distance has grown more than a millionfold.");
  }
}

}  // namespace

const std::vector<ExactOutput>& exact_outputs() {
  static const std::vector<ExactOutput> outputs = [] {
    std::vector<ExactOutput> all;
    for (const auto& [name, measure] :
         {std::pair<std::string, ErrorSplit ExpectedError::*>{"exact.distance", &ExpectedError::distance},
          {"exact.gap", &ExpectedError::gap},
          {"exact.gradient", &ExpectedError::gradient}}) {
      all.insert(all.end(), {{name, measure, &ErrorSplit::total},
                             {name + ".bias", measure, &ErrorSplit::bias},
                             {name + ".variance", measure, &ErrorSplit::variance}});
    }
    return all;
  }();
  return outputs;
}

const ExactOutput* exact_output(std::string_view name) {
  const auto output = std::ranges::find(exact_outputs(), name, &ExactOutput::name);
  return output == exact_outputs().end() ? nullptr : &*output;
}

void add_exact_values(const CertifiedProblem& problem, const std::vector<Run>& runs, const Options& options,
                      std::vector<Outputs>& outputs) {
  std::unordered_map<Formula, std::map<Integer, Finding>> by_momentum;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Run& run = runs[i];
    if (!problem.quadratic) {
      for (const char* name : {"exact.distance", "exact.gap", "exact.gradient", "stable_step"}) {
        outputs[i].not_applicable.push_back({name, problem.why_not_quadratic});
      }
      continue;
    }
    std::vector<Finding> values = error_values(*problem.quadratic, run, options);
    std::map<Integer, Finding>& stable_steps = by_momentum[run.momentum];
    if (!stable_steps.contains(run.batch)) {
      // A refusal should come at once, not after this.
      Options allowed = options;
      if (!values.front().value) allowed.effort /= 10;
      stable_steps[run.batch] = stable_step_value(problem, run, allowed);
    }
    values.push_back(stable_steps[run.batch]);
    outputs[i].values.insert(outputs[i].values.begin(), values.begin(), values.end());
    note_divergence(problem.constants, run, outputs[i]);
  }
}

}  // namespace sgdcert::analysis
