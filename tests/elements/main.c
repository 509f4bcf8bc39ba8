/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/runner.h"

int
main (int argc, char **argv)
{
  return check_main (argc, argv);
}
