#include "batch/sheet.h"

#include "batch/records.h"

#include <string.h>
#include <unistd.h>

enum { PICTURES_A_PAGE = 800, MOST_LISTED_FAILURES = 200, NEAR_PAGES = 10, PICTURE_WIDTH = 220 };

static const char STYLE[] =
    "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n"
    "body{font:14px system-ui,sans-serif;margin:1.5em;background:#f3f2ef;color:#222}\n"
    "h1{font-size:1.4em}h2{font-size:1em;margin:1.4em 0 .4em;overflow-wrap:anywhere}\n"
    "section,figure{display:inline-block;vertical-align:top;margin:0 4px 4px 0}\n"
    "figure{width:220px}section{min-width:230px;margin-right:1em}\n"
    "img{display:block;background:#fff;object-fit:contain}figcaption{color:#666;font-size:12px}\n"
    "figcaption a{color:inherit}nav{margin:1em 0}nav *{padding:.3em}.failed{color:#b3261e}\n"
    "</style>\n";

static void put_text(FILE *file, const char *text) {
    char *clean = dp_printable(text);
    for (const char *c = clean; c && *c; c++)
        if (strchr("&<>\"'", *c))
            fprintf(file, "&#%d;", *c);
        else
            putc(*c, file);
    free(clean);
}

typedef struct page_name {
    char text[40];
} page_name;

static page_name name_of(size_t page) {
    page_name name = {DP_SHEET};
    if (page) snprintf(name.text, sizeof name.text, "index-%zu.html", page + 1);
    return name;
}

dp_contact_sheet dp_contact_sheet_for(const dp_batch *batch) {
    size_t models = batch->view_count < PICTURES_A_PAGE ? PICTURES_A_PAGE / batch->view_count : 1;
    return (dp_contact_sheet){batch, models, .pages = (batch->inputs.count + models - 1) / models};
}

static void put_links(const dp_contact_sheet *sheet, size_t page) {
    FILE *file = sheet->output.file;
    if (sheet->pages == 1) return;
    fputs("<nav>Page", file);
    for (size_t i = 0; i < sheet->pages; i++)
        if (i == page)
            fprintf(file, " <b>%zu</b>", i + 1);
        else if (i == 0 || i + 1 == sheet->pages || (i + NEAR_PAGES >= page && i <= page + NEAR_PAGES))
            fprintf(file, " <a href=\"%s\">%zu</a>", name_of(i).text, i + 1);
    fputs("</nav>\n", file);
}

static void put_failures(const dp_contact_sheet *sheet) {
    const dp_batch *batch = sheet->batch;
    FILE *file = sheet->output.file;
    fprintf(file, "<details class=\"failed\"><summary>Models that failed: %zu</summary><ul>\n",
            batch->counts.failed_models);
    for (size_t i = 0, listed = 0; i < batch->inputs.count && listed < MOST_LISTED_FAILURES; i++) {
        if (!batch->inputs.items[i].failure) continue;
        fprintf(file, "<li><a href=\"%s#m%zu\">", name_of(i / sheet->models_a_page).text, i);
        put_text(file, batch->inputs.items[i].failure);
        fputs(++listed < MOST_LISTED_FAILURES ? "</a>\n" : "</a>\n<li>The manifest has any others.\n", file);
    }
    fputs("</ul></details>\n", file);
}

static bool open_page(dp_contact_sheet *sheet, size_t page, dp_error *error) {
    const dp_batch *batch = sheet->batch;
    snprintf(sheet->path, sizeof sheet->path, "%s/%s", batch->folder, name_of(page).text);
    sheet->open = dp_output_open(&sheet->output, sheet->path, error);
    if (!sheet->open) return false;
    FILE *file = sheet->output.file;
    fprintf(file, DP_SHEET_START "%s<title>Drawings</title>\n<h1>%zu of %zu drawings</h1>\n", STYLE,
            batch->counts.kept + batch->counts.drawn, batch->counts.items);
    fprintf(file, "<p>Models: %zu. Views of each: %zu. <a href=\"" DP_MANIFEST "\">Manifest</a>\n",
            batch->counts.models, batch->view_count);
    if (!page && batch->counts.failed_models) put_failures(sheet);
    put_links(sheet, page);
    return true;
}

static void put_link(FILE *file, const char *before, const json_t *path, const char *after) {
    fputs(before, file), dp_put_url(file, json_is_string(path) ? json_string_value(path) : ""), fputs(after, file);
}

static void put_item(FILE *file, const json_t *item) {
    json_t *files = json_object_get(item, "files"), *picture = json_object_get(files, "png"),
           *lens = json_object_get(item, "pinhole");
    if (!picture) picture = json_object_get(files, "svg");
    if (!picture) picture = json_object_get(files, "preview.png");
    json_int_t width = json_integer_value(json_object_get(lens, "width")),
               height = json_integer_value(json_object_get(lens, "height"));
    if (!picture || width < 1 || height < 1 || height > INT_MAX) return;
    put_link(file, "<figure><a href=\"", picture, "\">");
    put_link(file, "<img loading=\"lazy\" alt=\"\" src=\"", picture, "\"");
    fprintf(file, " width=\"%d\" height=\"%d\"></a><figcaption>", PICTURE_WIDTH,
            (int)(height < 2 * width ? PICTURE_WIDTH * height / width + 1 : 2 * PICTURE_WIDTH));
    put_text(file, dp_record_text(item, "view"));
    for (void *each = json_object_iter(files); each; each = json_object_iter_next(files, each)) {
        if (json_object_iter_value(each) == picture) continue;
        put_link(file, " <a href=\"", json_object_iter_value(each), "\">");
        put_text(file, json_object_iter_key(each)), fputs("</a>", file);
    }
    fputs("</figcaption></figure>\n", file);
}

static void remove_later_pages(dp_contact_sheet *sheet) {
    for (size_t page = sheet->pages; unlinkat(sheet->batch->lock, name_of(page).text, 0) == 0;) page++;
}

bool dp_contact_sheet_add(dp_contact_sheet *sheet, const dp_input *input, const json_t *items, dp_error *error) {
    size_t page = sheet->models / sheet->models_a_page;
    if (!sheet->open && !open_page(sheet, page, error)) return false;
    FILE *file = sheet->output.file;
    fprintf(file, "<section id=\"m%zu\"><h2>", sheet->models++);
    put_text(file, input->name), fputs("</h2>\n", file);
    if (input->failure) fputs("<p class=\"failed\">", file), put_text(file, input->failure), fputs("</p>\n", file);
    fputs(input->finished ? "<div>\n" : "<div>Not drawn yet.\n", file);
    for (size_t i = 0; i < json_array_size(items); i++) put_item(file, json_array_get(items, i));
    fputs("</div></section>\n", file);
    bool last = sheet->models == sheet->batch->inputs.count;
    if (!last && sheet->models % sheet->models_a_page) return true;
    if (last) remove_later_pages(sheet);
    put_links(sheet, page);
    sheet->open = false;
    return dp_output_commit(&sheet->output, error);
}

void dp_contact_sheet_free(dp_contact_sheet *sheet) {
    if (sheet->open) dp_output_discard(&sheet->output);
}
