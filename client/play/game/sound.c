#include "sound.h"

#include "math/trig.h"

enum { SAMPLE_RATE = 48000 };

// A sine that glides from one pitch to another as it dies away.
typedef struct tone {
    float from_hz, to_hz, duration_s, volume;
} tone;

static const tone tones[CUE_COUNT] = {
    [CUE_LOCK_TICK] = {1760, 1760, 0.07f, 0.3f}, [CUE_EMPTY_CLICK] = {220, 220, 0.03f, 0.4f},
    [CUE_WARNING] = {620, 930, 0.28f, 0.14f},    [CUE_SHOT] = {520, 140, 0.12f, 0.14f},
    [CUE_HIT] = {990, 1320, 0.08f, 0.18f},       [CUE_HURT] = {150, 60, 0.2f, 0.35f},
    [CUE_MARK] = {2350, 2350, 0.04f, 0.2f},      [CUE_MISSILE] = {1400, 700, 0.3f, 0.2f},
};

static float tone_sample(const tone *t, int samples_left) {
    float left = (float)samples_left / (SAMPLE_RATE * t->duration_s);
    float time_s = (1 - left) * t->duration_s;
    float turns = time_s * (t->from_hz + (t->to_hz - t->from_hz) * (1 - left) / 2);
    return t->volume * left * left * trig_sin(360 * turns);
}

static void mix(void *context, Uint8 *bytes, int size) {
    sound *s = context;
    float *samples = (float *)bytes;
    for (size_t i = 0; i < (size_t)size / sizeof *samples; i++) {
        float sum = 0;
        for (int c = 0; c < CUE_COUNT; c++)
            if (s->samples_left[c] > 0) sum += tone_sample(&tones[c], s->samples_left[c]--);
        samples[i] = float_clamp(sum, -1, 1);
    }
}

void sound_open(sound *s) {
    *s = (sound){0};
    const SDL_AudioSpec spec = {.freq = SAMPLE_RATE,
                                .format = AUDIO_F32SYS,
                                .channels = 1,
                                .samples = 512,
                                .callback = mix,
                                .userdata = s};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
        s->device = SDL_OpenAudioDevice(NULL, 0, &spec, NULL, 0);
    if (s->device) SDL_PauseAudioDevice(s->device, 0);
}

void sound_close(sound *s) {
    if (s->device) SDL_CloseAudioDevice(s->device);
    s->device = 0;
}

void sound_play(sound *s, uint32_t cues) {
    if (!s->device || !cues) return;
    SDL_LockAudioDevice(s->device);
    for (int c = 0; c < CUE_COUNT; c++)
        if (cues >> c & 1) s->samples_left[c] = (int)(tones[c].duration_s * SAMPLE_RATE);
    SDL_UnlockAudioDevice(s->device);
}
