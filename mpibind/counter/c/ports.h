/* What the host's network interfaces and RDMA ports have sent. */
#ifndef COMMBENCH_PORTS_H
#define COMMBENCH_PORTS_H

#include "counter.h"

enum { MOST_PORTS = 64 };

struct port {
  char name[80];
  uint64_t sent_bytes;
};

struct ports {
  struct port each[MOST_PORTS];
  int count;
};

void ports_read(struct ports *);
/* Returns the port of that name, or NULL. */
const struct port *ports_find(const struct ports *, const char *name);

#endif
