/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is the part of DLPack 1.0's ABI that the package needs. Debian 12's
 * header is too old to have the versioned structure. */
#pragma once

#include <stdint.h>

enum {
  DLPACK_CPU = 1,
  DLPACK_CUDA = 2,
};

enum {
  DLPACK_INT = 0,
  DLPACK_UINT = 1,
  DLPACK_FLOAT = 2,
};

enum {
  DLPACK_READ_ONLY = 1 << 0,
  DLPACK_IS_COPIED = 1 << 1,
};

typedef struct {
  uint8_t code, bits;
  uint16_t lanes;
} DlpackType;

typedef struct {
  void *data;
  int32_t device_type, device_id;
  int32_t n_dimensions;
  DlpackType type;
  int64_t *shape;
  int64_t *strides; /* They count elements, not bytes. */
  uint64_t byte_offset;
} DlpackTensor;

#define DLPACK_LEGACY_CAPSULE "dltensor"
typedef struct DlpackLegacy {
  DlpackTensor tensor;
  void *owner;
  void (*deleter) (struct DlpackLegacy *self);
} DlpackLegacy;

#define DLPACK_VERSIONED_CAPSULE "dltensor_versioned"
typedef struct DlpackVersioned {
  uint32_t major, minor;
  void *owner;
  void (*deleter) (struct DlpackVersioned *self);
  uint64_t flags;
  DlpackTensor tensor;
} DlpackVersioned;
