# What a program needs in order to link the library. The build and the installed package both read this.
# `run` installs the same Debian packages.
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS iostreams)
# Eigen 5 refuses a request for 3.4, and Eigen 3.4 a range that passes its own major version.
find_package(Eigen3 REQUIRED CONFIG)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "sgdcert needs Eigen 3.4 or later, not ${Eigen3_VERSION}")
endif()
find_package(fmt REQUIRED CONFIG)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SGDCERT_MPFR REQUIRED IMPORTED_TARGET GLOBAL mpfr gmpxx)
pkg_check_modules(SGDCERT_HWY REQUIRED IMPORTED_TARGET GLOBAL libhwy)
find_package(pugixml REQUIRED CONFIG)
pkg_check_modules(SGDCERT_Z3 REQUIRED IMPORTED_TARGET GLOBAL z3)

set(sgdcert_link_packages
  pkg-config libboost-dev libboost-iostreams-dev libeigen3-dev libfmt-dev libgmp-dev libhwy-dev libmpfr-dev
  libpugixml-dev libz3-dev)
