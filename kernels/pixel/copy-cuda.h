/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/cuda/stream.h"
#include "kernels/pixel/writer.h"

/* Queues cf_gray_copy_row() of every row. */
gboolean cf_gray_copy_on_stream (
    CfStream *stream, const CfGrayWriter *writer, GError **error);
