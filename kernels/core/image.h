/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These types describe frames and formats to both host and device code. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* CF_INLINE marks a function that both back ends compile. */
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
  /* Bayer has one component, whose colour depends on the pixel's position. */
  CF_FAMILY_BAYER,
} CfFamily;

typedef struct {
  uint8_t plane;
  uint8_t offset; /* The first sample lies this many bytes into a row. */
  uint8_t step; /* Consecutive samples lie this many bytes apart. */
  uint8_t x_shift, y_shift; /* These are the log2 of the subsampling. */
} CfComponent;

typedef struct {
  CfFamily family;
  uint8_t n_planes;
  /* The components are gray alone, or Y, U, V or R, G, B with an optional
   * fourth. The fourth is alpha or, as in RGBx, padding. Padding is processed
   * like alpha, but is never converted to alpha. */
  uint8_t n_components;
  bool has_alpha;
  uint8_t sample_size; /* A sample takes 1 or 2 bytes. */
  uint8_t depth; /* A sample value has this many bits. */
  /* This many bits lie below the value in a sample. They are ignored when read,
   * and written as zeros. */
  uint8_t shift;
  bool big_endian;
  /* If this is set, a pixel is one 32-bit word, with three 10-bit samples and
   * alpha in the top 2 bits. A component's offset then counts samples, not
   * bytes. */
  bool is_bit_packed;
  /* In Bayer formats, these locate the red pixel in each 2x2 square. */
  uint8_t red_x, red_y;
  CfComponent component[4];
} CfFormat;

typedef struct {
  uint8_t *data;
  ptrdiff_t stride; /* The stride is in bytes, and is positive. */
} CfPlane;

/* An image is a frame in the memory of the back end that it is given to. Planes
 * may have any address and stride. Operations write every byte of a row and
 * none beyond it; the spare sample (see cf_image_spare_byte()) is written as
 * zero. On the GPU, a plane whose address and stride are multiples of 16 must
 * be readable up to each row's next multiple of 16 bytes. */
typedef struct {
  CfFormat format;
  int width, height;
  /* In limited range, black is 16 and white is 235 at 8 bits. */
  bool limited_range;
  /* Cosited chroma lies on the first of its two pixels, not between them. */
  bool cosited_x, cosited_y;
  /* For YUV, these are the colour matrix's weights of red and blue. */
  float kr, kb;
  CfPlane plane[CF_MAX_PLANES];
} CfImage;

typedef struct {
  int x, y, width, height;
} CfRect;

typedef enum {
  CF_BORDER_REFLECT101,
  CF_BORDER_REPLICATE,
} CfBorder;

/* Returns the index in 0..size-1 that @border gives to @index, which may lie
 * any distance outside that range. */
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

/* Returns how many samples, subsampled by @shift, cover @length pixels. */
CF_INLINE int
cf_subsampled (int length, int shift)
{
  return (length + (1 << shift) - 1) >> shift;
}

CF_INLINE int
cf_format_max_value (const CfFormat *format)
{
  return (1 << format->depth) - 1;
}

#ifndef __CUDACC__
int cf_image_row_bytes (const CfImage *image, int plane);
int cf_image_rows (const CfImage *image, int plane);

/* An odd-width row of packed 4:2:2 has a spare luma sample, which belongs to no
 * pixel. Returns the offset of its first byte in the row, or -1 if there is
 * none. */
int cf_image_spare_byte (const CfImage *image);

/* Returns the even (@parity 0) or the odd rows as an image. With 4:2:0, the
 * height must be a multiple of 4. */
CfImage cf_image_field (const CfImage *image, int parity);

/* Returns the rows from @top, which must be even, up to but excluding
 * @bottom. */
CfImage cf_image_band (const CfImage *image, int top, int bottom);

/* Returns whether the pixel formats match. Size and colorimetry may differ. */
bool cf_image_same_format (const CfImage *a, const CfImage *b);
/* Returns whether two images of the same family have the same range, colour
 * matrix and chroma siting. */
bool cf_image_same_color (const CfImage *a, const CfImage *b);
/* Returns whether both the pixel format and the colorimetry match. */
bool cf_image_is_like (const CfImage *a, const CfImage *b);

/* Copies a frame to another of the same format and size, in host memory. */
void cf_image_copy (const CfImage *from, const CfImage *to);
/* Divides the rows into @n_parts, and copies part @index as cf_image_copy()
 * would. */
void cf_image_copy_part (
    const CfImage *from, const CfImage *to, int index, int n_parts);

/* Clips @rect to a frame of this size, and returns whether anything is left. */
bool cf_rect_clip (CfRect *rect, int width, int height);

bool cf_rect_equal (CfRect a, CfRect b);

/* Returns the smallest rectangle that holds @a and @b. A rectangle of width 0
 * is ignored. */
CfRect cf_rect_around (CfRect a, CfRect b);
#endif
