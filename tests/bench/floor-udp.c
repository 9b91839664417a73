// The floor for UDP: one thread and one socket, which is read and written in batches once a millisecond.
//   floor-udp PORT ROOMS
// Wire: hello {u32 room, u32 seat, 8 unused}, then {u32 room, u32 seat, 16-byte input}; frames as in floor.c.
// A yardstick, not a server: nothing is encrypted, acknowledged or repeated.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SEATS = 8, INPUT = 16, PERIOD = 1000000000 / 30, STEP = 1000000, BATCH = 64 };
struct room { struct sockaddr_in peer[SEATS]; struct { uint32_t number; char input[SEATS][INPUT]; } frame; };

static struct room *rooms;
static uint32_t nrooms, joined;

static int read_batch(int fd, int flags) {
  static struct { uint32_t room, seat; char input[INPUT]; } in[BATCH];
  static struct sockaddr_in from[BATCH];
  static struct iovec parts[BATCH];
  static struct mmsghdr m[BATCH];
  for (int i = 0; i < BATCH; i++) {
    parts[i] = (struct iovec){&in[i], sizeof *in};
    m[i].msg_hdr = (struct msghdr){&from[i], sizeof *from, &parts[i], 1, 0, 0, 0};
  }
  int n = recvmmsg(fd, m, BATCH, flags, 0);
  for (int i = 0; i < n; i++) {
    if (in[i].room >= nrooms || in[i].seat >= SEATS) continue;
    struct room *r = &rooms[in[i].room];
    if (m[i].msg_len == sizeof *in) memcpy(r->frame.input[in[i].seat], in[i].input, INPUT);
    else r->peer[in[i].seat] = from[i], joined++;
  }
  return n;
}

static void tick(int fd, struct room *r) {
  struct iovec frame = {&r->frame, sizeof r->frame};
  struct mmsghdr m[SEATS];
  r->frame.number++;
  for (int s = 0; s < SEATS; s++) m[s].msg_hdr = (struct msghdr){&r->peer[s], sizeof *r->peer, &frame, 1, 0, 0, 0};
  sendmmsg(fd, m, SEATS, MSG_DONTWAIT);
}

int main(int argc, char **argv) {
  if (argc < 3) return fputs("usage: floor-udp PORT ROOMS\n", stderr), 2;
  rooms = calloc(nrooms = atoi(argv[2]), sizeof *rooms);
  struct sockaddr_in a = {AF_INET, htons(atoi(argv[1])), {htonl(INADDR_LOOPBACK)}, {0}};
  int fd = socket(AF_INET, SOCK_DGRAM, 0);
  setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){4 << 20}, sizeof(int));
  if (bind(fd, (void *)&a, sizeof a)) return perror("bind"), 1;
  while (joined < nrooms * SEATS) read_batch(fd, MSG_WAITFORONE);

  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  for (long start = t.tv_sec * 1000000000L + t.tv_nsec, elapsed = 0, k = 0;; elapsed += STEP) {
    t = (struct timespec){(start + elapsed) / 1000000000, (start + elapsed) % 1000000000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &t, 0);
    while (read_batch(fd, MSG_DONTWAIT) == BATCH) {}
    for (; k * PERIOD / nrooms < elapsed + STEP; k++) tick(fd, &rooms[k % nrooms]);
  }
}
