/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The feed is a source element that cudasrc opens as it would a recording on a
 * server. A trial pushes raw frames from its pad, as a decoder would, so
 * cudasrc can be the first stage of any chain. */
#pragma once

#include "tests/support/model.h"

/* This is cudasrc on a feed with an orientation such as "rotate-90". */
#define CUDASRC(orientation) "cudasrc timeout=0 location=feed://" orientation

extern const Model model_src;

void feed_register (void);
/* Sends the orientation that the location of @element, a cudasrc, names. */
void feed_send_orientation (GstPad *pad, const char *element);
