#include "output.h"

#include <math.h>
#include <stdlib.h>

#include "os/file.h"

bool memory_file_open(memory_file *file, lockon_error *error) {
    *file = (memory_file){0};
    file->stream = open_memstream(&file->text, &file->size);
    return file->stream || error_fail(error, "out of memory");
}

char *memory_file_close(memory_file *file, lockon_error *error) {
    file->failed |= ferror(file->stream) != 0;
    if (fclose(file->stream) == 0 && !file->failed) return file->text;
    free(file->text);
    error_set(error, "out of memory");
    return NULL;
}

bool memory_file_save(memory_file *file, const char *path, lockon_error *error) {
    char *text = memory_file_close(file, error);
    bool ok = text && (!path || file_replace(path, text, file->size, 0644, error));
    if (ok && !path) fwrite(text, 1, file->size, stdout);
    free(text);
    return ok;
}

json_t *json_out_number(double number) {
    if (!isfinite(number)) return json_null();
    return number == floor(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number)
                                                          : json_real(number);
}

void json_out_line(json_t *object) {
    json_dumpf(object, stdout, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(object);
}
