/* Sends the counts to the supervisor over TCP, without MPI, so that no other rank's state can hold this one up.
 *
 * COMMBENCH_COUNTER is "MODE PORT ADDRESS...", and COMMBENCH_TOKEN opens each connection. The rank sends lines of JSON,
 * each with all its counts so far, and dials again whenever it has no line.
 * The supervisor sends single letters: K to accept the connection, Y or N to say whether all ranks may use
 * barriers, S to ask for the counts, and B once it has a rank's last ones. No wait holds the application for long. */
#include "counter.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <linux/sockios.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { CONNECT_S = 3, GOODBYE_S = 15, VERDICT_MS = 120000, MOST_PORTS = 64 };

struct settings settings;

static struct {
  int rank, ranks, line, known_abi;
  /* A byte on this pipe tells the reporting thread that state is final. */
  int wake[2];
  const char *state;
  pid_t process;
  pthread_t thread;
  uint64_t began_ns, began_ticks, ended_ns;
  char *address, token[128], launch[256], version[8192];
  struct port { char name[80]; uint64_t sent; } ports[MOST_PORTS];
  int port_count;
} self = {.line = -1};

uint64_t monotonic_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

/* Reads what each interface and RDMA port has sent. */
static int read_ports(struct port *ports) {
  int n = 0;
  char line[512], device[64];
  FILE *file = fopen("/proc/net/dev", "re");
  while (file && n < MOST_PORTS && fgets(line, sizeof line, file))
    n += sscanf(line, " %79[^:]: %*s %*s %*s %*s %*s %*s %*s %*s %" SCNu64, ports[n].name, &ports[n].sent) == 2;
  if (file) fclose(file);
  glob_t found;
  if (glob("/sys/class/infiniband/*/ports/*/counters/port_xmit_data", 0, NULL, &found)) return n;
  for (size_t i = 0; i < found.gl_pathc && n < MOST_PORTS; i++) {
    int number;
    if (sscanf(found.gl_pathv[i], "/sys/class/infiniband/%63[^/]/ports/%d", device, &number) != 2 || !(file = fopen(found.gl_pathv[i], "re"))) continue;
    snprintf(ports[n].name, sizeof ports[n].name, "%s:%d", device, number);
    if (fscanf(file, "%" SCNu64, &ports[n].sent) == 1) ports[n++].sent *= 4; /* it counts 32-bit words */
    fclose(file);
  }
  globfree(&found);
  return n;
}

static void print_text(FILE *out, const char *before, const char *text) {
  fprintf(out, "%s\"", before);
  for (const unsigned char *c = (const unsigned char *)text; *c; c++) fprintf(out, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
  fputc('"', out);
}

/* Each thread's counts are listed apart, and the supervisor adds them up. Every list ends in an empty object. */
static void print_counts(FILE *out, double ns_per_tick) {
  static const char *const classes[CLASS_COUNT] = {"", "p2p", "collective", "one-sided"};
  fputs("\"threads\":[", out);
  for (const struct tally *t = __atomic_load_n(&tallies, __ATOMIC_ACQUIRE); t; t = t->next) {
    fprintf(out, "{\"wait_seconds\":%" PRIu64 "e-9,\"functions\":[", (uint64_t)(t->wait_ticks * ns_per_tick));
    for (int f = 0; f < FUNCTION_COUNT; f++)
      if (t->functions[f].calls.number)
        fprintf(out, "{\"name\":\"%s\",\"calls\":%" PRIu64 ",\"bytes\":%" PRIu64 ",\"seconds\":%" PRIu64 "e-9},", function_names[f] + 1,
                t->functions[f].calls.number, t->functions[f].calls.bytes, (uint64_t)(t->functions[f].ticks * ns_per_tick));
    fputs("{}],\"sizes\":[", out);
    for (int class = P2P; class < CLASS_COUNT; class++)
      for (int bits = 0; bits < 64; bits++)
        if (t->sizes[class][bits].number)
          fprintf(out, "{\"class\":\"%s\",\"bits\":%d,\"messages\":%" PRIu64 ",\"bytes\":%" PRIu64 "},", classes[class], bits,
                  t->sizes[class][bits].number, t->sizes[class][bits].bytes);
    fputs("{}],\"partners\":[", out);
    for (const struct partner *p = __atomic_load_n(&t->partners, __ATOMIC_ACQUIRE); p; p = p->next)
      fprintf(out, "{\"rank\":%d,\"messages\":%" PRIu64 ",\"bytes\":%" PRIu64 "},", p->rank, p->sent.number, p->sent.bytes);
    fputs("{}]},", out);
  }
  fputs("{}]", out);
}

/* A supervisor that is slow to read gets the rest later. */
static int send_all(const char *text, size_t size) {
  while (size > 0) {
    const ssize_t sent = send(self.line, text, size, MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN && errno != EINTR) return 0;
    if (sent < 0) continue;
    text += sent;
    size -= sent;
  }
  return 1;
}

static int send_counts(const char *state) {
  char *text = NULL, host[256] = "";
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out) return 0;
  const uint64_t ns = monotonic_ns() - self.began_ns, ended_ns = __atomic_load_n(&self.ended_ns, __ATOMIC_ACQUIRE);
  const double ns_per_tick = (double)ns / (ticks() - self.began_ticks + 1);
  gethostname(host, sizeof host - 1);
  fprintf(out, "{\"state\":\"%s\",\"rank\":%d,\"ranks\":%d,\"seconds\":%" PRIu64 "e-9,", !self.known_abi ? "unknown-abi" : tally_failed ? "out-of-memory" : state,
          self.rank, self.ranks, ended_ns ? ended_ns - self.began_ns : ns);
  fprintf(out, "\"process\":\"%d-%" PRIu64 "\",", (int)getpid(), self.began_ns);
  fprintf(out, "\"barriers\":%s,", settings.synced ? "true" : "false");
  print_counts(out, ns_per_tick);
  print_text(out, ",\"host\":", host);
  print_text(out, ",\"launch\":", self.launch);
  print_text(out, ",\"library\":", mpi.path);
  print_text(out, ",\"version\":", self.version);
  fputs(",\"interfaces\":{", out);
  struct port ports[MOST_PORTS];
  const char *separator = "";
  for (int n = read_ports(ports), i = 0; i < n; i++)
    for (const struct port *first = self.ports; first < self.ports + self.port_count; first++)
      if (!strcmp(first->name, ports[i].name) && ports[i].sent > first->sent) {
        print_text(out, separator, first->name);
        fprintf(out, ":%" PRIu64, ports[i].sent - first->sent);
        separator = ",";
      }
  fputs("}}\n", out);
  const int sent = !fclose(out) && send_all(text, size);
  free(text);
  return sent;
}

/* Returns the supervisor's next letter; 0 if none came in time, or the state became final; -1 if the supervisor is gone. */
static int hear(int ms, int or_woken) {
  struct pollfd waits[] = {{self.line, POLLIN, 0}, {self.wake[0], POLLIN, 0}};
  char letter;
  if (poll(waits, 1 + or_woken, ms) <= 0 || !waits[0].revents) return 0;
  return recv(self.line, &letter, 1, 0) == 1 ? letter : -1;
}

static const char *final_state(void) { return __atomic_load_n(&self.state, __ATOMIC_ACQUIRE); }

static void hang_up(void) {
  close(self.line);
  self.line = -1;
}

/* Opens a line to an address, and sends the token. */
static int dial(const char *address, const char *port) {
  struct addrinfo *found, hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  if (getaddrinfo(address, port, &hints, &found)) return 0;
  char greeting[sizeof self.token + 16];
  const int length = snprintf(greeting, sizeof greeting, "%s report\n", self.token);
  self.line = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  setsockopt(self.line, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){CONNECT_S, 0}, sizeof(struct timeval));
  const int connected = !connect(self.line, found->ai_addr, found->ai_addrlen) && send_all(greeting, length);
  freeaddrinfo(found);
  if (!connected) hang_up();
  return connected;
}

/* Tries each of the supervisor's addresses, and says whether it answered. A supervisor that is paused answers nothing,
 * though its kernel takes what is sent. So the first line that stays open is kept, unless a later one is answered. */
static int find_supervisor(void) {
  char *words = strdup(self.address), *rest;
  if (!words) return 0;
  const char *port = strtok_r(strchr(words, ' '), " ", &rest), *address;
  int answered = 0, silent = -1;
  while (!answered && !(silent >= 0 && final_state()) && port && (address = strtok_r(NULL, " ", &rest))) {
    if (!dial(address, port)) continue;
    const int heard = hear(1000 * CONNECT_S, 0);
    answered = heard == 'K';
    if (heard == 0 && silent < 0) {
      silent = self.line;
    } else if (!answered) {
      hang_up();
    }
  }
  if (!answered) self.line = silent;
  if (answered && silent >= 0) close(silent);
  free(words);
  return answered;
}

static void *ask_for_barriers(void *unused) {
  settings.synced = find_supervisor() && send_counts("running") && hear(VERDICT_MS, 0) == 'Y';
  return NULL;
}

/* Whether the last counts are still on their way. More would then only stand in front of the final ones. */
static int backed_up(void) {
  int unsent = 0;
  return !ioctl(self.line, SIOCOUTQ, &unsent) && unsent > 0;
}

/* Returns 0 if the line broke before the supervisor could have had the last counts. */
static int say_goodbye(const char *state) {
  if (!send_counts(state)) return 0;
  int heard;
  while ((heard = hear(1000 * CONNECT_S, 0)) > 0 && heard != 'B') continue;
  return heard >= 0;
}

/* Reports ever more seldom, so that a rank that is killed has told all but the last few percent. */
static void *keep_reporting(void *unused) {
  enum { SOONEST_MS = 250, LATEST_MS = 30000, REPORTS_A_RUN = 50, LAST_TRIES = 2 };
  for (int heard = 0, last_tries = 0; last_tries < LAST_TRIES;) {
    if (self.line < 0) find_supervisor();
    const char *state = final_state();
    if (state && self.line >= 0 && say_goodbye(state)) break;
    if (state) {
      last_tries++;
      if (self.line >= 0) hang_up();
      continue;
    }
    if (self.line >= 0 && (heard == 'S' || !backed_up()) && !send_counts("running")) hang_up();
    const uint64_t ms = (monotonic_ns() - self.began_ns) / 1000000 / REPORTS_A_RUN;
    heard = hear(ms < SOONEST_MS ? SOONEST_MS : ms > LATEST_MS ? LATEST_MS : ms, 1);
    if (heard < 0) hang_up();
  }
  return NULL;
}

/* The thread takes none of the application's signals. */
static int spawn(pthread_t *thread, void *(*run)(void *), void *argument) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const int started = !pthread_create(thread, NULL, run, argument);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}

void report_begin(void) {
  const char *given = getenv("COMMBENCH_COUNTER"), *token = getenv("COMMBENCH_TOKEN");
  snprintf(self.token, sizeof self.token, "%s", token ? token : "");
  if (!given || !strchr(given, ' ') || self.process || !(self.address = strdup(given)) || pipe2(self.wake, O_CLOEXEC)) return;
  if ((self.known_abi = library_adopt())) {
    int length;
    CALL(Comm_rank, CONSTANT(MPI_COMM_WORLD), &self.rank);
    CALL(Comm_size, CONSTANT(MPI_COMM_WORLD), &self.ranks);
    if (self.rank == 0) CALL(Get_library_version, self.version, &length);
  }
  /* Where no wrapper could name the launch, the launcher may. */
  const char *launch = getenv("COMMBENCH_LAUNCH");
  if (launch || (launch = getenv("PMIX_NAMESPACE"))) snprintf(self.launch, sizeof self.launch, "%s", launch);
  self.version[400] = '\0';
  self.port_count = read_ports(self.ports);
  self.began_ns = monotonic_ns();
  self.began_ticks = ticks();
  const int wants_barriers = given[0] == 's' && self.known_abi;
  settings = (struct settings){self.known_abi, given[0] != 'c', wants_barriers};
  if (wants_barriers && spawn(&self.thread, ask_for_barriers, NULL)) {
    pthread_join(self.thread, NULL);
  } else {
    settings.synced = 0;
  }
  if (spawn(&self.thread, keep_reporting, NULL)) self.process = getpid();
}

void report_end(const char *state) {
  const char *none = NULL;
  if (self.process != getpid() || self.state) return;
  __atomic_store_n(&self.ended_ns, monotonic_ns(), __ATOMIC_RELEASE);
  if (!__atomic_compare_exchange_n(&self.state, &none, state, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED) || write(self.wake[1], "", 1) != 1) return;
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += GOODBYE_S;
  pthread_timedjoin_np(self.thread, NULL, &deadline);
}

__attribute__((destructor)) static void at_exit(void) { report_end("exited"); }
