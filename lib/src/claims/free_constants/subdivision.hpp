#pragma once

// Covers the ranges of the constants with boxes, on each of which the interval engine answers.

#include "claims/free_constants/instances.hpp"

namespace sgdcert::free_constants {

/// Proves a claim, or stops when `instances` has a refutation or an error. Throws Undecided otherwise.
Finding prove_by_subdivision(const Box& whole, const Region& region, Instances& instances, Budget& budget);

/// Encloses all the values that a quantity takes. Stops when `instances` has an error.
Finding enclose_by_subdivision(const Box& whole, const Region& region, Instances& instances, Budget& budget);

}  // namespace sgdcert::free_constants
