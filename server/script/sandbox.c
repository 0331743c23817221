// Time is kept by a timer on the thread's processor clock, so that Lua runs with no hook, and other
// load on the machine does not count. Its signal comes up to three times:
//
//   1. Half of the time has gone. The rest is timed from now, so that one stall of a virtual
//   machine,
//      however long, cannot fail a sound script.
//   2. All of it has. A hook is set, which fails the call at the next instruction.
//   3. No instruction came, so Lua is inside one long library call, such as a pattern that
//      backtracks. The handler jumps out of it.
#include "sandbox.h"

#include <assert.h>
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <time.h>
#include <unistd.h>

#ifndef sigev_notify_thread_id // before glibc 2.41
#define sigev_notify_thread_id _sigev_un._tid
#endif

enum { HALF_TIME = 1, OVERDUE, STUCK };

static const double STUCK_AFTER_S = 0.001;

// Comes before each of Lua's allocations, so that a state can be freed without being entered.
typedef struct block {
    LIST_ENTRY(block) link;
    max_align_t contents[];
} block;

struct sandbox {
    const char *name;
    void *owner;
    // Calls run in a coroutine, since an error leaves its stack as it was, for the traceback.
    lua_State *worker;
    lua_State *volatile running;

    LIST_HEAD(, block) blocks;
    size_t used_bytes, limit_bytes;
    bool refused;   // an allocation was
    bool collected; // in this call, off the clock

    timer_t timer;
    double time_s;
    volatile sig_atomic_t signals, held;
    sigjmp_buf escape;

    bool failed;
    char cause[TRACEBACK_CAUSE_BYTES];
    traceback failure;
};

static _Thread_local sandbox *volatile entered;

static sandbox *sandbox_of(lua_State *L) {
    return *(sandbox **)lua_getextraspace(L);
}

void *sandbox_owner(lua_State *L) {
    return sandbox_of(L)->owner;
}

void sandbox_hold(lua_State *L) {
    sandbox_of(L)->held = true;
}

void sandbox_release(lua_State *L) {
    sandbox_of(L)->held = false;
}

void sandbox_fail(lua_State *L, const char *format, ...) {
    sandbox *b = sandbox_of(L);
    b->held = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(b->cause, sizeof b->cause, format, arguments);
    va_end(arguments);
    siglongjmp(b->escape, 1);
}

// 0 stops it.
static void set_timer(const sandbox *b, double seconds) {
    int64_t ns = (int64_t)(seconds * 1e9);
    struct itimerspec once = {.it_value = {ns / 1000000000, ns % 1000000000}};
    timer_settime(b->timer, 0, &once, NULL);
}

// Only what survives a collection counts against the limit. A whole one can take longer than a
// tick allows, so the first in a call is not held against the script.
static bool has_outgrown(sandbox *b, lua_State *L) {
    if (b->used_bytes <= b->limit_bytes) return false;
    if (!b->collected) set_timer(b, 0);
    lua_gc(L, LUA_GCCOLLECT);
    if (!b->collected) set_timer(b, b->time_s / 2);
    b->collected = true;
    return b->used_bytes > b->limit_bytes;
}

static void enforce_limits(sandbox *b, lua_State *L) {
    if (b->signals < OVERDUE && !b->refused) b->refused = has_outgrown(b, L);
    if (b->signals >= OVERDUE || b->refused) siglongjmp(b->escape, 1);
}

static void on_hook(lua_State *L, lua_Debug *unused) {
    (void)unused;
    lua_sethook(L, NULL, 0, 0);
    enforce_limits(sandbox_of(L), L);
}

// Lua allows this one call from a signal handler.
static void interrupt(const sandbox *b) {
    if (b->running) lua_sethook(b->running, on_hook, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
}

void sandbox_switch(lua_State *L, lua_State *next) {
    sandbox *b = sandbox_of(L);
    b->running = next;
    enforce_limits(b, L);
}

static void on_timer(int signal_number) {
    (void)signal_number;
    sandbox *b = entered;
    if (!b) return;
    int error = errno;
    if (++b->signals >= STUCK && !b->held) siglongjmp(b->escape, 1);
    if (b->signals >= OVERDUE) interrupt(b);
    set_timer(b, b->signals == HALF_TIME ? b->time_s / 2 : STUCK_AFTER_S);
    errno = error;
}

static void *resize(sandbox *b, void *contents, size_t size) {
    block *old = contents ? (block *)contents - 1 : NULL;
    if (old) LIST_REMOVE(old, link);
    if (size == 0) {
        free(old);
        return NULL;
    }
    block *made = realloc(old, sizeof *made + size), *kept = made ? made : old;
    if (kept) LIST_INSERT_HEAD(&b->blocks, kept, link);
    return made ? made->contents : NULL;
}

// Lua cannot collect from in here, so a state may pass its limit until the next instruction, by as
// much again.
static void *allocate(void *context, void *contents, size_t old_size, size_t size) {
    sandbox *b = context;
    size_t others = b->used_bytes - (contents ? sizeof(block) + old_size : 0);
    bool grows = size > (contents ? old_size : 0);
    bool fits = !grows || (size <= 2 * b->limit_bytes && others <= 2 * b->limit_bytes - size);
    b->held = true;
    void *made = fits ? resize(b, contents, size) : NULL;
    if (made || size == 0) b->used_bytes = others + (made ? sizeof(block) + size : 0);
    b->held = false;
    b->refused |= size > 0 && !made;
    if (b->refused || (grows && b->used_bytes > b->limit_bytes)) interrupt(b);
    return made;
}

// The handler leaves by a jump, which would keep the signal blocked were it deferred.
static bool create_timer(sandbox *b) {
    struct sigaction action = {.sa_handler = on_timer, .sa_flags = SA_NODEFER | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    event.sigev_notify_thread_id = gettid();
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, SIGVTALRM);
    return sigaction(SIGVTALRM, &action, NULL) == 0 &&
           pthread_sigmask(SIG_UNBLOCK, &only, NULL) == 0 &&
           timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &b->timer) == 0;
}

sandbox *sandbox_create(const char *name, size_t memory_bytes, void *owner, lockon_error *error) {
    sandbox *b = calloc(1, sizeof *b);
    if (!b || !create_timer(b)) {
        error_set(error, "cannot run a script: %s", strerror(errno));
        free(b);
        return NULL;
    }
    b->name = name;
    b->owner = owner;
    b->limit_bytes = memory_bytes;
    return b;
}

static void free_state(sandbox *b) {
    for (block *it = LIST_FIRST(&b->blocks), *next; it; it = next) {
        next = LIST_NEXT(it, link);
        free(it);
    }
    LIST_INIT(&b->blocks);
    b->worker = b->running = NULL;
}

void sandbox_destroy(sandbox *b) {
    if (!b) return;
    timer_delete(b->timer);
    free_state(b);
    free(b);
}

// Outside a call, only memory can run out.
static int on_panic(lua_State *L) {
    siglongjmp(sandbox_of(L)->escape, 1);
}

static bool open_state(sandbox *b) {
    lua_State *L = lua_newstate(allocate, b);
    if (!L) return false;
    *(sandbox **)lua_getextraspace(L) = b;
    lua_atpanic(L, on_panic);
    b->worker = lua_newthread(L);
    return true;
}

static bool call(sandbox *b, lua_CFunction body) {
    if (!b->worker && !open_state(b)) return false;
    lua_State *L = b->running = b->worker;
    entered = b;
    set_timer(b, b->time_s / 2);
    int results;
    lua_pushcfunction(L, body);
    if (lua_resume(L, NULL, 0, &results) == LUA_OK) {
        lua_settop(L, 0);
        return !b->refused;
    }
    entered = NULL;
    if (b->refused) return false;
    if (lua_type(L, -1) == LUA_TSTRING)
        snprintf(b->cause, sizeof b->cause, "%s", lua_tostring(L, -1));
    if (!b->cause[0])
        snprintf(b->cause, sizeof b->cause, "an error with no message (a %s)",
                 luaL_typename(L, -1));
    return false;
}

static void note_failure(sandbox *b) {
    if (!b->cause[0] && b->refused) {
        snprintf(b->cause, sizeof b->cause,
                 "the script needs more than %zu MiB of memory (scriptLimits.memoryMiB)",
                 b->limit_bytes >> 20);
    } else if (!b->cause[0]) {
        snprintf(b->cause, sizeof b->cause,
                 "the script ran for more than %g ms on end (scriptLimits.time)", b->time_s * 1e3);
    }
    b->failed = true;
    traceback_take(&b->failure, b->name, b->cause, b->running, b->worker);
    free_state(b);
}

bool sandbox_run(sandbox *b, lua_CFunction body, double time_s) {
    assert(!entered && time_s > 0);
    if (b->failed) return false;
    b->time_s = time_s;
    b->signals = 0;
    b->collected = false;
    volatile bool finished = false;
    if (sigsetjmp(b->escape, false) == 0) finished = call(b, body);
    entered = NULL;
    set_timer(b, 0);
    if (!finished) note_failure(b);
    return finished;
}

const traceback *sandbox_failure(const sandbox *b) {
    return b->failed ? &b->failure : NULL;
}
