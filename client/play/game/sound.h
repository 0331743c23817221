// A few short tones, synthesised. Without an audio device the game is silent.
#ifndef PLAY_SOUND_H
#define PLAY_SOUND_H

#include <SDL.h>

typedef enum cue {
    CUE_LOCK_TICK,
    CUE_EMPTY_CLICK,
    CUE_WARNING,
    CUE_SHOT,
    CUE_HIT,
    CUE_HURT,
    CUE_MARK,
    CUE_MISSILE,
    CUE_COUNT,
} cue;

// All zero is silent.
typedef struct sound {
    SDL_AudioDeviceID device;
    int samples_left[CUE_COUNT]; // shared with the audio thread
} sound;

// `s` must stay where it is until it is closed.
void sound_open(sound *s);
void sound_close(sound *s);

// `cues` has the bit 1 << cue for each to start.
void sound_play(sound *s, uint32_t cues);

#endif
