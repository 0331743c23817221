#include "network_view.h"

#include "sheet.h"

enum { SAMPLE_US = 100000, RATE_SAMPLES = 20 };

// Or the oldest that there is.
static const network_sample *sample_ago(const network_history *h, size_t ago) {
    return &h->samples[(h->count > ago ? h->count - 1 - ago : 0) % NETWORK_SAMPLES];
}

void network_history_note(network_history *h, const lockon_client_status *status, int64_t now_us) {
    h->frames++;
    if (h->count == 0 || now_us - sample_ago(h, 0)->at_us >= SAMPLE_US)
        h->samples[h->count++ % NETWORK_SAMPLES] = (network_sample){*status, now_us, h->frames};
}

static float lost_share(const lockon_client_status *then, const lockon_client_status *now) {
    const float expected = (float)(now->snapshots_expected - then->snapshots_expected);
    const float received = (float)(now->snapshots_received - then->snapshots_received);
    return expected > received ? 1 - received / expected : 0;
}

// Red where a snapshot was lost.
static void draw_graph(const frame *f, const network_history *h, box b) {
    float top_ms = 50;
    for (size_t i = 0; i < NETWORK_SAMPLES; i++)
        top_ms = float_max(top_ms, sample_ago(h, i)->status.round_trip_ms);
    canvas_fill(f->canvas, b, colour_faded(BLACK, 0.4f));
    const float pitch = b.width / (NETWORK_SAMPLES - 1);
    for (size_t i = 0; i + 1 < NETWORK_SAMPLES && i < h->count; i++) {
        const lockon_client_status *s = &sample_ago(h, i)->status;
        const float height = 1 + (b.height - 1) * s->round_trip_ms / top_ms;
        canvas_fill(
            f->canvas,
            (box){b.x + b.width - pitch * (float)(i + 1), b.y + b.height - height, pitch, height},
            lost_share(&sample_ago(h, i + 1)->status, s) > 0 ? RED : GREEN);
    }
    canvas_text(f->canvas, (spot){b.x + 4, b.y + 10}, LEFT(TEXT_SMALL, GREY), "%.0f ms", top_ms);
}

void network_view_draw(const frame *f, const network_history *h) {
    const network_sample *newest = sample_ago(h, 0), *oldest = sample_ago(h, RATE_SAMPLES);
    const lockon_client_status *now = &newest->status, *then = &oldest->status;
    const float span_s = (float)(newest->at_us - oldest->at_us + 1) / 1e6f;
    sheet s = sheet_begin(f->canvas, (box){f->lens.width - 270, 134, 250, 260}, "Network");
    sheet_row(&s, "round trip", "%.0f ms", now->round_trip_ms);
    sheet_row(&s, "jitter", "%.1f ms", now->jitter_ms);
    sheet_row(&s, "view delay", "%.0f ms", now->view_delay_ms);
    sheet_row(&s, "snapshots lost", "%.1f%%", 100 * lost_share(then, now));
    sheet_row(&s, "down, up", "%.1f, %.1f kB/s",
              (float)(now->bytes_received - then->bytes_received) / span_s / 1000,
              (float)(now->bytes_sent - then->bytes_sent) / span_s / 1000);
    sheet_row(&s, "corrections", "%llu, last %.2f m", (unsigned long long)now->corrections,
              now->correction_m);
    sheet_row(&s, "tick", "%lld at %u Hz", (long long)now->tick, now->tick_rate);
    sheet_row(&s, "frames a second", "%.0f", (float)(newest->frames - oldest->frames) / span_s);
    draw_graph(f, h, s.rest);
}
