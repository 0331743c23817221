#include "svg.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "base/text.h"

enum { CHARACTER_WIDTH = 7, LEAST_GRID_PX = 44 };

static const pen grid_pen = {"#e5e7eb", 1, NULL};

const char *svg_colour(size_t index) {
    static const char *const colours[SVG_COLOURS] = {"#d55e00", "#0072b2", "#009e73", "#b3589a",
                                                     "#c98a00", "#3fa7d6", "#5b4bb7", "#7a5230"};
    return colours[index % SVG_COLOURS];
}

static void write_escaped(FILE *out, const char *text) {
    char shown[TEXT_PRINTABLE_BYTES(SVG_TEXT_BYTES)];
    text_printable(shown, sizeof shown, text);
    for (const char *c = shown; *c;) {
        uint32_t code;
        size_t length = text_decode(c, strlen(c), &code);
        if (!length) break;
        if (code == '<' || code == '>' || code == '&')
            fprintf(out, "&#%u;", code);
        else if (code == 0xfffe || code == 0xffff) // XML has no way to hold these
            fputs("&#xfffd;", out);
        else
            fwrite(c, 1, length, out);
        c += length;
    }
}

void svg_begin(FILE *out, pixel size, const char *title, const char *subtitle) {
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
            "viewBox=\"0 0 %.0f %.0f\" font-family=\"sans-serif\" font-size=\"12\">\n<title>",
            size.x, size.y, size.x, size.y);
    write_escaped(out, title);
    fputs("</title>\n<style>.middle{text-anchor:middle} .end{text-anchor:end} "
          ".strong{font-weight:bold} .title{font-size:17px} "
          ".halo{paint-order:stroke;stroke:#fff;stroke-width:3px} "
          "*{stroke-linejoin:round}</style>\n",
          out);
    svg_rectangle(out, (pixel){0, 0}, size, 0, "#fff", 1);
    svg_text(out, (pixel){SVG_MARGIN, 30}, "title strong", SVG_INK, "%s", title);
    svg_text(out, (pixel){SVG_MARGIN, 50}, "", SVG_GREY, "%s", subtitle);
}

void svg_end(FILE *out) {
    fputs("</svg>\n", out);
}

void svg_text(FILE *out, pixel at, const char *style, const char *colour, const char *format, ...) {
    char text[SVG_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\" fill=\"%s\"", at.x, at.y, style, colour);
    if (strstr(style, "upright")) fprintf(out, " transform=\"rotate(-90 %.1f %.1f)\"", at.x, at.y);
    fputc('>', out);
    write_escaped(out, text);
    fputs("</text>\n", out);
}

double svg_text_width(const char *text) {
    size_t characters = 0;
    for (; *text; text++) characters += (*text & 0xc0) != 0x80;
    return (double)characters * CHARACTER_WIDTH;
}

static void write_pen(FILE *out, pen p) {
    if (p.width > 0) fprintf(out, " stroke=\"%s\" stroke-width=\"%g\"", p.colour, p.width);
    if (p.dashes) fprintf(out, " stroke-dasharray=\"%s\"", p.dashes);
}

void svg_line(FILE *out, pixel from, pixel to, pen p) {
    svg_path_open(out, NULL, p);
    svg_path_point(out, from);
    svg_path_point(out, to);
    svg_path_close(out);
}

void svg_circle(FILE *out, pixel centre, double radius, const char *fill, pen p) {
    fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"%s\"", centre.x, centre.y,
            radius, fill);
    write_pen(out, p);
    fputs("/>\n", out);
}

void svg_rectangle(FILE *out, pixel a, pixel b, double rounding, const char *fill, double opacity) {
    fprintf(out,
            "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"%.1f\" fill=\"%s\" "
            "fill-opacity=\"%g\"/>\n",
            fmin(a.x, b.x), fmin(a.y, b.y), fmax(fabs(b.x - a.x), 1), fmax(fabs(b.y - a.y), 1),
            rounding, fill, opacity);
}

void svg_path_open(FILE *out, const char *fill, pen p) {
    fprintf(out, "<polyline fill=\"%s\"%s", fill ? fill : "none",
            fill ? " fill-opacity=\"0.15\"" : "");
    write_pen(out, p);
    fputs(" points=\"", out);
}

void svg_path_point(FILE *out, pixel at) {
    fprintf(out, "%.1f,%.1f ", at.x, at.y);
}

void svg_path_close(FILE *out) {
    fputs("\"/>\n", out);
}

double scale_at(const scale *s, double value) {
    return s->from + (s->to - s->from) * (value - s->low) / (s->high - s->low);
}

double round_step(double least) {
    double power = pow(10, floor(log10(least))), digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

// The round value of that index on the axis; false past the last.
static bool grid_value(const scale *s, int index, double *value) {
    double length_px = fabs(s->to - s->from);
    double step = round_step((s->high - s->low) * LEAST_GRID_PX / length_px);
    *value = (ceil(s->low / step - 1e-9) + index) * step + 0.0;
    return index <= length_px / LEAST_GRID_PX && *value <= s->high + step * 1e-9;
}

void svg_grid_x(FILE *out, const scale *x, const scale *y) {
    double value;
    for (int i = 0; grid_value(x, i, &value); i++) {
        double at = scale_at(x, value);
        svg_line(out, (pixel){at, y->from}, (pixel){at, y->to}, grid_pen);
        svg_text(out, (pixel){at, fmax(y->from, y->to) + 15}, "middle", SVG_GREY, "%g", value);
    }
}

void svg_grid_y(FILE *out, const scale *x, const scale *y) {
    double value;
    for (int i = 0; grid_value(y, i, &value); i++) {
        double at = scale_at(y, value);
        svg_line(out, (pixel){x->from, at}, (pixel){x->to, at}, grid_pen);
        svg_text(out, (pixel){x->from - 6, at + 4}, "end", SVG_GREY, "%g", value);
    }
}

void svg_border(FILE *out, const scale *x, const scale *y) {
    const pixel corners[] = {
        {x->from, y->from}, {x->to, y->from}, {x->to, y->to}, {x->from, y->to}};
    svg_path_open(out, NULL, (pen){"#9ca3af", 1, NULL});
    for (size_t i = 0; i <= 4; i++) svg_path_point(out, corners[i % 4]);
    svg_path_close(out);
}

void svg_clip_open(FILE *out, const scale *x, const scale *y) {
    double top = fmin(y->from, y->to), width = x->to - x->from, height = fabs(y->to - y->from);
    fprintf(out,
            "<svg x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
            "viewBox=\"%.1f %.1f %.1f %.1f\">\n",
            x->from, top, width, height, x->from, top, width, height);
}

void svg_clip_close(FILE *out) {
    svg_end(out);
}
