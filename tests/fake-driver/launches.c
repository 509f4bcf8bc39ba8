/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions load modules and check launches. */
#include "tests/fake-driver/fake.h"

#include <string.h>

/* These are the limits of a Turing GPU. */
#define PTX_VERSION 75
#define MAX_THREADS 1024
#define MAX_BLOCK_DEPTH 64
#define MAX_GRID_HEIGHT 65535
#define MAX_ARGUMENT_BYTES 4096
#define DEFAULT_SHARED_BYTES (48 << 10)
#define MAX_SHARED_BYTES (64 << 10)

typedef struct {
  guint64 fatbin_size; /* The size identifies the kernel's module. */
  const char *name;
  int argument_bytes, max_threads, shared_bytes;
} Kernel;

static const Kernel kernels[] = {
#include "kernels.inc"
};

/* A module holds one of these for every kernel in the build. */
typedef struct {
  CUmodule module;
  const Kernel *kernel; /* It is NULL if the module lacks the kernel. */
  int max_dynamic_bytes;
} Function;

CUresult
cuModuleLoadData (CUmodule *module, const void *image)
{
  FAKE_LOCK ();
  Function *functions = g_new0 (Function, G_N_ELEMENTS (kernels));
  guint64 fatbin_size = ((const guint64 *) image)[1];

  *module = fake_create (FAKE_MODULE, functions);
  for (gsize i = 0; i < G_N_ELEMENTS (kernels); i++) {
    if (kernels[i].fatbin_size == fatbin_size)
      functions[i] = (Function){ *module, &kernels[i],
        DEFAULT_SHARED_BYTES - kernels[i].shared_bytes };
  }
  return CUDA_SUCCESS;
}

CUresult
cuModuleUnload (CUmodule hmod)
{
  FAKE_LOCK ();
  fake_release (FAKE_MODULE, hmod);
  return CUDA_SUCCESS;
}

CUresult
cuModuleGetFunction (CUfunction *hfunc, CUmodule hmod, const char *name)
{
  FAKE_LOCK ();
  Function *functions = fake_find_owned (FAKE_MODULE, hmod);

  for (gsize i = 0; i < G_N_ELEMENTS (kernels); i++) {
    if (functions[i].kernel && g_str_equal (kernels[i].name, name)) {
      *hfunc = (CUfunction) &functions[i];
      return CUDA_SUCCESS;
    }
  }
  fake_refuse ("the module has no kernel %s", name);
}

CUresult
cuFuncGetAttribute (int *pi, CUfunction_attribute attrib, CUfunction hfunc)
{
  FAKE_LOCK ();
  Function *function = (Function *) hfunc;

  fake_find_owned (FAKE_MODULE, function->module);
  if (attrib == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)
    *pi = function->kernel->shared_bytes;
  else if (attrib == CU_FUNC_ATTRIBUTE_PTX_VERSION)
    *pi = PTX_VERSION;
  else
    fake_refuse ("attribute %d of a function is not known", attrib);
  return CUDA_SUCCESS;
}

CUresult
cuFuncSetAttribute (CUfunction hfunc, CUfunction_attribute attrib, int value)
{
  FAKE_LOCK ();
  Function *function = (Function *) hfunc;

  fake_find_owned (FAKE_MODULE, function->module);
  if (attrib != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ||
      function->kernel->shared_bytes + value > MAX_SHARED_BYTES)
    fake_refuse ("%s cannot have %d for attribute %d", function->kernel->name,
        value, attrib);
  function->max_dynamic_bytes = value;
  return CUDA_SUCCESS;
}

static void
check_limit (const Kernel *kernel, const char *what, guint64 value,
    guint64 least, guint64 most)
{
  if (value < least || value > most)
    fake_refuse ("%s: the %s is %" G_GUINT64_FORMAT ", beyond its limits",
        kernel->name, what, value);
}

CUresult
cuLaunchKernelEx (const CUlaunchConfig *config, CUfunction f,
    void **kernelParams, void **extra)
{
  FAKE_LOCK ();
  const Function *function = (Function *) f;
  const Kernel *kernel = function->kernel;
  FakeStream *stream = fake_begin_work (config->hStream);

  fake_find_owned (FAKE_MODULE, function->module);
  check_limit (kernel, "number of attributes", config->numAttrs, 0, 0);
  check_limit (kernel, "grid's width", config->gridDimX, 1, G_MAXINT32);
  check_limit (kernel, "grid's height", config->gridDimY, 1, MAX_GRID_HEIGHT);
  check_limit (kernel, "grid's depth", config->gridDimZ, 1, MAX_GRID_HEIGHT);
  check_limit (kernel, "block's depth", config->blockDimZ, 1, MAX_BLOCK_DEPTH);
  check_limit (kernel, "number of threads",
      (guint64) config->blockDimX * config->blockDimY * config->blockDimZ, 1,
      kernel->max_threads ? kernel->max_threads : MAX_THREADS);
  check_limit (kernel, "shared memory", config->sharedMemBytes, 0,
      function->max_dynamic_bytes);
  check_limit (
      kernel, "arguments' size", kernel->argument_bytes, 0, MAX_ARGUMENT_BYTES);

  for (gsize i = 0; i < kernel->argument_bytes / sizeof (guintptr); i++) {
    guintptr word;

    memcpy (&word, (guint8 *) kernelParams[0] + i * sizeof word, sizeof word);
    fake_kernel_reaches (stream, word);
  }
  return CUDA_SUCCESS;
}
