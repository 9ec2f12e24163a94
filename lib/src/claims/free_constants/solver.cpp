#include "claims/free_constants/solver.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "claims/free_constants/encoding.hpp"
#include "claims/free_constants/watchdog.hpp"
#include "numeric/real.hpp"

namespace sgdcert::free_constants {
namespace {

/// Nominal nanoseconds for one unit of Z3's resource count, for setting up a query, and for
/// encoding one operation.
constexpr double work_per_unit = 700;
constexpr double work_per_query = 1e6;
constexpr double work_per_operation = 2e3;
/// Z3 counts a step on huge algebraic numbers as one unit, so its limit alone may not end a query for
/// hours. A query that takes this many times its nominal work is interrupted, which can only lose a proof.
constexpr double overrun = 2;
constexpr double least_time = 4e7;

/// How long Z3 takes varies by orders of magnitude with the form of a question, so several are tried.
struct Strategy {
  bool clears_denominators;
  bool splits_cases;
  unsigned shuffle;  ///< The seed for the order of the unknowns; 0 leaves that to Z3.
};

constexpr auto strategies = std::to_array<Strategy>({{true, true, 0},
                                                     {true, true, 1},
                                                     {false, false, 0},
                                                     {true, true, 2},
                                                     {true, false, 3},
                                                     {true, true, 4},
                                                     {true, true, 5},
                                                     {true, true, 6},
                                                     {true, true, 7},
                                                     {true, true, 8},
                                                     {true, true, 9},
                                                     {true, true, 10}});

Rational rational_of(const z3::expr& value) {
  constexpr unsigned digits = 12;
  const z3::expr near = value.is_algebraic() ? value.algebraic_lower(digits) : value;
  return Rational::parse(Z3_get_numeral_string(near.ctx(), near));
}

}  // namespace

class Solver::Session {
 public:
  explicit Session(Budget& budget) : budget_(budget) {}

  struct Question {
    const std::vector<Formula>& facts;
    const Formula& goal;
    std::size_t orders;
    std::size_t tier = 0;       ///< The rules up to this tier are stated.
    std::size_t last_tier = 0;  ///< The last that has any. Set by `attempt`.
  };

  Solution solve(Question& question, double work) {
    std::set<unsigned> unsatisfiable_in;
    // Every strategy gets a short turn before any gets a long one.
    for (const double share : {0.2, 1.8}) {
      for (const Strategy& strategy : strategies) {
        if (budget_.spare() <= 0) return {};
        if (unsatisfiable_in.contains(strategy.shuffle)) continue;
        Solution solution =
            attempt(question, strategy, std::min(share * work / strategies.size(), budget_.spare()));
        if (solution.kind == Solution::Kind::none) unsatisfiable_in.insert(strategy.shuffle);
        if (solution.kind == Solution::Kind::found || unsatisfiable_in.size() == question.orders)
          return solution;
      }
    }
    return {};
  }

 private:
  Solution attempt(Question& question, const Strategy& strategy, double work) {
    Encoding encoding(context_, strategy.clears_denominators, budget_);
    z3::solver solver = solver_for(strategy, work);
    state(question, encoding, solver);
    budget_.record(work_per_operation * static_cast<double>(encoding.size()));
    const z3::check_result result = check(solver, work);
    if (result != z3::sat) return {result == z3::unsat ? Solution::Kind::none : Solution::Kind::undecided};
    Solution solution{Solution::Kind::found};
    const z3::model model = solver.get_model();
    for (const auto& [variable, term] : encoding.variables()) {
      solution.point[variable] = rational_of(model.eval(term, true));
    }
    solution.is_real = encoding.is_exact();
    return solution;
  }

  z3::solver solver_for(const Strategy& strategy, double work) {
    z3::params order(context_);
    order.set("shuffle_vars", strategy.shuffle != 0);
    order.set("seed", strategy.shuffle);
    z3::tactic tactic = with(z3::tactic(context_, "qfnra-nlsat"), order);
    if (strategy.splits_cases) tactic = z3::tactic(context_, "cofactor-term-ite") & tactic;
    z3::solver solver = (z3::tactic(context_, "simplify") & tactic).mk_solver();
    z3::params limits(context_);
    limits.set("rlimit", static_cast<unsigned>(std::clamp(work / work_per_unit, 1.0, 4e9)));
    limits.set("ctrl_c", false);
    solver.set(limits);
    return solver;
  }

  static void state(Question& question, Encoding& encoding, z3::solver& solver) {
    for (const Formula& fact : question.facts) solver.add(encoding.holds(fact));
    solver.add(!encoding.holds(question.goal));
    // The rules for an atom bring in the atoms of its operands.
    for (std::size_t covered = 0; covered < encoding.atoms().size();) {
      const std::vector<Formula> atoms = encoding.atoms();
      covered = atoms.size();
      const RuleTiers tiers = rules_for(atoms);
      for (std::size_t tier = 0; tier < tiers.size(); ++tier) {
        if (!tiers[tier].empty()) question.last_tier = tier;
        if (tier > question.tier) continue;
        for (const Rule& rule : tiers[tier]) solver.add(encoding.obeys(rule));
      }
    }
    for (const Formula& fact : encoding.enclosures()) solver.add(encoding.truth(fact));
  }

  z3::check_result check(z3::solver& solver, double work) {
    const double time = std::max(least_time, overrun * work);
    const Watchdog watchdog(time, [&] { Z3_solver_interrupt(context_, solver); });
    const z3::check_result result = solver.check();
    const double before = std::exchange(units_, units_so_far(solver));
    budget_.record(watchdog.used() > time ? time : work_per_query + work_per_unit * (units_ - before));
    return result;
  }

  double units_so_far(const z3::solver& solver) const {
    const z3::stats statistics = solver.statistics();
    for (unsigned i = 0; i < statistics.size(); ++i) {
      if (statistics.key(i) != "rlimit count") continue;
      return std::max(units_, statistics.is_uint(i) ? statistics.uint_value(i) : statistics.double_value(i));
    }
    return units_;
  }

  Budget& budget_;
  z3::context context_;
  double units_ = 0;
};

Solver::Solver(Budget& budget) : budget_(budget) {}
Solver::~Solver() = default;

Solution Solver::solve(const std::vector<Formula>& facts, const Formula& goal, double work,
                       std::size_t orders) {
  // Z3 may change the rounding mode.
  const FloatEnvironment environment;
  if (!session_) session_ = std::make_unique<Session>(budget_);
  try {
    for (Session::Question question{facts, goal, orders};; ++question.tier) {
      Solution solution = session_->solve(question, work);
      if (solution.kind != Solution::Kind::found && question.tier > 0) return solution;
      if (solution.kind == Solution::Kind::none || question.tier >= question.last_tier) return solution;
    }
  } catch (const z3::exception&) {
    // It can report the end of its resources in this way too.
  } catch (const Undecided&) {
  } catch (const InputError&) {
    // A rule or a value is past a limit on size.
  }
  budget_.record(work);
  return {};
}

}  // namespace sgdcert::free_constants
