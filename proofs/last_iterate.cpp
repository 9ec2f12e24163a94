#include "sgdcert/lemmas/last_iterate.hpp"

#include "driver/proof.hpp"
#include "sgdcert/lemmas/scalar_quadratic.hpp"

namespace sgdcert::proofs {
namespace {

void check_last_iterate(Check& check) {
  const LastIterate constants{check["G"], check["d0"]};
  const Formula rate = check.rate();
  const Guarantee lemma = last_iterate(constants, rate, check.steps(), check.options());
  check.require(lemma.hypotheses, check.steps());
  for (const Premise& premise : lemma.assumed) check.assume(premise.text);
  // With curvature h, rho h <= 1 and h^2 d <= noise, a step keeps h^2 d below noise ((1 - rho h)^2 + (rho
  // h)^2). So this quadratic has E|g|^2 <= G^2 throughout.
  const Formula noise = pow(constants.G, 2) / 2;
  Formula curvature = 1 / -check.least(-rate);
  if (decide(constants.d0 > 0).verdict == Verdict::proved)
    curvature = min(curvature, sqrt(noise / constants.d0));
  check.compare("The exact gap on a quadratic with E|g|^2 <= G^2 throughout,",
                ScalarQuadratic{curvature, noise, constants.d0}.gap(rate), lemma.bound);
}

}  // namespace

Proof last_iterate_proof() {
  return {"After Defazio et al., last iterate",
          "e <= d0/(2 S_1) + (G^2/2) (eta_T + sum eta_t^2 / S_(t+1)), for any schedule",
          {{"G", "1"}, {"d0", "1"}, {"steps", "10^4"}, {"schedule", "linear(k, sqrt(d0/N)/G, 0, N)"}},
          check_last_iterate};
}

}  // namespace sgdcert::proofs
