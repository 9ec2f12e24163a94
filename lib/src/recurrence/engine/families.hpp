#pragma once

#include "formula/calculus.hpp"

namespace sgdcert {

/// The sequence of a family's largest values, if its step is affine. Any other comes back as it is.
Sequence largest_member(const Sequence& sequence);

/// Throws InputError unless it is an integer.
Integer first_index_of(const Sequence& sequence);

}  // namespace sgdcert
