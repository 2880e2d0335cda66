/* The test steers the stand-ins through files in the folder that STAND_IN_STATE names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* A picture as Android's screencap prints it. */
typedef struct {
    int width, height, format;
    unsigned char rgba[];
} Picture;

static const char *state_path(const char *name) {
    static char path[1024];
    snprintf(path, sizeof path, "%s/%s", getenv("STAND_IN_STATE"), name);
    return path;
}

/* A file's bytes with a zero after them, to be freed; NULL if there is no such file. */
static void *load(const char *name) {
    FILE *file = fopen(state_path(name), "rb");
    if (!file) return NULL;
    fseek(file, 0, SEEK_END);
    long length = ftell(file);
    rewind(file);
    void *bytes = calloc(length + 1, 1);
    fread(bytes, 1, length, file);
    fclose(file);
    return bytes;
}

static int says(const char *name, const char *word) {
    char *text = load(name);
    int same = text && !strcmp(text, word);
    free(text);
    return same;
}

static void note(const char *name, const char *line) {
    FILE *file = fopen(state_path(name), "ab");
    fprintf(file, "%s\n", line);
    fclose(file);
}
