// Durations counted in buckets under 1% wide. Histograms add up exactly, which percentiles do not.
#ifndef REPORT_HISTOGRAM_H
#define REPORT_HISTOGRAM_H

#include <stdint.h>

enum {
    HISTOGRAM_STEPS = 128, // buckets to a doubling
    HISTOGRAM_BUCKETS = 26 * HISTOGRAM_STEPS,
};

// All zero is empty.
typedef struct histogram {
    int64_t counts[HISTOGRAM_BUCKETS];
    int64_t total, max_us;
} histogram;

// Durations past the last bucket, over an hour, count towards it.
void histogram_add(histogram *h, int64_t duration_us, int64_t count);
void histogram_merge(histogram *into, const histogram *from);

// The longest duration that the bucket holds.
int64_t histogram_bucket_top_us(int bucket);

// A duration that this fraction of the samples do not exceed; 0 if there are none.
double histogram_percentile_ms(const histogram *h, double fraction);

// Coarse buckets, up to 3% wide from 1 ms to a minute, which are few enough to keep for every
// interval of a run.
enum { SPREAD_BUCKETS = 512 };

typedef struct spread {
    float counts[SPREAD_BUCKETS];
} spread;

void spread_add(spread *s, int64_t duration_us, double count);
void spread_add_histogram(spread *s, const histogram *h);
void spread_merge(spread *into, const spread *from);
int64_t spread_bucket_top_us(int bucket);
double spread_percentile_ms(const spread *s, double fraction);

#endif
