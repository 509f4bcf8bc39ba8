/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames and formats as plain data, for host and device code alike. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks arithmetic that both back ends compile. */
#ifdef __CUDACC__
#define CF_INLINE static __host__ __device__ __forceinline__
#else
#define CF_INLINE static inline __attribute__ ((always_inline))
#endif

#define CF_MAX_PLANES 4
#define CF_MAX_SIDE 32768
#define CF_MAX_PIXELS (1 << 28)

typedef enum {
  CF_FAMILY_GRAY,
  CF_FAMILY_YUV,
  CF_FAMILY_RGB,
  CF_FAMILY_BAYER, /* one component, whose colour depends on its place */
} CfFamily;

typedef struct {
  uint8_t plane;
  uint8_t offset; /* bytes from the start of a row to its first sample */
  uint8_t step; /* bytes from one sample to the next */
  uint8_t x_shift, y_shift; /* log2 of the subsampling */
} CfComponent;

typedef struct {
  CfFamily family;
  uint8_t n_planes;
  /* Gray; or Y, U, V or R, G, B and perhaps a fourth. That is alpha or, as in
   * RGBx, a filler that travels as alpha does but never becomes alpha. */
  uint8_t n_components;
  bool has_alpha;
  uint8_t sample_size; /* 1 or 2 bytes */
  uint8_t depth; /* bits of a code */
  uint8_t shift; /* bits below the code: ignored when read, written as zeros */
  bool big_endian;
  /* A pixel is one word, with three fields of 10 bits and alpha in the last 2.
   * The components' offsets then count those fields. */
  bool in_fields;
  uint8_t red_x, red_y; /* Bayer: where each square of four has its red */
  CfComponent component[4];
} CfFormat;

typedef struct {
  uint8_t *data;
  ptrdiff_t stride; /* positive */
} CfPlane;

/* A frame in the memory of the back end that it is given to. Planes may have
 * any address and stride. Operations write every byte of a row and none beyond
 * it; the spare sample is written as zero. On the device, a plane whose address
 * and stride are multiples of 16 must be readable up to each row's next
 * multiple of 16. */
typedef struct {
  CfFormat format;
  int width, height;
  bool limited_range; /* black is 16 and white 235, at 8 bits */
  /* Subsampled chroma lies on its first pixel, and not between its two. */
  bool cosited_x, cosited_y;
  float kr, kb; /* YUV only: the colour matrix's weights of red and blue */
  CfPlane plane[CF_MAX_PLANES];
} CfImage;

typedef struct {
  int x, y, width, height;
} CfRect;

typedef enum {
  CF_BORDER_REFLECT101,
  CF_BORDER_REPLICATE,
} CfBorder;

/* The sample that stands in for @index, however far outside 0..size-1. */
CF_INLINE int
cf_border_index (int index, int size, CfBorder border)
{
  if (index >= 0 && index < size)
    return index;
  if (border == CF_BORDER_REPLICATE || size == 1)
    return index < 0 ? 0 : size - 1;

  int period = 2 * (size - 1);
  index = index < 0 ? -index : index;
  if (index >= period)
    index %= period;
  return index < size ? index : period - index;
}

/* How many samples, subsampled by @shift, cover @length pixels. */
CF_INLINE int
cf_subsampled (int length, int shift)
{
  return (length + (1 << shift) - 1) >> shift;
}

CF_INLINE int
cf_format_max_code (const CfFormat *format)
{
  return (1 << format->depth) - 1;
}

#ifndef __CUDACC__
int cf_image_row_bytes (const CfImage *image, int plane);
int cf_image_rows (const CfImage *image, int plane);

/* An odd-width row of packed 4:2:2 has one luma sample too many, which belongs
 * to no pixel. Returns the place of its first byte in the row, or -1. */
int cf_image_spare_byte (const CfImage *image);

/* The even or the odd rows. With 4:2:0, the height is a multiple of 4. */
CfImage cf_image_field (const CfImage *image, int parity);

/* The rows from @top, which is even, to just before @bottom. */
CfImage cf_image_band (const CfImage *image, int top, int bottom);

/* Whether the two differ in nothing but their size, colour and planes. */
bool cf_image_same_format (const CfImage *a, const CfImage *b);
/* Whether their codes mean the same, given that they are of one family. */
bool cf_image_same_color (const CfImage *a, const CfImage *b);

/* Between frames of one format and size, in host memory. */
void cf_image_copy (const CfImage *from, const CfImage *to);
/* The same for part @index of the rows, when they are cut into @n_parts. */
void cf_image_copy_part (
    const CfImage *from, const CfImage *to, int index, int n_parts);

/* Cuts @rect down to @image, and returns whether anything is left. */
bool cf_image_clip_rect (const CfImage *image, CfRect *rect);

/* The smallest rectangle that holds both. One without a width counts for
 * nothing. */
CfRect cf_rect_around (CfRect a, CfRect b);
#endif
