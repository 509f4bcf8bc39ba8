/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/stress/spy.h"

#include "config.h"

static GMutex lock;
static SpyBooks books;

SpyBooks
spy_read (void)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);

  return books;
}

void
spy_reset_totals (void)
{
  g_mutex_lock (&lock);
  books.creations = books.downloads = 0;
  books.uploaded_bytes = books.downloaded_bytes = 0;
  g_mutex_unlock (&lock);
}

#ifdef HAVE_CUDA

#include "kernels/cuda/device.h"

#include <glib-object.h>

#define NUMBER(name) CALL_##name,
enum {
  CF_DRIVER_FUNCTIONS (NUMBER) N_FUNCTIONS,
  NO_FUNCTION = -1,
};

/* Every function takes at most eleven integers or pointers. On 64-bit Linux
 * each fills one register or stack slot, and spare ones are ignored, so a
 * single prototype can pass on all calls. */
#define PARAMETERS \
  gsize a, gsize b, gsize c, gsize d, gsize e, gsize f, gsize g, gsize h, \
      gsize i, gsize j, gsize k
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k
typedef CUresult (*Function) (PARAMETERS);

static Function real[N_FUNCTIONS];
static GHashTable *sizes; /* This maps each live allocation to its size. */
static int armed_function = NO_FUNCTION, armed_occurrence;
static int calls[N_FUNCTIONS]; /* spy_arm() resets these counts. */

static gboolean
releases (int function)
{
  return function == CALL_cuMemFree || function == CALL_cuMemFreeHost ||
      function == CALL_cuMemHostUnregister ||
      function == CALL_cuStreamDestroy || function == CALL_cuEventDestroy ||
      function == CALL_cuModuleUnload;
}

static gboolean
cleans_up (int function)
{
  return releases (function) || function == CALL_cuCtxPopCurrent ||
      function == CALL_cuDevicePrimaryCtxRelease ||
      function == CALL_cuStreamSynchronize ||
      function == CALL_cuEventSynchronize;
}

gboolean
spy_function_is_optional (int function)
{
  return cleans_up (function) || function == CALL_cuMemHostRegister;
}

static void
book_creation (gint64 *bytes, gsize address, gsize size)
{
  books.objects++;
  books.creations++;
  if (bytes) {
    *bytes += size;
    g_hash_table_insert (sizes, (gpointer) address, (gpointer) size);
  }
}

static void
book_release (int function, gsize handle)
{
  gint64 *bytes =
      function == CALL_cuMemFree ? &books.device_bytes : &books.pinned_bytes;
  gpointer size;

  books.objects -= function != CALL_cuModuleUnload;
  if (g_hash_table_steal_extended (sizes, (gpointer) handle, NULL, &size))
    *bytes -= (gsize) size;
}

static void
book_download (gsize size)
{
  books.downloaded_bytes += size;
  books.downloads++;
}

static void
book_copy (const CUDA_MEMCPY2D *copy)
{
  if (copy->srcMemoryType == CU_MEMORYTYPE_HOST)
    books.uploaded_bytes += copy->WidthInBytes * copy->Height;
  if (copy->dstMemoryType == CU_MEMORYTYPE_HOST)
    book_download (copy->WidthInBytes * copy->Height);
}

static void
book_success (int function, gsize first, gsize second, gsize third)
{
  switch (function) {
    case CALL_cuMemAlloc:
      book_creation (&books.device_bytes, *(gsize *) first, second);
      break;
    case CALL_cuMemHostAlloc:
      book_creation (&books.pinned_bytes, *(gsize *) first, second);
      break;
    case CALL_cuMemHostRegister:
      book_creation (&books.pinned_bytes, first, second);
      break;
    case CALL_cuModuleLoadData:
      /* A module loads when it is first needed, and lasts with its context. */
      books.creations++;
      break;
    case CALL_cuEventCreate:
    case CALL_cuStreamCreate:
      book_creation (NULL, 0, 0);
      break;
    case CALL_cuCtxPushCurrent:
      books.pushed_contexts++;
      break;
    case CALL_cuCtxPopCurrent:
      books.pushed_contexts--;
      break;
    case CALL_cuMemcpyHtoDAsync:
      books.uploaded_bytes += third;
      break;
    case CALL_cuMemcpyDtoHAsync:
      book_download (third);
      break;
    case CALL_cuMemcpy2DAsync:
      book_copy ((const CUDA_MEMCPY2D *) first);
      break;
    default:
      break;
  }
}

static _Thread_local gboolean enters_to_clean_up;

/* A context that cannot be entered has been destroyed, and all its objects with
 * it. So that fault is not injected where the only purpose is to free them. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker gives these names */
gboolean __real_cf_device_enter (CfDevice *device, GError **error);

gboolean
__wrap_cf_device_enter (CfDevice *device, GError **error)
{
  enters_to_clean_up = !error;
  gboolean entered = __real_cf_device_enter (device, error);
  enters_to_clean_up = FALSE;
  return entered;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static CUresult
intercept (int function, PARAMETERS)
{
  g_mutex_lock (&lock);
  int armed = armed_function;
  gboolean fails = !enters_to_clean_up &&
      ++calls[function] == armed_occurrence && function == armed;
  /* This comes before the call, because another thread may be given the address
   * straight after it. */
  if (releases (function))
    book_release (function, a);
  g_mutex_unlock (&lock);

  if (fails && !cleans_up (function))
    return CUDA_ERROR_ECC_UNCORRECTABLE;

  /* The GPU's speed must not decide which calls are made, or how often. */
  if (function == CALL_cuStreamQuery && armed != NO_FUNCTION)
    return CUDA_ERROR_NOT_READY;
  if (function == CALL_cuEventQuery && armed == CALL_cuEventQuery)
    function = CALL_cuEventSynchronize;

  CUresult result = real[function](ARGUMENTS);
  if (result == CUDA_SUCCESS) {
    g_mutex_lock (&lock);
    book_success (function, a, b, c);
    g_mutex_unlock (&lock);
  }
  return fails ? CUDA_ERROR_ECC_UNCORRECTABLE : result;
}

#define WRAPPER(name) \
  static CUresult wrap_##name (PARAMETERS) \
  { \
    return intercept (CALL_##name, ARGUMENTS); \
  }
CF_DRIVER_FUNCTIONS (WRAPPER)

void
spy_install (void)
{
#define INSTALL(name) \
  real[CALL_##name] = (Function) (GCallback) cf_driver.name; \
  cf_driver.name = (__typeof__ (cf_driver.name)) (GCallback) wrap_##name;
  CF_DRIVER_FUNCTIONS (INSTALL)

  sizes = g_hash_table_new (NULL, NULL);
}

const char *
spy_function_name (int function)
{
#define NAME(name) #name,
  static const char *const names[] = { CF_DRIVER_FUNCTIONS (NAME) NULL };

  return names[function];
}

int
spy_find_function (const char *name)
{
  int function = 0;

  while (!g_str_equal (spy_function_name (function), name))
    function++;
  return function;
}

void
spy_arm (int function, int occurrence)
{
  g_mutex_lock (&lock);
  armed_function = function;
  armed_occurrence = occurrence;
  memset (calls, 0, sizeof calls);
  g_mutex_unlock (&lock);
}

int
spy_calls_since_armed (int function)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);

  return calls[function];
}

void
spy_disarm (void)
{
  spy_arm (NO_FUNCTION, 0);
}

#endif
