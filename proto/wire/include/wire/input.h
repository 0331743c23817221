// The input message: a player's newest inputs, and what it acknowledges.
#ifndef PROTO_INPUT_H
#define PROTO_INPUT_H

#include "wire/messages.h"

enum { MAX_MESSAGE_INPUTS = 8 };

// In wire order. Movement and look are in 1/100, angles in 1/100 degree, the camera in centimetres.
typedef enum input_field {
    INPUT_HELD,
    INPUT_PRESSED,
    INPUT_MOVE_X,
    INPUT_MOVE_Z,
    INPUT_YAW,
    INPUT_PITCH,
    INPUT_WEAPON,
    INPUT_MOVE_Y,
    INPUT_LOOK,
    INPUT_CAMERA_X,
    INPUT_CAMERA_Y,
    INPUT_CAMERA_Z,
    INPUT_FIELDS,
} input_field;

// One tick's input on the wire's grid.
typedef struct wire_input {
    int32_t fields[INPUT_FIELDS];
    lockon_claim claim; // travels only with a press of the attack button
} wire_input;

// Clamps what is out of range, and takes what is not finite as zero. The wire always has an aim, so
// replace a zero one with the last. `claim` may be NULL.
wire_input input_quantise(const lockon_input *input, const lockon_claim *claim);

// Exactly what the server will simulate: predict with this.
lockon_input input_expand(const wire_input *input);

typedef struct acknowledgement {
    lockon_tick seen_tick; // of the newest snapshot received; 0 before the first
    uint32_t kept;         // bit n: the snapshot n before that one is kept as a baseline
    int64_t events;        // how many have been received, which is also the number of the next
} acknowledgement;

// Inputs are numbered from 1, one a tick. Send those above the latest snapshot's `input_received`,
// at most the newest eight.
typedef struct input_message {
    acknowledgement ack;
    int64_t newest;                        // the number of the last one
    uint32_t count;                        // may be 0
    wire_input inputs[MAX_MESSAGE_INPUTS]; // oldest first
} input_message;

void input_write(pack_writer *w, const input_message *message);
bool input_read(pack_reader *r, input_message *message);

// Reads a whole message, type and all, straight from its bytes, if it is an input of nothing but
// integers and short arrays, as input_write and most encoders make it. The result is then what
// message_open and input_read would give. False says nothing of the message: leave it to those.
bool input_read_directly(byte_span bytes, input_message *message);

#endif
