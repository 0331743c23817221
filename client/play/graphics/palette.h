// Colours. Friend and foe are blue and orange, which the common colour blindnesses keep apart.
#ifndef PLAY_PALETTE_H
#define PLAY_PALETTE_H

typedef struct colour {
    float r, g, b, a;
} colour;

#define SKY ((colour){0.085f, 0.11f, 0.165f, 1})
#define PANEL ((colour){0.035f, 0.05f, 0.08f, 0.86f})
#define BLACK ((colour){0, 0, 0, 1})
#define WHITE ((colour){0.95f, 0.97f, 1, 1})
#define GREY ((colour){0.62f, 0.68f, 0.77f, 1})
#define FRIEND ((colour){0.28f, 0.68f, 1, 1})
#define FOE ((colour){1, 0.47f, 0.2f, 1})
#define GOLD ((colour){1, 0.83f, 0.3f, 1})
#define GREEN ((colour){0.36f, 0.9f, 0.62f, 1})
#define RED ((colour){1, 0.27f, 0.32f, 1})
#define CYAN ((colour){0.37f, 0.92f, 1, 1})
#define VIOLET ((colour){0.7f, 0.6f, 1, 1})
#define PINK ((colour){1, 0.42f, 0.85f, 1})
#define FIRE ((colour){1, 0.62f, 0.15f, 1})
#define FLARE ((colour){1, 0.95f, 0.7f, 1})
#define LIME ((colour){0.81f, 0.86f, 0.43f, 1})
#define SMOKE ((colour){0.56f, 0.59f, 0.66f, 1})

static inline colour colour_faded(colour c, float opacity) {
    c.a *= opacity < 0 ? 0 : opacity > 1 ? 1 : opacity;
    return c;
}

static inline colour colour_mixed(colour a, colour b, float share) {
    return (colour){a.r + (b.r - a.r) * share, a.g + (b.g - a.g) * share, a.b + (b.b - a.b) * share,
                    a.a + (b.a - a.a) * share};
}

#endif
