// Recurrence (6), stepped: on a table of rates and on a formula, beside the peers.

#include <CGAL/Interval_nt.h>
#include <fmt/format.h>

#include <boost/numeric/interval.hpp>
#include <cmath>

#include "arb_steps.hpp"
#include "sgdcert/formula/schedule.hpp"
#include "sgdcert/recurrence/queries.hpp"

namespace sgdcert::bench {
namespace {

using namespace literals;

constexpr std::size_t steps = 10'000'000;

double rate_at(std::size_t k) { return 0.05 / std::pow(static_cast<double>(k + 10), 0.75); }

template <class Number>
double peer_seconds(std::span<const double> rates, const Number& mu) {
  return seconds([&] {
           Number d(4);
           for (const double entry : rates) {
             const Number rate(entry);
             const Number square = rate * rate;
             d = (Number(1) - mu * rate + (square + square)) * d + square;
           }
           keep(d);
         }) /
         static_cast<double>(rates.size());
}

struct Measured {
  double step_seconds;
  double width;
};

Measured ours(const Formula& rate, std::size_t count) {
  const Formula step = (1 - "0.1"_q * rate + 2 * pow(rate, 2)) * Formula::state() + pow(rate, 2);
  const Sequence d("d", Given::at_most, 0, 4, step);
  Interval value;
  const double taken = seconds([&] { value = enclose(d(count), {.stepping = Stepping::lanes}); });
  return {taken / static_cast<double>(count), (value.width() / value.lo()).to_double()};
}

std::string per_step(double seconds) { return duration(seconds) + " a step"; }

void table_rows(const std::shared_ptr<const DecimalColumn>& column) {
  const auto rates = column->nearest();
  double cgal = 0;
  {
    const CGAL::Protect_FPU_rounding<true> upward;
    cgal = peer_seconds(rates, CGAL::Interval_nt_advanced(1) / 10);
  }
  const Measured own = ours(Schedule::logged("lr", column).rate, steps);
  row("(6) on a table of 10^7 rates", per_step(own.step_seconds),
      at_least(cgal / own.step_seconds, has_avx512() ? 12 : 8));
  row("  relative width", fmt::format("{:.1e}", own.width), at_most(own.width, 1e-13, ""));
  row("  CGAL Interval_nt_advanced", per_step(cgal));
  row("  stock Boost.Interval (not sound)",
      per_step(peer_seconds(rates.first(steps / 20), boost::numeric::interval<double>(1) / 10.0)));
  row("  plain doubles", per_step(peer_seconds(rates, 0.1)));
}

void formula_rows() {
  const double arb = arb_step_seconds();
  const Measured own = ours(Schedule::parse("0.05 / (k + 10)^0.75").rate, steps);
  row("(6) with 0.05/(k+10)^0.75, 10^7 steps taken", per_step(own.step_seconds),
      at_least(arb / own.step_seconds, has_avx512() ? 300 : 200));
  row("  relative width", fmt::format("{:.1e}", own.width), at_most(own.width, 1e-12, ""));
  row("  Arb", per_step(arb));
  constexpr std::size_t plain_steps = steps / 10;
  const double plain = seconds([] {
    double d = 4;
    for (std::size_t k = 0; k < plain_steps; ++k) {
      const double rate = rate_at(k);
      d = (1 - 0.1 * rate + 2 * rate * rate) * d + rate * rate;
    }
    keep(d);
  });
  row("  plain doubles", per_step(plain / plain_steps));
}

void run() {
  std::vector<double> rates(steps);
  for (std::size_t k = 0; k < steps; ++k) rates[k] = rate_at(k);
  const auto column = std::make_shared<const DecimalColumn>(std::move(rates));
  table_rows(column);
  formula_rows();
  const Formula logged = Schedule::logged("lr", column).rate;
  row("(6) with sqrt(table)/100", per_step(ours(sqrt(logged) / 100, steps).step_seconds));
  row("(6) with table/(1 + k/10^6)",
      per_step(ours(logged / (1 + Formula::index() / 1'000'000), steps).step_seconds));
  for (const char* rough :
       {"(2 + sin(k))/(k + 100)", "0.001/(1 + floor(k/7))^0.6", "(2 + (-1)^k)/(k + 100)"}) {
    row(fmt::format("(6) with {}", rough),
        per_step(ours(Schedule::parse(rough).rate, steps / 10).step_seconds));
  }
}

const Group group("stepping", run);

}  // namespace
}  // namespace sgdcert::bench
