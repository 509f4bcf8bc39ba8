/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/gray/gray.h"

static const CfGrayParams bt601 = { CF_GRAY_BT601 };

static const Recipe recipes[] = {
  { "gray", &bt601, workload_make_gray },
  { "gray-same-format", &bt601, workload_read_gray },
  { NULL },
};

static const Group groups[] = {
  { "gray", "NV12|YUY2|RGB|RGBA", ALL_SIZES "|" ODD_SIZE },
  { "gray", OTHER_FORMATS, "4K" },
  { "gray-same-format", "NV12|YUY2|RGB|RGBA", "4K" },
  { NULL },
};

static const Target targets[] = {
  { "gray", "RGBA", 1.1, 1 },
  { "gray", "RGB", 1.15 },
  { NULL },
};

const Benchmark benchmark_gray = { &cf_gray_operation, sizeof (CfGrayParams),
  recipes, groups, targets };
