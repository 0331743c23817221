#include "report/histogram.h"

static int bucket_of(int64_t duration_us) {
    int doublings = 0;
    while (duration_us >> doublings >= 2 * HISTOGRAM_STEPS) doublings++;
    int bucket = doublings * HISTOGRAM_STEPS + (int)(duration_us >> doublings);
    return bucket < HISTOGRAM_BUCKETS ? bucket : HISTOGRAM_BUCKETS - 1;
}

int64_t histogram_bucket_top_us(int bucket) {
    int doublings = bucket < 2 * HISTOGRAM_STEPS ? 0 : bucket / HISTOGRAM_STEPS - 1;
    int64_t step = bucket - doublings * HISTOGRAM_STEPS;
    return ((step + 1) << doublings) - 1;
}

void histogram_add(histogram *h, int64_t duration_us, int64_t count) {
    if (duration_us < 0) duration_us = 0;
    h->counts[bucket_of(duration_us)] += count;
    h->total += count;
    if (duration_us > h->max_us) h->max_us = duration_us;
}

void histogram_merge(histogram *into, const histogram *from) {
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) into->counts[i] += from->counts[i];
    into->total += from->total;
    if (from->max_us > into->max_us) into->max_us = from->max_us;
}

double histogram_percentile_ms(const histogram *h, double fraction) {
    int64_t seen = 0;
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
        seen += h->counts[i];
        if (seen == 0 || (double)seen < fraction * (double)h->total) continue;
        int64_t top_us = histogram_bucket_top_us(i);
        return (double)(top_us < h->max_us ? top_us : h->max_us) / 1000;
    }
    return 0;
}

enum { SPREAD_WIDTH = 4, SPREAD_START = 4 * HISTOGRAM_STEPS }; // in a histogram's buckets

void spread_add(spread *s, int64_t duration_us, double count) {
    int bucket = (bucket_of(duration_us) - SPREAD_START) / SPREAD_WIDTH;
    if (bucket >= SPREAD_BUCKETS) bucket = SPREAD_BUCKETS - 1;
    s->counts[bucket < 0 ? 0 : bucket] += (float)count;
}

void spread_add_histogram(spread *s, const histogram *h) {
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++)
        if (h->counts[i] > 0) spread_add(s, histogram_bucket_top_us(i), (double)h->counts[i]);
}

void spread_merge(spread *into, const spread *from) {
    for (int i = 0; i < SPREAD_BUCKETS; i++) into->counts[i] += from->counts[i];
}

int64_t spread_bucket_top_us(int bucket) {
    return histogram_bucket_top_us(SPREAD_START + (bucket + 1) * SPREAD_WIDTH - 1);
}

double spread_percentile_ms(const spread *s, double fraction) {
    double total = 0, seen = 0;
    for (int i = 0; i < SPREAD_BUCKETS; i++) total += s->counts[i];
    for (int i = 0; i < SPREAD_BUCKETS; i++) {
        seen += s->counts[i];
        if (seen > 0 && seen >= fraction * total) return (double)spread_bucket_top_us(i) / 1000;
    }
    return 0;
}
