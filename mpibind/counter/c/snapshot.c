/* Writes the rank's counts as JSON.
 *
 * Each thread's counts are listed apart, and the supervisor adds them up. Every list ends in an empty object, so that
 * each item can end in a comma. Times are whole nanoseconds followed by "e-9", since the application's locale could
 * change how a fraction is printed. */
#include "snapshot.h"
#include "clock.h"
#include "library.h"
#include "ports.h"
#include "tally.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
  /* MPI_MAX_LIBRARY_VERSION_STRING, in the ABI where it is largest. */
  LONGEST_VERSION = 8192,
  /* The name, the version and the device come first. The rest says how the library was built. */
  VERSION_SENT = 400,
};

static struct {
  bool known_abi;
  int rank, ranks;
  char launch[256];
  char version[LONGEST_VERSION];
  uint64_t began_ns, began_ticks;
  /* ended_ns is 0 while the rank runs. */
  uint64_t ended_ns;
  struct ports ports_at_begin;
} self;

static void ask_library(void) {
  mpi.Comm_rank(mpi.MPI_COMM_WORLD, &self.rank);
  mpi.Comm_size(mpi.MPI_COMM_WORLD, &self.ranks);
  if (self.rank != 0) return;
  int length;
  mpi.Get_library_version(self.version, &length);
  self.version[VERSION_SENT] = '\0';
}

void snapshot_begin(bool known_abi) {
  self.known_abi = known_abi;
  if (known_abi) ask_library();

  const char *launch = getenv("COMMBENCH_LAUNCH");
  /* Where no wrapper could name the launch, the launcher may. */
  if (!launch) launch = getenv("PMIX_NAMESPACE");
  if (launch) snprintf(self.launch, sizeof self.launch, "%s", launch);

  ports_read(&self.ports_at_begin);
  self.began_ns = monotonic_ns();
  self.began_ticks = ticks();
}

void snapshot_end(void) { __atomic_store_n(&self.ended_ns, monotonic_ns(), __ATOMIC_RELEASE); }

uint64_t snapshot_ns_since_begin(void) { return monotonic_ns() - self.began_ns; }

static uint64_t running_ns(void) {
  const uint64_t ended_ns = __atomic_load_n(&self.ended_ns, __ATOMIC_ACQUIRE);
  if (ended_ns) return ended_ns - self.began_ns;
  return snapshot_ns_since_begin();
}

static double measure_ns_per_tick(void) {
  const double ns = snapshot_ns_since_begin();
  /* The 1 keeps the divisor from being zero. */
  return ns / (ticks() - self.began_ticks + 1);
}

static void print_string(FILE *out, const char *text) {
  fputc('"', out);
  for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
    if (*c < ' ' || *c == '"' || *c == '\\') {
      fprintf(out, "\\u%04x", *c);
    } else {
      fputc(*c, out);
    }
  }
  fputc('"', out);
}

static void print_string_field(FILE *out, const char *key, const char *text) {
  fprintf(out, "\"%s\":", key);
  print_string(out, text);
  fputc(',', out);
}

static void print_seconds(FILE *out, const char *key, uint64_t ns) { fprintf(out, "\"%s\":%" PRIu64 "e-9", key, ns); }

static void print_messages(FILE *out, const struct message_count *count) {
  fprintf(out, "\"messages\":%" PRIu64 ",\"bytes\":%" PRIu64, count->messages, count->bytes);
}

static void print_functions(FILE *out, const struct tally *tally, double ns_per_tick) {
  fputs("\"functions\":[", out);
  for (int id = 0; id < FUNCTION_COUNT; id++) {
    const struct function_count *count = &tally->functions[id];
    if (count->calls == 0) continue;
    fprintf(out, "{\"name\":\"%s\",", function_name(id, MPI_PREFIX));
    fprintf(out, "\"calls\":%" PRIu64 ",\"bytes\":%" PRIu64 ",", count->calls, count->bytes);
    print_seconds(out, "seconds", count->ticks * ns_per_tick);
    fputs("},", out);
  }
  fputs("{}],", out);
}

static void print_sizes(FILE *out, const struct tally *tally) {
  static const char *const names[CLASS_COUNT] = {[P2P] = "p2p", [COLLECTIVE] = "collective", [ONE_SIDED] = "one-sided"};
  fputs("\"sizes\":[", out);
  for (int class = P2P; class < CLASS_COUNT; class++) {
    for (int bits = 0; bits < SIZE_BUCKETS; bits++) {
      const struct message_count *count = &tally->sizes[class][bits];
      if (count->messages == 0) continue;
      fprintf(out, "{\"class\":\"%s\",\"bits\":%d,", names[class], bits);
      print_messages(out, count);
      fputs("},", out);
    }
  }
  fputs("{}],", out);
}

static void print_partners(FILE *out, const struct tally *tally) {
  fputs("\"partners\":[", out);
  const struct partner *first = __atomic_load_n(&tally->partners, __ATOMIC_ACQUIRE);
  for (const struct partner *partner = first; partner; partner = partner->next) {
    fprintf(out, "{\"rank\":%d,", partner->world_rank);
    print_messages(out, &partner->sent);
    fputs("},", out);
  }
  fputs("{}],", out);
}

static void print_threads(FILE *out) {
  const double ns_per_tick = measure_ns_per_tick();
  fputs("\"threads\":[", out);
  const struct tally *first = __atomic_load_n(&tallies, __ATOMIC_ACQUIRE);
  for (const struct tally *tally = first; tally; tally = tally->next) {
    fputc('{', out);
    print_functions(out, tally, ns_per_tick);
    print_sizes(out, tally);
    print_partners(out, tally);
    print_seconds(out, "wait_seconds", tally->wait_ticks * ns_per_tick);
    fputs("},", out);
  }
  fputs("{}],", out);
}

/* Lists the ports that have sent anything since the rank began. */
static void print_interfaces(FILE *out) {
  struct ports ports;
  ports_read(&ports);
  fputs("\"interfaces\":{", out);
  const char *separator = "";
  for (int i = 0; i < ports.count; i++) {
    const struct port *now = &ports.each[i];
    const struct port *before = ports_find(&self.ports_at_begin, now->name);
    if (!before || now->sent_bytes <= before->sent_bytes) continue;
    fputs(separator, out);
    print_string(out, now->name);
    fprintf(out, ":%" PRIu64, now->sent_bytes - before->sent_bytes);
    separator = ",";
  }
  fputc('}', out);
}

static void print_identity(FILE *out) {
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  print_string_field(out, "host", host);
  fprintf(out, "\"rank\":%d,\"ranks\":%d,", self.rank, self.ranks);
  fprintf(out, "\"process\":\"%d-%" PRIu64 "\",", (int)getpid(), self.began_ns);
  print_string_field(out, "launch", self.launch);
  print_string_field(out, "library", mpi.path);
  print_string_field(out, "version", self.version);
}

/* A failure of the counter itself takes the place of the rank's state. */
static const char *state_to_report(const char *state) {
  if (!self.known_abi) return "unknown-abi";
  if (out_of_memory) return "out-of-memory";
  return state;
}

char *snapshot_take(const char *state, bool wants_barriers) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out) return NULL;

  fputc('{', out);
  print_string_field(out, "state", state_to_report(state));
  print_seconds(out, "seconds", running_ns());
  fprintf(out, ",\"barriers\":%s,", wants_barriers ? "true" : "false");
  print_identity(out);
  print_threads(out);
  print_interfaces(out);
  fputs("}\n", out);

  if (fclose(out) == 0) return text;
  free(text);
  return NULL;
}
