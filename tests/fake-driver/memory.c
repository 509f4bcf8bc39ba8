/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Device, pinned and registered memory, who has used it, and copies. */
#include "tests/fake-driver/fake.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CAPACITY ((gsize) 2 << 30)
#define ALIGNMENT 512
/* Makes an address one that no host can use. */
#define DEVICE_BIT ((guintptr) 1 << 54)
#define POISON 0xcd
/* Only the start of a huge block, so that filling the card costs no memory. */
#define MAX_POISONED ((gsize) 16 << 20)

typedef struct {
  guintptr start;
  gsize size;
  FakeKind kind;
  FakeStamp write; /* the last */
  GArray *reads; /* of FakeStamp, since then; one for each stream */
} Block;

static GTree *blocks;
static gsize device_bytes;
static GSList *guarded; /* host blocks that the card may still be using */
static struct sigaction usual_action;
static _Thread_local gconstpointer read_only[FAKE_MAX_READ_ONLY];

/* Blocks that overlap are equal. */
static int
compare_blocks (gconstpointer first, gconstpointer second)
{
  const Block *a = first, *b = second;

  return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

static Block *
find_overlap (guintptr start, gsize size)
{
  if (!blocks)
    blocks = g_tree_new (compare_blocks);
  return g_tree_lookup (blocks, &(Block){ start, size });
}

static void
on_segfault (int number, siginfo_t *info, void *context)
{
  static const char text[] =
      "fake driver: the host touched memory without waiting for the card\n";

  if (guarded && info->si_code == SEGV_ACCERR &&
      write (STDERR_FILENO, text, sizeof text - 1) > 0)
    abort ();
  sigaction (SIGSEGV, &usual_action, NULL);
}

/* Only whole pages, as registered memory shares the others. */
static void
protect (const Block *block, int protection)
{
  guintptr page = getpagesize ();
  guintptr first = (block->start + page - 1) / page * page;
  guintptr end = block->start + block->size +
      (block->kind == FAKE_PINNED_MEMORY ? page - 1 : 0);

  if (end / page * page > first &&
      mprotect ((gpointer) first, end / page * page - first, protection) != 0)
    fake_refuse ("mprotect failed");
}

static gboolean
follows_reads (const FakeStream *stream, const Block *block)
{
  for (guint i = 0; i < block->reads->len; i++) {
    if (!fake_follows (stream, g_array_index (block->reads, FakeStamp, i)))
      return FALSE;
  }
  return TRUE;
}

/* Makes the host fault on work it has not awaited; TRUE if there is any. */
static gboolean
guard (const Block *block)
{
  int protection = !fake_follows (NULL, block->write) ? PROT_NONE
      : !follows_reads (NULL, block)                  ? PROT_READ
                                                      : PROT_READ | PROT_WRITE;

  protect (block, protection);
  return !(protection & PROT_WRITE);
}

void
fake_lift_guards (void)
{
  for (GSList *item = guarded, *next; item; item = next) {
    next = item->next;
    if (!guard (item->data))
      guarded = g_slist_delete_link (guarded, item);
  }
}

static void
note_access (Block *block, const FakeStream *stream, gboolean writes)
{
  FakeStamp stamp = fake_stream_stamp (stream);

  if (!fake_follows (stream, block->write))
    fake_refuse (
        "a stream uses memory without waiting for the one that writes it");
  if (writes && !follows_reads (stream, block))
    fake_refuse (
        "a stream writes memory without waiting for one that reads it");

  for (int i = block->reads->len - 1; i >= 0; i--) {
    if (writes || g_array_index (block->reads, FakeStamp, i).slot == stamp.slot)
      g_array_remove_index_fast (block->reads, i);
  }
  if (writes)
    block->write = stamp;
  else
    g_array_append_val (block->reads, stamp);

  if (block->kind != FAKE_DEVICE_MEMORY && guard (block) &&
      !g_slist_find (guarded, block))
    guarded = g_slist_prepend (guarded, block);
}

void
fake_declare_read_only (gconstpointer const addresses[FAKE_MAX_READ_ONLY])
{
  memcpy (read_only, addresses, sizeof read_only);
}

void
fake_kernel_reaches (FakeStream *stream, guintptr word)
{
  Block *block = word < G_MAXSSIZE ? find_overlap (word, 1) : NULL;
  gboolean writes = TRUE;

  if (!block)
    return;
  for (int i = 0; i < FAKE_MAX_READ_ONLY; i++)
    writes &= find_overlap ((guintptr) read_only[i], 1) != block;
  if (block->kind == FAKE_DEVICE_MEMORY)
    fake_find_owned (block->kind, (gpointer) block->start);
  note_access (block, stream, writes);
}

static void
add_block (FakeKind kind, guintptr start, gsize size)
{
  static gboolean handles_faults;
  struct sigaction action = { .sa_sigaction = on_segfault,
    .sa_flags = SA_SIGINFO };
  Block block = { start, size, kind,
    .reads = g_array_new (FALSE, FALSE, sizeof (FakeStamp)) };
  Block *kept = g_memdup2 (&block, sizeof block);

  if (!handles_faults)
    handles_faults = sigaction (SIGSEGV, &action, &usual_action) == 0;
  if (find_overlap (start, size))
    fake_refuse ("memory was freed while it was registered");
  fake_adopt (kind, (gpointer) start, kept);
  g_tree_insert (blocks, kept, kept);
}

/* Returns the block's size. As on a card, pending work on it is no fault. */
static gsize
remove_block (FakeKind kind, guintptr start)
{
  Block *block = fake_find_owned (kind, (gpointer) start);
  gsize size = block->size;

  if (g_slist_find (guarded, block))
    protect (block, PROT_READ | PROT_WRITE);
  guarded = g_slist_remove (guarded, block);
  g_tree_remove (blocks, block);
  g_array_unref (block->reads);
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

/* As on a card, a range must end in the block in which it starts. */
static guint8 *
reach (guintptr address, gsize size, gboolean on_device)
{
  const Block *block = find_overlap (address, 1);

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
fake_host_address (gconstpointer address, gsize size)
{
  FAKE_LOCK ();
  return reach ((guintptr) address, size, TRUE);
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
  /* Lets AddressSanitizer see memory that was freed first. */
  (void) *(volatile guint8 *) p;
  return CUDA_SUCCESS;
}

CUresult
cuMemsetD8Async (
    CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream)
{
  FAKE_LOCK ();
  memset (reach (dstDevice, N, TRUE), uc, N);
  note_access (find_overlap (dstDevice, 1), fake_begin_work (hStream), TRUE);
  return CUDA_SUCCESS;
}

/* One end of a copy. Without a block it is pageable memory. */
typedef struct {
  guint8 *data;
  Block *block;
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
    find_overlap (address, 1) };
  if (g_slist_find (guarded, end.block))
    protect (end.block, PROT_READ | PROT_WRITE);
  return end;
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
  if (from.block)
    note_access (from.block, stream, FALSE);
  if (to.block)
    note_access (to.block, stream, TRUE);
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
