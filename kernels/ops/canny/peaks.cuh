/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Computes the bitmap of peaks and edges from the gray. A thread moves down its
 * strip, and keeps the latest rows in registers. There are two kinds of
 * arithmetic: half precision handles two pixels at once, and integers handle
 * the cases that do not fit half precision. */
#pragma once

#include "kernels/ops/canny/source.cuh"

struct RowBits {
  uint32_t peaks;
  /* The pixels above the high threshold, whether or not they are peaks. */
  uint32_t strong;
};

/* Fills the low halfword with the top bit of byte FIRST of @word, and the high
 * halfword with that of byte SECOND. */
template <int FIRST, int SECOND>
CF_DEVICE uint32_t
spread_signs (uint32_t word)
{
  asm("prmt.b32 %0, %0, 0, %1;"
      : "+r"(word)
      : "n"(0x8888 + FIRST * 0x11 + SECOND * 0x1100));
  return word;
}

/* This arithmetic is for the L1 norm of 8-bit samples, which stays below 2048
 * and so is exact in half precision. The halfwords of a word are pixels half a
 * run apart, so their neighbours also form whole words. */
struct PairArithmetic {
  static constexpr int WORDS = 4, PIXELS = CF_RUN, COLUMNS = CF_RUN / 2;
  using Sample = half2;
  using Magnitude = half2;

  /* 0x6400 is 1024 in half precision, where the last place is worth 1. The
   * offset of 1024 cancels in the derivatives. */
  CF_DEVICE Sample sample (const StripRow<WORDS> &row, int column)
  {
    int byte = 4 + column;
    uint32_t both = __byte_perm (
        row.word[byte / 4], row.word[byte / 4 + 2], byte & 2 ? 0x7632 : 0x5410);

    return as_halves (__byte_perm (both, 0x64, byte & 1 ? 0x4341 : 0x4240));
  }

  CF_DEVICE Sample smooth (Sample before, Sample middle, Sample after)
  {
    return __hfma2 (middle, __float2half2_rn (2), before + after);
  }

  CF_DEVICE Magnitude magnitude (Sample gx, Sample gy)
  {
    return __habs2 (gx) + __habs2 (gy);
  }

  CF_DEVICE Magnitude threshold (int64_t magnitude)
  {
    return __float2half2_rn ((int) magnitude);
  }

  /* Bit 0 of @inside is for the first pixel, and so on. */
  CF_DEVICE Magnitude zero_outside (Magnitude value, uint32_t inside)
  {
    return as_halves (as_halfwords (value) & spread_signs<0, 1> (inside << 7));
  }

  CF_DEVICE half2 larger (half2 a, half2 b)
  {
#if __CUDA_ARCH__ >= 800
    return __hmax2 (a, b);
#else
    return as_halves (__vmaxs2 (as_halfwords (a), as_halfwords (b)));
#endif
  }

  /* Returns, for each halfword, @negative if the sign bit of @test is set, and
   * otherwise @positive. */
  CF_DEVICE half2 by_sign (half2 test, half2 negative, half2 positive)
  {
    uint32_t mask = spread_signs<1, 3> (as_halfwords (test));

    return as_halves (
        (as_halfwords (negative) & mask) | (as_halfwords (positive) & ~mask));
  }

  /* Returns a value with the sign of |gx| * TANGENT / 2^15 - |gy|. The tangent
   * has too many bits for half precision, so it is applied in two parts. The
   * first result is exact whenever it is small enough for the second part to
   * change its sign. */
  template <int TANGENT> CF_DEVICE half2 below_slope (half2 gx, half2 gy)
  {
    half2 coarse = __float2half2_rn ((TANGENT & ~0xff) * 0x1p-15F);
    half2 fine = __float2half2_rn ((TANGENT & 0xff) * 0x1p-15F);

    return __hfma2 (__habs2 (gx), fine,
        __hfma2 (__habs2 (gx), coarse, __hneg2 (__habs2 (gy))));
  }

  /* @above, @middle and @below point at the pixel's own column. */
  CF_DEVICE void classify (RowBits &bits, int column, Sample gx, Sample gy,
      const Magnitude *above, const Magnitude *middle, const Magnitude *below,
      Magnitude low, Magnitude high)
  {
    half2 one = __float2half2_rn (1);
    half2 diagonal = by_sign (
        gx * gy, larger (above[1], below[-1]), larger (above[-1], below[1]));
    half2 not_flat =
        by_sign (below_slope<CF_CANNY_TANGENT + (2 << 15)> (gx, gy),
            larger (above[0], below[0] - one), diagonal);
    half2 rival = by_sign (below_slope<CF_CANNY_TANGENT> (gx, gy), not_flat,
        larger (middle[-1], middle[1] - one));

    bits.peaks |=
        __hgt2_mask (middle[0], larger (rival, low)) & EACH_HALFWORD << column;
    bits.strong |= __hgt2_mask (middle[0], high) & EACH_HALFWORD << column;
  }

  CF_DEVICE void store (const CfCannyBits &to, int strip, int y, RowBits bits)
  {
    *cf_canny_word (&to, strip, y) =
        __byte_perm (bits.peaks, bits.peaks & bits.strong, 0x6420);
  }
};

/* This arithmetic has the steps of PairArithmetic, for one pixel at a time. */
template <int SIZE, CfEdgesNorm NORM, class Integer> struct IntegerArithmetic {
  static constexpr int WORDS = 2 * SIZE, PIXELS = CF_CANNY_HALF_RUN,
                       COLUMNS = PIXELS;
  using Sample = int;
  using Magnitude = Integer;

  CF_DEVICE Sample sample (const StripRow<WORDS> &row, int column)
  {
    return sample_of<SIZE> (row.word, 4 / SIZE + column);
  }

  CF_DEVICE Sample smooth (Sample before, Sample middle, Sample after)
  {
    return before + 2 * middle + after;
  }

  CF_DEVICE Magnitude magnitude (Sample gx, Sample gy)
  {
    return NORM == CF_EDGES_L1 ? abs (gx) + abs (gy)
                               : (Magnitude) gx * gx + (Magnitude) gy * gy;
  }

  CF_DEVICE Magnitude threshold (int64_t magnitude)
  {
    return magnitude;
  }

  CF_DEVICE Magnitude zero_outside (Magnitude value, uint32_t inside)
  {
    return inside & 1 ? value : 0;
  }

  CF_DEVICE void classify (RowBits &bits, int column, Sample gx, Sample gy,
      const Magnitude *above, const Magnitude *middle, const Magnitude *below,
      Magnitude low, Magnitude high)
  {
    CfCannyDirection direction = cf_canny_direction (gx, gy);
    Magnitude own = middle[0];
    bool is_peak = ((direction == CF_CANNY_ALONG_ROW) & (own > middle[-1]) &
                       (own >= middle[1])) |
        ((direction == CF_CANNY_ALONG_COLUMN) & (own > above[0]) &
            (own >= below[0])) |
        ((direction == CF_CANNY_FALLING) & (own > above[-1]) &
            (own > below[1])) |
        ((direction == CF_CANNY_RISING) & (own > above[1]) & (own > below[-1]));

    if (is_peak & (own > low))
      bits.peaks |= 1 << column;
    if (own > high)
      bits.strong |= 1 << column;
  }

  CF_DEVICE void store (const CfCannyBits &to, int strip, int y, RowBits bits)
  {
    uint8_t *bytes =
        (uint8_t *) cf_canny_word (&to, strip >> 1, y) + (strip & 1);

    bytes[0] = bits.peaks;
    bytes[2] = bits.peaks & bits.strong;
  }
};

/* Each step needs one more column on either side than the next step does. */
template <class Math> struct GrayRow {
  typename Math::Sample sample[Math::COLUMNS + 4];
};

template <class Math> struct GradientRow {
  typename Math::Sample x[Math::COLUMNS + 2], y[Math::COLUMNS + 2];
  typename Math::Magnitude magnitude[Math::COLUMNS + 2];
};

/* @inside has a bit for each pixel, starting with the one before the strip. The
 * bit is set if the pixel is inside the frame. */
template <class Math>
CF_DEVICE GradientRow<Math>
find_gradients (const GrayRow<Math> &above, const GrayRow<Math> &middle,
    const GrayRow<Math> &below, uint32_t inside)
{
  auto across = [] (const GrayRow<Math> &row, int i) {
    return row.sample[i + 2] - row.sample[i];
  };
  auto down = [&] (int i) { return below.sample[i] - above.sample[i]; };
  GradientRow<Math> row;

#pragma unroll
  for (int i = 0; i < Math::COLUMNS + 2; i++) {
    row.x[i] =
        Math::smooth (across (above, i), across (middle, i), across (below, i));
    row.y[i] = Math::smooth (down (i), down (i + 1), down (i + 2));
    row.magnitude[i] = Math::magnitude (row.x[i], row.y[i]);
  }
  if (inside != (4U << Math::PIXELS) - 1) {
#pragma unroll
    for (int i = 0; i < Math::COLUMNS + 2; i++)
      row.magnitude[i] = Math::zero_outside (row.magnitude[i], inside >> i);
  }
  return row;
}

template <class Math, bool EXPANDS>
CF_DEVICE void
find_peaks (const CfCannyPeakArguments &arguments)
{
  const CfCannySource &source = arguments.source;
  Place place = find_place (arguments.strips);
  int top = place.band * arguments.band_rows;
  int bottom = min (top + arguments.band_rows, source.height);

  if (top >= bottom)
    return;

  int columns = max (
      min (source.width - place.strip * Math::PIXELS, Math::PIXELS + 1), -1);
  uint32_t inside =
      ((1U << (columns + 1)) - 1) & ~(uint32_t) (place.strip == 0);
  auto low = Math::threshold (arguments.low),
       high = Math::threshold (arguments.high);

  auto load = [&] (int y) {
    return load_strip<Math::WORDS> (
        source, place.strip, max (min (y, source.height - 1), 0));
  };
  auto unpack = [&] (const StripRow<Math::WORDS> &loaded) {
    auto words =
        finish_strip<Math::WORDS, EXPANDS> (source, place.strip, loaded);
    GrayRow<Math> row;

#pragma unroll
    for (int i = 0; i < Math::COLUMNS + 4; i++)
      row.sample[i] = Math::sample (words, i - 2);
    return row;
  };

  StripRow<Math::WORDS> first[] = { load (top - 2), load (top - 1), load (top),
    load (top + 1) };
  auto next = load (top + 2), after_next = load (top + 3);
  GrayRow<Math> gray_before = unpack (first[1]), gray = unpack (first[2]),
                gray_below = unpack (first[3]);
  auto above = find_gradients (
      unpack (first[0]), gray_before, gray, top > 0 ? inside : 0);
  auto middle = find_gradients (gray_before, gray, gray_below, inside);

#pragma unroll 1
  for (int y = top; y < bottom; y++) {
    GrayRow<Math> gray_next = unpack (next);

    next = after_next;
    after_next = load (min (y + 4, bottom + 1));

    auto below = find_gradients (
        gray, gray_below, gray_next, y + 1 < source.height ? inside : 0);
    RowBits bits = {};
#pragma unroll
    for (int i = 1; i <= Math::COLUMNS; i++)
      Math::classify (bits, i - 1, middle.x[i], middle.y[i],
          above.magnitude + i, middle.magnitude + i, below.magnitude + i, low,
          high);
    Math::store (arguments.bits, place.strip, y, bits);

    gray = gray_below;
    gray_below = gray_next;
    above = middle;
    middle = below;
  }
}
