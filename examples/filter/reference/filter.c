/* Applies one filter to a binary PPM image. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int width, height;
    unsigned char *samples;
} Image;

static int sample(const Image *image, int x, int y, int channel) {
    return image->samples[3 * (y * image->width + x) + channel];
}

static int rounded_mean(int sum, int count) {
    return (sum + count / 2) / count;
}

static int grey(const Image *image, int x, int y) {
    return rounded_mean(sample(image, x, y, 0) + sample(image, x, y, 1) + sample(image, x, y, 2), 3);
}

static int blur(const Image *image, int x, int y, int channel) {
    int sum = 0, count = 0;
    for (int row = y - 1; row <= y + 1; row++) {
        for (int column = x - 1; column <= x + 1; column++) {
            if (row >= 0 && row < image->height && column >= 0 && column < image->width) {
                sum += sample(image, column, row, channel);
                count++;
            }
        }
    }
    return rounded_mean(sum, count);
}

static int filtered(const char *filter, const Image *image, int x, int y, int channel) {
    if (strcmp(filter, "grey") == 0)
        return grey(image, x, y);
    if (strcmp(filter, "mirror") == 0)
        return sample(image, image->width - 1 - x, y, channel);
    return blur(image, x, y, channel);
}

static int load(const char *path, Image *image) {
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return 0;
    /* One byte of white space ends the header. The first sample may look like more of it. */
    int is_whole = fscanf(file, "P6 %d %d 255", &image->width, &image->height) == 2 && fgetc(file) != EOF;
    if (is_whole) {
        size_t size = (size_t)3 * image->width * image->height;
        image->samples = malloc(size);
        is_whole = image->samples != NULL && fread(image->samples, 1, size, file) == size;
    }
    fclose(file);
    return is_whole;
}

int main(int argc, char **argv) {
    Image image = {0, 0, NULL};
    if (argc != 4) {
        fprintf(stderr, "Usage: %s grey|mirror|blur IN.ppm OUT.ppm\n", argv[0]);
        return 2;
    }
    if (!load(argv[2], &image)) {
        fprintf(stderr, "Cannot read %s\n", argv[2]);
        free(image.samples);
        return 1;
    }
    FILE *out = fopen(argv[3], "wb");
    if (out != NULL) {
        fprintf(out, "P6\n%d %d\n255\n", image.width, image.height);
        for (int y = 0; y < image.height; y++)
            for (int x = 0; x < image.width; x++)
                for (int channel = 0; channel < 3; channel++)
                    fputc(filtered(argv[1], &image, x, y, channel), out);
    }
    free(image.samples);
    return out == NULL || fclose(out) != 0;
}
