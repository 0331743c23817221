#include "support/http_client.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <poll.h>
#include <string.h>

#include "base/error.h"

// clang-format off
#define CURL_FUNCTIONS(X) \
    X(global_init) X(slist_append) X(slist_free_all) \
    X(easy_init) X(easy_setopt) X(easy_getinfo) X(easy_strerror) X(easy_cleanup) \
    X(multi_init) X(multi_add_handle) X(multi_perform) X(multi_poll) X(multi_info_read) \
    X(multi_remove_handle) X(multi_cleanup)
// clang-format on

enum { CONNECT_TIMEOUT_MS = 5000 };

static struct {
    bool loaded;
#define POINTER(name) __typeof__(curl_##name) *name; // NOLINT(bugprone-macro-parentheses)
    CURL_FUNCTIONS(POINTER)
} curl;

static bool find_function(void *library, const char *name, void *pointer) {
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address != NULL;
}

bool http_client_load(lockon_error *error) {
    if (curl.loaded) return true;
    void *library = dlopen("libcurl.so.4", RTLD_LAZY);
    if (!library) library = dlopen("libcurl-gnutls.so.4", RTLD_LAZY);
    if (!library) return error_fail(error, "cannot load libcurl: %s", dlerror());
    bool found = true;
#define FIND(name) found &= find_function(library, "curl_" #name, &curl.name);
    CURL_FUNCTIONS(FIND)
    if (!found) return error_fail(error, "libcurl is too old: 7.66 or later is needed");
    CURLcode code = curl.global_init(CURL_GLOBAL_DEFAULT);
    if (code) return error_fail(error, "cannot start libcurl: %s", curl.easy_strerror(code));
    curl.loaded = true;
    return true;
}

static size_t on_body(char *bytes, size_t one, size_t size, void *context) {
    (void)one;
    const http_request *request = context;
    return !request->receive || request->receive(request->context, bytes, size) ? size : 0;
}

static int on_socket(void *context, curl_socket_t descriptor, curlsocktype purpose) {
    (void)descriptor;
    (void)purpose;
    const http_request *request = context;
    if (request->connecting) request->connecting(request->context);
    return CURL_SOCKOPT_OK;
}

static struct curl_slist *list_headers(const http_request *request) {
    struct curl_slist *list = curl.slist_append(NULL, "Content-Type: application/json");
    if (!list) return NULL;
    curl.slist_append(list, "Expect:"); // many backends never answer 100-continue
    for (const char *const *h = request->headers; h && *h; h++) curl.slist_append(list, *h);
    return list;
}

static void describe(CURL *easy, const http_request *request, struct curl_slist *headers) {
    curl.easy_setopt(easy, CURLOPT_URL, request->url);
    curl.easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    if (request->json) curl.easy_setopt(easy, CURLOPT_POSTFIELDS, request->json);
    if (request->direct) curl.easy_setopt(easy, CURLOPT_PROXY, "");
    curl.easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
    curl.easy_setopt(easy, CURLOPT_USERAGENT, "lockond/" LOCKON_VERSION);
    curl.easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl.easy_setopt(easy, CURLOPT_TIMEOUT_MS, request->timeout_ms);
    curl.easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    curl.easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl.easy_setopt(easy, CURLOPT_WRITEDATA, request);
    curl.easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, on_socket);
    curl.easy_setopt(easy, CURLOPT_SOCKOPTDATA, request);
#if LIBCURL_VERSION_NUM >= 0x075700
    // A request that is given up would otherwise wait for its resolver's thread.
    curl.easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
#endif
    if (!request->ca_file) return;
    curl.easy_setopt(easy, CURLOPT_CAINFO, request->ca_file);
    curl.easy_setopt(easy, CURLOPT_CAPATH, NULL);
}

// The multi interface, unlike curl_easy_perform, can be interrupted at once.
static CURLcode transfer(CURLM *multi, int cancel_descriptor) {
    for (int running = 1;;) {
        if (curl.multi_perform(multi, &running)) return CURLE_FAILED_INIT;
        if (!running) break;
        struct curl_waitfd cancel = {.fd = cancel_descriptor, .events = CURL_WAIT_POLLIN};
        unsigned watched = cancel_descriptor != HTTP_NO_CANCEL;
        if (curl.multi_poll(multi, &cancel, watched, 10000, NULL)) return CURLE_FAILED_INIT;
        if (cancel.revents) return CURLE_ABORTED_BY_CALLBACK;
    }
    int left;
    const CURLMsg *message = curl.multi_info_read(multi, &left);
    return message ? message->data.result : CURLE_FAILED_INIT;
}

long http_send(const http_request *request, lockon_error *error) {
    CURLM *multi = curl.multi_init();
    CURL *easy = curl.easy_init();
    struct curl_slist *headers = list_headers(request);
    CURLcode code = CURLE_OUT_OF_MEMORY;
    long status = 0;
    char detail[CURL_ERROR_SIZE] = "";
    if (multi && easy && headers) {
        describe(easy, request, headers);
        curl.easy_setopt(easy, CURLOPT_ERRORBUFFER, detail);
        curl.multi_add_handle(multi, easy);
        code = transfer(multi, request->cancel_descriptor);
        if (code == CURLE_OK) curl.easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
        curl.multi_remove_handle(multi, easy);
    }
    curl.easy_cleanup(easy);
    curl.multi_cleanup(multi);
    curl.slist_free_all(headers);
    // Other details can quote the URL, which may hold a password.
    if ((code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) && *detail) {
        error_set(error, "%s", detail);
    } else if (code != CURLE_OK) {
        error_set(error, "%s", curl.easy_strerror(code));
    } else if (!http_succeeded(status)) {
        error_set(error, "the answer was HTTP %ld", status);
    }
    return status;
}

bool http_cancelled(const http_request *request) {
    return poll(&(struct pollfd){.fd = request->cancel_descriptor, .events = POLLIN}, 1, 0) > 0;
}
