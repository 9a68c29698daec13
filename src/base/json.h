/* Writes indented JSON. A null key means an element of an array. */
#ifndef SPVSLIM_BASE_JSON_H
#define SPVSLIM_BASE_JSON_H

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

typedef struct {
    Text text;
    uint32_t depth;
    bool has_items; /* the innermost object or array is not empty */
    bool is_inline; /* it is a row */
} Json;

void json_open_object(Json *json, const char *key);
void json_close_object(Json *json);
void json_open_array(Json *json, const char *key);
void json_close_array(Json *json);

/* An object of scalars, on one line. json_close_object ends it. */
void json_open_record(Json *json, const char *key);

/* An array of scalars, on one line. json_close_array ends it. */
void json_open_row(Json *json, const char *key);

/* Starts an item, and returns the text for its value to be appended to. */
Text *json_item(Json *json, const char *key);

/* Any bytes will do: those that are not UTF-8 become U+FFFD. */
void json_string(Json *json, const char *key, const char *string);
void json_number(Json *json, const char *key, uint64_t number);
void json_bool(Json *json, const char *key, bool value);

#endif
