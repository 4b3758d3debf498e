/* Reads the kernel's counters of network interfaces and RDMA ports. */
#include "ports.h"

#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* An RDMA port counts its data in words of 32 bits. */
enum { RDMA_WORD_BYTES = 4 };

static void read_interfaces(struct ports *ports) {
  FILE *file = fopen("/proc/net/dev", "re");
  if (!file) return;
  char line[512];
  while (fgets(line, sizeof line, file)) {
    if (ports->count == MOST_PORTS) break;
    struct port *port = &ports->each[ports->count];
    /* The name is followed by eight columns about receiving, and then by the bytes sent. */
    const int found = sscanf(line, " %79[^:]: %*s %*s %*s %*s %*s %*s %*s %*s %" SCNu64, port->name, &port->sent_bytes);
    if (found == 2) ports->count++;
  }
  fclose(file);
}

/* Reads a number from a file in a port's folder, and says whether it could. */
static bool read_counter(const char *folder, const char *name, uint64_t *value) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "re");
  if (!file) return false;
  const int found = fscanf(file, "%" SCNu64, value);
  fclose(file);
  return found == 1;
}

/* Reads the port that has that folder, and says whether it could. */
static bool read_rdma_port(const char *folder, struct port *port) {
  char device[64];
  int number;
  if (sscanf(folder, "/sys/class/infiniband/%63[^/]/ports/%d", device, &number) != 2) return false;
  snprintf(port->name, sizeof port->name, "%s:%d", device, number);

  uint64_t words;
  if (read_counter(folder, "counters/port_xmit_data", &words)) {
    port->sent_bytes = words * RDMA_WORD_BYTES;
    return true;
  }
  /* EFA and bnxt_re have only counters of their own. */
  return read_counter(folder, "hw_counters/tx_bytes", &port->sent_bytes);
}

static void read_rdma_ports(struct ports *ports) {
  glob_t folders;
  if (glob("/sys/class/infiniband/*/ports/*", 0, NULL, &folders) != 0) return;
  for (size_t i = 0; i < folders.gl_pathc && ports->count < MOST_PORTS; i++) {
    if (read_rdma_port(folders.gl_pathv[i], &ports->each[ports->count])) ports->count++;
  }
  globfree(&folders);
}

void ports_read(struct ports *ports) {
  ports->count = 0;
  read_interfaces(ports);
  read_rdma_ports(ports);
}

const struct port *ports_find(const struct ports *ports, const char *name) {
  for (int i = 0; i < ports->count; i++) {
    if (strcmp(ports->each[i].name, name) == 0) return &ports->each[i];
  }
  return NULL;
}
