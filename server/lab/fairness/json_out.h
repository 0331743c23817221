// JSON results, one object a line.
#ifndef LAB_JSON_OUT_H
#define LAB_JSON_OUT_H

#include <jansson.h>

// A whole number as an integer, null for what is not finite, and anything else to six digits.
json_t *json_out_number(double number);

// Prints the object to standard output, and releases it.
void json_out_line(json_t *object);

#endif
