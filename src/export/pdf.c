// One page of vector outlines, painted just as the PNG is.
#include "export/formats.h"
#include "export/raster.h"

#include <cairo-pdf.h>

static cairo_status_t put_bytes(void *file, const unsigned char *bytes, unsigned count) {
    return fwrite(bytes, 1, count, file) == count ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

bool dp_write_pdf(const dp_sheet *sheet, FILE *file) {
    double points = sheet->mm_per_pixel * 72 / 25.4; // in a pixel
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(put_bytes, file, sheet->width * points, sheet->height * points);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "drypoint");
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, ""); // the same drawing, the same bytes
    cairo_t *cairo = cairo_create(surface);
    cairo_scale(cairo, points, points);
    bool painted = dp_paint_sheet(cairo, sheet);
    cairo_destroy(cairo);
    cairo_surface_finish(surface);
    painted &= cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS;
    cairo_surface_destroy(surface);
    return painted;
}
