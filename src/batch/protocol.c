#include "batch/protocol.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

enum { DONE, CHECKED, KEPT, DRAWN, STATUS, MESSAGE, WORD_COUNT };

char *dp_report_line(const dp_report *report) {
    const size_t numbers[] = {report->done, report->checked, report->kept, report->drawn, report->error.status};
    char digits[MESSAGE][24];
    const char *words[WORD_COUNT] = {[MESSAGE] = report->error.message};
    for (int i = 0; i < MESSAGE; i++) snprintf(digits[i], sizeof digits[i], "%zu", numbers[i]), words[i] = digits[i];
    return dp_words_join(words, WORD_COUNT);
}

bool dp_report_parse(const char *line, dp_report *report) {
    dp_words words = {0};
    size_t numbers[MESSAGE];
    bool valid = dp_words_split(&words, line) && words.count == WORD_COUNT;
    for (int i = 0; valid && i < MESSAGE; i++) {
        char *end;
        numbers[i] = strtoul(words.items[i], &end, 10);
        valid = end > words.items[i] && !*end;
    }
    if (valid) {
        *report = (dp_report){
            numbers[DONE], numbers[CHECKED], numbers[KEPT], numbers[DRAWN], {(dp_status)numbers[STATUS], ""}};
        snprintf(report->error.message, sizeof report->error.message, "%s", words.items[MESSAGE]);
    }
    dp_words_free(&words);
    return valid;
}

static bool send_all(int socket, const char *bytes, size_t size) {
    while (size) {
        ssize_t sent = send(socket, bytes, size, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) bytes += sent, size -= (size_t)sent;
    }
    return true;
}

bool dp_send_line(int socket, const char *line) {
    return send_all(socket, line, strlen(line)) && send_all(socket, "\n", 1);
}
