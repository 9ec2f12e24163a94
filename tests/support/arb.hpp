#pragma once

// FLINT 3 declares its conversions only if the headers of GMP and MPFR come first.
#include <mpfr.h>
// This comment keeps the order.
#include <arb.h>
#include <arb_hypgeom.h>
#include <arb_mat.h>
#include <flint/fmpq.h>
