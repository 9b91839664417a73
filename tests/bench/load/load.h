// What the parts of the load generator share. main.c says what it does.
#pragma once
#define _GNU_SOURCE
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#ifndef SEATS
#define SEATS 8
#endif
#ifndef SPECTATORS
#define SPECTATORS 0
#endif
#ifndef NAP_US
#define NAP_US 0
#endif
enum { INPUT = 16, FRAME = 4 + SEATS * INPUT, BUCKETS = 200000, BUCKET_NS = 10000 };
typedef unsigned char u8;

struct conn {
  int fd, room, player, seat, len, started;
  uint32_t number, seq;
  long last, seen, origin;
  struct ssl_st *tls;
  struct udp *udp;
  u8 match[64];  // as on the wire, with its length
  u8 buf[1 << 16];
};
struct proto {
  void (*join)(struct conn *);
  void (*input)(struct conn *, const u8 *);
  void (*readable)(struct conn *);
  void (*message)(struct conn *, u8 *, int);  // WebSocket only
};
struct stats {
  long frames, inputs, echoed, errors, busy;
  unsigned dev[BUCKETS], age[BUCKETS], lag[BUCKETS], late[BUCKETS];
};

// main.c
extern const struct proto *proto;
extern struct stats st;
extern int port, use_tls, ep, unready;  // the run begins once no connection is unready
_Noreturn void die(const char *what);
long now(void);
void record(unsigned *histogram, long ns);
long on_arrival(struct conn *c);
void watch(struct conn *c);

// sockets.c
int dial(int type);
void open_stream(struct conn *c);
void put(struct conn *c, const void *b, int n);
void fill(struct conn *c);
void consume(struct conn *c, int n);
void ws_open(struct conn *c, const char *path);
void ws_send(struct conn *c, int opcode, const void *p, int n);
void ws_readable(struct conn *c);

// relays.c
extern const struct proto relay_tcp, relay_udp, relay_ws, colyseus;

// tickgate.c
extern const struct proto tickgate_tcp, tickgate_ws, tickgate_udp;
u8 *put_uint(u8 *p, uint32_t v);
u8 *put_bytes(u8 *p, const void *b, int n);
uint32_t get_uint(u8 **p);

// tickgate-udp.c
void udp_open(struct conn *c, u8 *offer);
void udp_put(struct conn *c, const void *b, int n);
void udp_fill(struct conn *c);
