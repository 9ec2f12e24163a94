// The order in which the methods are tried: the cheap turn of each comes before the long turn of any.

#include "claims/free_constants/free_constants.hpp"

#include <algorithm>

#include "claims/free_constants/induction.hpp"
#include "claims/free_constants/instances.hpp"
#include "numeric/real.hpp"

namespace sgdcert::free_constants {
namespace {

constexpr const char* contradiction = "no values of the constants satisfy the assumptions";
constexpr std::size_t most_suspects = 8;
constexpr std::size_t first_sample_count = 3;
constexpr std::size_t sample_count = 12;

Point require_member(const Region& region) {
  Solution member = region.member();
  if (member.kind == Solution::Kind::none) throw InputError(contradiction);
  if (member.kind == Solution::Kind::undecided) {
    throw Undecided(
        "no values were found that satisfy the assumptions, so the statement may be about nothing");
  }
  return std::move(member.point);
}

class ClaimSearch {
 public:
  ClaimSearch(const Statement& statement, const Region& region, Instances& instances, Solver& solver,
              Budget& budget)
      : statement_(statement), region_(region), instances_(instances), solver_(solver), budget_(budget) {}

  /// Unknown, with no reason, if `instances` has the answer.
  Finding run() {
    // A checked counter-example outranks Z3's word, so a few are tried before it is asked.
    try_samples(first_sample_count, 0.05);
    if (instances_.refutation()) return {};
    if (ask_solver(0.06, 0.25)) return instances_.error() ? Finding{} : proof_;
    try_samples(sample_count, 0.55);
    if (is_settled()) return {};

    std::string advice;
    try {
      budget_.allow_up_to(may_need_more_ ? 0.75 : 1);
      return prove_by_subdivision(region_.box_around(instances_.constants()), region_, instances_, budget_);
    } catch (const Undecided& cause) {
      advice = cause.what();
    }
    const bool ran_out = budget_.spare() <= 0;
    if (may_need_more_ && ask_solver(0.4, 0.9)) return proof_;
    if (is_settled()) return {};
    if (may_need_more_ && !ran_out) advice += "; try a larger --effort";
    throw Undecided(obstacle_ + ", and no counter-example was found; " + advice);
  }

 private:
  void try_samples(std::size_t count, double ceiling) {
    budget_.allow_up_to(ceiling);
    for (const Point& point : region_.samples(count)) {
      if (instances_.refutes(point)) break;
    }
  }

  bool is_settled() const { return instances_.refutation() || instances_.error(); }

  /// Both are shares of the whole allowance: for one query, and for all work so far.
  bool ask_solver(double share, double ceiling) {
    budget_.allow_up_to(ceiling);
    Induction induction(region_, solver_, budget_, share * budget_.search_allowance());
    if (induction.prove(statement_.formula, statement_.range)) {
      proof_ = {.verdict = Verdict::proved, .method = induction.account()};
      return true;
    }
    budget_.allow_up_to(std::min(1.0, ceiling + 0.3));
    obstacle_ = induction.account();
    may_need_more_ = induction.ran_out();
    // The last failures of the first attempt are of the deepest cases, which are real; later ones are of
    // guesses.
    const std::vector<Point>& suspects = induction.suspects();
    for (std::size_t i = std::min(suspects.size(), most_suspects); i > 0; --i) {
      if (instances_.refutes(suspects[i - 1])) break;
    }
    return false;
  }

  const Statement& statement_;
  const Region& region_;
  Instances& instances_;
  Solver& solver_;
  Budget& budget_;
  Finding proof_;
  std::string obstacle_;
  bool may_need_more_ = false;
};

Finding enclose_for_all(const Region& region, Instances& instances, Budget& budget) {
  Box box;
  try {
    box = region.box_around(instances.constants());
  } catch (const Undecided& cause) {
    throw Undecided(std::string(cause.what()) +
                    "; give it a range with 'assume', or state a bound with 'prove'");
  }
  return enclose_by_subdivision(box, region, instances, budget);
}

}  // namespace

void require_consistent(const std::vector<Assumption>& assumptions, const Options& options) {
  const FloatEnvironment environment;
  const auto has_members = [&](const Assumption& last) {
    std::vector<Formula> conditions;
    std::vector<Formula> constants;
    for (const Assumption* each = assumptions.data(); each <= &last; ++each) {
      for (const Formula& constant : conditions.emplace_back(each->condition).variables()) {
        if (std::ranges::count(constants, constant) == 0) constants.push_back(constant);
      }
    }
    Budget budget(options);
    Solver solver(budget);
    try {
      return Region(constants, conditions, solver, budget).member().kind != Solution::Kind::none;
    } catch (const Undecided&) {
      return true;
    }
  };
  if (assumptions.empty() || has_members(assumptions.back())) return;
  const auto culprit = std::partition_point(assumptions.begin(), assumptions.end() - 1, has_members);
  throw InputError(std::string(contradiction) + " up to this one", culprit->place);
}

Finding for_all_constants(const Statement& statement, const Options& options,
                          const std::function<Finding()>& fixed) {
  const WorkingPrecision precision(64);
  Budget budget(options);
  Solver solver(budget);
  const auto [region, others] =
      Region::split(relevant_part(statement), statement.constants, statement.assumptions, solver, budget);
  const Point other_values = require_member(others);
  if (region.constants().empty()) return fixed();
  const auto is_read = [&](const Formula& constant) { return statement.formula.depends_on(constant); };
  if (std::ranges::none_of(region.constants(), is_read)) {
    // Only linked lines have free constants, and a proof needs none of those.
    if (Finding finding = fixed(); finding.verdict == Verdict::proved) return finding;
  }
  require_member(region);

  Instances instances(statement, region, budget);
  Finding finding = statement.kind == Statement::Kind::claim
                        ? ClaimSearch(statement, region, instances, solver, budget).run()
                        : enclose_for_all(region, instances, budget);
  if (const auto& refutation = instances.refutation()) {
    finding = *refutation;
    for (const Formula& constant : others.constants()) {
      if (!other_values.contains(constant)) continue;
      finding.witness.value().constants.emplace_back(constant.name(), other_values.at(constant));
    }
  } else if (const auto& error = instances.error()) {
    throw InputError(*error + "; exclude such values with 'assume'");
  }
  return finding;
}

}  // namespace sgdcert::free_constants
