/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions handle device, pinned and registered memory, and copies. */
#include "tests/fake-driver/fake.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CAPACITY ((gsize) 2 << 30)
#define ALIGNMENT 512
/* This bit makes a device address invalid on the host. */
#define DEVICE_BIT ((guintptr) 1 << 54)
#define POISON 0xcd
/* Only the start of a huge block is poisoned, so that filling the GPU takes
 * little host memory. */
#define MAX_POISONED ((gsize) 16 << 20)

static GTree *blocks;
static gsize device_bytes;
static _Thread_local FakeAccess declared[FAKE_MAX_ACCESSES];
static _Thread_local GSList *borrowed;

/* Blocks that overlap are equal. */
static int
compare_blocks (gconstpointer first, gconstpointer second)
{
  const FakeBlock *a = first, *b = second;

  return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

static FakeBlock *
find_overlap (guintptr start, gsize size)
{
  if (!blocks)
    blocks = g_tree_new (compare_blocks);
  return g_tree_lookup (blocks, &(FakeBlock){ start, size });
}

static FakeAccess
one_row (guintptr start, gsize size, gboolean writes)
{
  return (FakeAccess){ start, size, 1, size, writes };
}

void
fake_declare (const FakeAccess accesses[FAKE_MAX_ACCESSES])
{
  memcpy (declared, accesses, sizeof declared);
}

void
fake_kernel_reaches (FakeStream *stream, guintptr word)
{
  FakeBlock *block = word < G_MAXSSIZE ? find_overlap (word, 1) : NULL;
  gboolean is_declared = FALSE;

  if (!block)
    return;
  if (block->kind == FAKE_DEVICE_MEMORY)
    fake_find_owned (block->kind, (gpointer) block->start);

  for (int i = 0; i < FAKE_MAX_ACCESSES; i++) {
    if (find_overlap (declared[i].start, 1) != block)
      continue;
    is_declared = TRUE;
    if (declared[i].rows > 0)
      fake_block_access (block, stream, declared[i]);
  }
  if (!is_declared)
    fake_block_access (
        block, stream, one_row (block->start, block->size, TRUE));
}

static void
add_block (FakeKind kind, guintptr start, gsize size)
{
  FakeBlock *kept = g_memdup2 (&(FakeBlock){ start, size, kind }, sizeof *kept);

  fake_block_init (kept);
  if (find_overlap (start, size))
    fake_refuse ("memory was freed while it was registered");
  fake_adopt (kind, (gpointer) start, kept);
  g_tree_insert (blocks, kept, kept);
}

/* Returns the block's size. As on a real GPU, pending work on the block is not
 * an error. */
static gsize
remove_block (FakeKind kind, guintptr start)
{
  FakeBlock *block = fake_find_owned (kind, (gpointer) start);
  gsize size = block->size;

  fake_block_clear (block);
  g_tree_remove (blocks, block);
  fake_release (kind, (gpointer) start);
  return size;
}

static CUresult
allocate (FakeKind kind, gsize size, gpointer *address)
{
  gboolean on_device = kind == FAKE_DEVICE_MEMORY;
  gsize alignment = on_device ? ALIGNMENT : getpagesize ();
  gsize padded =
      on_device ? size : (size + alignment - 1) / alignment * alignment;
  gpointer data;

  if (size == 0)
    fake_refuse ("the size is 0");
  if ((on_device && size > CAPACITY - device_bytes) ||
      posix_memalign (&data, alignment, padded) != 0)
    return CUDA_ERROR_OUT_OF_MEMORY;

  memset (data, POISON, MIN (size, MAX_POISONED));
  *address = (gpointer) ((guintptr) data | (on_device ? DEVICE_BIT : 0));
  add_block (kind, (guintptr) *address, size);
  device_bytes += on_device ? size : 0;
  return CUDA_SUCCESS;
}

/* As on a real GPU, a range must end in the block in which it starts. */
static guint8 *
reach (guintptr address, gsize size, gboolean on_device)
{
  const FakeBlock *block = find_overlap (address, 1);

  if (on_device && (!block || block->kind != FAKE_DEVICE_MEMORY))
    fake_refuse ("%p is not in device memory", (gpointer) address);
  if (!on_device && (address & DEVICE_BIT || !address))
    fake_refuse ("%p is not in host memory", (gpointer) address);
  if (block && address + size > block->start + block->size)
    fake_refuse ("%zu bytes at offset %zu overrun a block of %zu", size,
        (gsize) (address - block->start), block->size);
  return (guint8 *) (address & ~DEVICE_BIT);
}

gpointer
fake_borrow (gconstpointer address, gsize size)
{
  FAKE_LOCK ();
  FakeBlock *block = find_overlap ((guintptr) address, 1);

  if (!block)
    fake_refuse ("a kernel cannot reach %p", address);
  fake_block_lend (block, 1);
  borrowed = g_slist_prepend (borrowed, block);
  return reach ((guintptr) address, size, block->kind == FAKE_DEVICE_MEMORY);
}

void
fake_give_back (void)
{
  FAKE_LOCK ();
  for (const GSList *item = borrowed; item; item = item->next)
    fake_block_lend (item->data, -1);
  g_clear_slist (&borrowed, NULL);
}

CUresult
cuMemGetInfo (size_t *free, size_t *total)
{
  FAKE_LOCK ();
  fake_current_context ();
  *free = CAPACITY - device_bytes;
  *total = CAPACITY;
  return CUDA_SUCCESS;
}

CUresult
cuMemAlloc (CUdeviceptr *dptr, size_t bytesize)
{
  FAKE_LOCK ();
  gpointer address = NULL;
  CUresult result = allocate (FAKE_DEVICE_MEMORY, bytesize, &address);

  *dptr = (CUdeviceptr) address;
  return result;
}

CUresult
cuMemAllocPitch (CUdeviceptr *dptr, size_t *pPitch, size_t WidthInBytes,
    size_t Height, unsigned ElementSizeBytes)
{
  *pPitch = (WidthInBytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return cuMemAlloc (dptr, *pPitch * Height);
}

CUresult
cuMemFree (CUdeviceptr dptr)
{
  FAKE_LOCK ();
  device_bytes -= remove_block (FAKE_DEVICE_MEMORY, dptr);
  free ((gpointer) (guintptr) (dptr & ~DEVICE_BIT));
  return CUDA_SUCCESS;
}

CUresult
cuMemHostAlloc (void **pp, size_t bytesize, unsigned Flags)
{
  FAKE_LOCK ();
  return allocate (FAKE_PINNED_MEMORY, bytesize, pp);
}

CUresult
cuMemAllocHost (void **pp, size_t bytesize)
{
  return cuMemHostAlloc (pp, bytesize, 0);
}

CUresult
cuMemFreeHost (void *p)
{
  FAKE_LOCK ();
  remove_block (FAKE_PINNED_MEMORY, (guintptr) p);
  free (p);
  return CUDA_SUCCESS;
}

CUresult
cuMemHostRegister (void *p, size_t bytesize, unsigned Flags)
{
  FAKE_LOCK ();
  if (find_overlap ((guintptr) p, bytesize))
    return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
  add_block (FAKE_REGISTERED_MEMORY, (guintptr) p, bytesize);
  return CUDA_SUCCESS;
}

CUresult
cuMemHostUnregister (void *p)
{
  FAKE_LOCK ();
  remove_block (FAKE_REGISTERED_MEMORY, (guintptr) p);
  /* This read lets AddressSanitizer report memory that was freed while it was
   * still registered. */
  (void) *(volatile guint8 *) p;
  return CUDA_SUCCESS;
}

CUresult
cuMemsetD8Async (
    CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream)
{
  FAKE_LOCK ();
  memset (reach (dstDevice, N, TRUE), uc, N);
  fake_block_access (find_overlap (dstDevice, 1), fake_begin_work (hStream),
      one_row (dstDevice, N, TRUE));
  return CUDA_SUCCESS;
}

/* This is one end of a copy. Pageable memory has no block. */
typedef struct {
  guint8 *data;
  FakeBlock *block;
  FakeAccess access;
} End;

static End
open_end (const CUDA_MEMCPY2D *copy, CUmemorytype type, gconstpointer host,
    CUdeviceptr device, gsize offset, gsize pitch)
{
  gboolean on_device = type == CU_MEMORYTYPE_DEVICE;
  guintptr address = (on_device ? device : (guintptr) host) + offset;

  if (pitch < copy->WidthInBytes || copy->Height == 0)
    fake_refuse ("%zu rows of %zu bytes at a pitch of %zu", copy->Height,
        copy->WidthInBytes, pitch);

  End end = { reach (address, (copy->Height - 1) * pitch + copy->WidthInBytes,
                  on_device),
    find_overlap (address, 1),
    { address, copy->WidthInBytes, copy->Height, pitch } };
  if (end.block)
    fake_block_lend (end.block, 1);
  return end;
}

static void
close_end (End *end, const FakeStream *stream, gboolean writes)
{
  end->access.writes = writes;
  if (end->block) {
    fake_block_access (end->block, stream, end->access);
    fake_block_lend (end->block, -1);
  }
}

/* A copy into pageable memory is complete when it returns, and so is one that
 * @waits, unless it is within the device. */
static CUresult
copy_rows (const CUDA_MEMCPY2D *c, CUstream handle, gboolean waits)
{
  FAKE_LOCK ();
  End from = open_end (c, c->srcMemoryType, c->srcHost, c->srcDevice,
      c->srcY * c->srcPitch + c->srcXInBytes, c->srcPitch);
  End to = open_end (c, c->dstMemoryType, c->dstHost, c->dstDevice,
      c->dstY * c->dstPitch + c->dstXInBytes, c->dstPitch);
  FakeStream *stream = fake_begin_work (handle);

  for (gsize y = 0; y < c->Height; y++)
    memcpy (to.data + y * c->dstPitch, from.data + y * c->srcPitch,
        c->WidthInBytes);
  close_end (&from, stream, FALSE);
  close_end (&to, stream, TRUE);
  if (!to.block || (waits && c->srcMemoryType != c->dstMemoryType))
    fake_host_waits_for (stream);
  return CUDA_SUCCESS;
}

CUresult
cuMemcpy2DAsync (const CUDA_MEMCPY2D *pCopy, CUstream hStream)
{
  return copy_rows (pCopy, hStream, FALSE);
}

CUresult
cuMemcpy2D (const CUDA_MEMCPY2D *pCopy)
{
  return copy_rows (pCopy, NULL, TRUE);
}

#define ONE_ROW(bytes) \
  .srcPitch = (bytes), .dstPitch = (bytes), .WidthInBytes = (bytes), .Height = 1

CUresult
cuMemcpyHtoDAsync (CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount,
    CUstream hStream)
{
  CUDA_MEMCPY2D copy = { .srcMemoryType = CU_MEMORYTYPE_HOST,
    .srcHost = srcHost,
    .dstMemoryType = CU_MEMORYTYPE_DEVICE,
    .dstDevice = dstDevice,
    ONE_ROW (ByteCount) };

  return copy_rows (&copy, hStream, FALSE);
}

CUresult
cuMemcpyDtoHAsync (
    void *dstHost, CUdeviceptr srcDevice, size_t ByteCount, CUstream hStream)
{
  CUDA_MEMCPY2D copy = { .srcMemoryType = CU_MEMORYTYPE_DEVICE,
    .srcDevice = srcDevice,
    .dstMemoryType = CU_MEMORYTYPE_HOST,
    .dstHost = dstHost,
    ONE_ROW (ByteCount) };

  return copy_rows (&copy, hStream, FALSE);
}
