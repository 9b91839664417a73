// Load generator and meter for the workload of compare.py; it only ever connects to 127.0.0.1.
//   load SERVER PORT ROOMS SERVER_PID WARM_S WINDOW_S WINDOWS [HZ]
// SERVER is one of compare.py's.
// Open loop: every player sends one 16-byte input per period at a phase of its own. It busy-polls, so
// the server never pays for waking it; give it its own core. Prints one JSON line per window:
//   us/user/sys  server CPU microseconds per frame received (/proc/PID/stat);  cpu  % of one core
//   p50/p99      |frame inter-arrival - period|, ms;  hz  frames per player per second
//   age99        ms from sending an input to seeing it in a frame (about one period when healthy)
//   late99       ms by which a frame came later than its connection's earliest, on the tick's own grid
//   echoed       share of the inputs sent that came back in a frame
//   rss_kb_conn  (RSS now - RSS before the first connection) / connections
//   gen_busy, gen_lag99  the generator's own load (%) and input lateness (ms): high means it saturated
//   steal        time the hypervisor took from all cores, % of one core: when high, p99 is the host's
// With -DNAP_US=N it sleeps that long when it has nothing to do, for a host that grants less than two cores.
// For Tickgate alone, -DSEATS=N and -DSPECTATORS=N change the size of a room.
#include "load.h"
#include <signal.h>
#include <sys/epoll.h>
#include <time.h>

const struct proto *proto;
struct stats st;
int port, use_tls, unready, ep;
static int pid;
static long period;

void die(const char *what) { fprintf(stderr, "load: %s (%s)\n", what, strerror(errno)); exit(1); }
long now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1000000000L + t.tv_nsec;
}
void record(unsigned *h, long ns) { ns = labs(ns) / BUCKET_NS; h[ns < BUCKETS ? ns : BUCKETS - 1]++; }
static double percentile(const unsigned *h, double p) {
  long total = 0, sum = 0;
  for (int i = 0; i < BUCKETS; i++) total += h[i];
  for (int i = 0; total && i < BUCKETS; i++) if ((sum += h[i]) >= p * total) return (i + 1) * BUCKET_NS / 1e6;
  return -1;
}

long on_arrival(struct conn *c) {
  long t = now();
  if (c->last) record(st.dev, t - c->last - period);
  long origin = t - c->number * period;
  if (!c->origin || origin < c->origin) c->origin = origin;
  record(st.late, origin - c->origin);
  st.frames++;
  return c->last = t;
}
void watch(struct conn *c) { epoll_ctl(ep, EPOLL_CTL_ADD, c->fd, &(struct epoll_event){EPOLLIN, {.ptr = c}}); }

struct usage { long user, sys, steal, rss_kb; };
static struct usage usage(void) {
  char b[1024];
  struct usage u;
  sprintf(b, "/proc/%d/stat", pid);
  FILE *f = fopen(b, "r");
  if (!f || !fgets(b, sizeof b, f)) die("server process");
  fclose(f);
  sscanf(strrchr(b, ')') + 2, "%*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld", &u.user, &u.sys);
  sprintf(b, "/proc/%d/statm", pid);
  if (!(f = fopen(b, "r")) || fscanf(f, "%*s %ld", &u.rss_kb) != 1) die("server process");
  fclose(f);
  if (!(f = fopen("/proc/stat", "r")) || fscanf(f, "%*s %*s %*s %*s %*s %*s %*s %*s %ld", &u.steal) != 1) die("/proc/stat");
  fclose(f);
  long us = 1000000 / sysconf(_SC_CLK_TCK);
  return (struct usage){u.user * us, u.sys * us, u.steal * us, u.rss_kb * getpagesize() / 1024};
}
static int drain(void) {
  struct epoll_event ev[64];
  int n = epoll_wait(ep, ev, 64, 0);
  for (int i = 0; i < n; i++) proto->readable(ev[i].data.ptr);
  return n;
}
static int run(int argc, char **argv) {
  port = atoi(argv[2]), pid = atoi(argv[4]), ep = epoll_create1(0);
  period = 1000000000 / (argc > 8 ? atoi(argv[8]) : 30);
  int rooms = atoi(argv[3]), size = SEATS + SPECTATORS, n = rooms * size, players = 0;
  int *order = calloc(n, sizeof *order);
  struct conn *conns = calloc(n, sizeof *conns);
  long idle_rss = usage().rss_kb, start = now();
  for (int i = 0; i < n; i++) {
    struct conn *c = &conns[i];
    c->room = i / size, c->player = c->seat = i % size;
    // A spectator needs a room that exists.
    if (c->seat == SEATS) while (!conns[i - 1].started) drain();
    // Rooms open over 31 periods, which spreads per-room timers over the period.
    if (!c->seat) while (drain() == 64 || now() < start + 31 * period * c->room / rooms) {}
    proto->join(c);
    watch(c);
    proto->readable(c);  // a first message may have come with a handshake
    if (c->seat >= SEATS) continue;
    int j = rand() % (players + 1);
    order[players++] = order[j], order[j] = i;
  }
  for (long limit = now() + 10000000000L; unready; drain()) if (now() > limit) die("not every player moved to UDP");
  long setup = now() - start, k = 0;
  start = now();
  for (int w = 0; w <= atoi(argv[7]); w++) {  // window 0 is the warm-up
    memset(&st, 0, sizeof st);
    // A stall moves a room's schedule for good, so each window finds the grid anew.
    for (int i = 0; i < n; i++) conns[i].origin = 0;
    struct usage a = usage();
    long t0 = now(), t = t0, end = t0 + atof(argv[w ? 6 : 5]) * 1e9;
    while (t < end) {
      int did = 0;
      for (long due; did < 64 && (due = start + k * period / players) <= t; did++, k++, st.inputs++) {
        record(st.lag, t - due);
        proto->input(&conns[order[k % players]], (u8 *)(long[2]){t, k});
      }
      did += drain();
      long before = t;
      t = now();
      if (did) st.busy += t - before;
      else if (NAP_US) usleep(NAP_US), t = now();
    }
    struct usage b = usage();
    double s = (t - t0) / 1e9, user = b.user - a.user, sys = b.sys - a.sys, f = st.frames ? st.frames : 1;
    if (w) printf("{\"rooms\":%d,\"secs\":%.0f,\"us\":%.2f,\"user\":%.2f,\"sys\":%.2f,\"cpu\":%.1f,\"hz\":%.2f,\"in_hz\":%.2f,"
                  "\"p50\":%.2f,\"p99\":%.2f,\"late99\":%.2f,\"age99\":%.1f,\"rss_mb\":%.1f,\"rss_kb_conn\":%.2f,\"gen_busy\":%.0f,"
                  "\"gen_lag99\":%.2f,\"echoed\":%.3f,\"errors\":%ld,\"steal\":%.1f,\"setup_s\":%.1f}\n",
                  rooms, s, (user + sys) / f, user / f, sys / f, (user + sys) / s / 1e4, st.frames / s / n, st.inputs / s / players,
                  percentile(st.dev, .5), percentile(st.dev, .99), percentile(st.late, .99), percentile(st.age, .99),
                  b.rss_kb / 1024.,
                  (double)(b.rss_kb - idle_rss) / n, st.busy / s / 1e7, percentile(st.lag, .99),
                  (double)st.echoed / st.inputs, st.errors,
                  (b.steal - a.steal) / s / 1e4, setup / 1e9);
    fflush(stdout);
  }
  // Reset on close: no TIME_WAIT sockets are left to slow the next run.
  for (int i = 0; i < n; i++) setsockopt(conns[i].fd, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
  return 0;
}

int main(int argc, char **argv) {
  const struct { const char *name; const struct proto *proto; int tls; } servers[] = {
      {"floor", &relay_tcp, 0},           {"floor-udp", &relay_udp, 0},
      {"ws", &relay_ws, 0},               {"wss", &relay_ws, 1},
      {"tickgate-tcp", &tickgate_tcp, 0}, {"tickgate-tls", &tickgate_tcp, 1},
      {"tickgate-ws", &tickgate_ws, 0},   {"tickgate-wss", &tickgate_ws, 1},
      {"tickgate-udp", &tickgate_udp, 0}, {"colyseus", &colyseus, 0}};
  signal(SIGPIPE, SIG_IGN);
  for (size_t i = 0; argc >= 8 && i < sizeof servers / sizeof *servers; i++)
    if (!strcmp(argv[1], servers[i].name)) return proto = servers[i].proto, use_tls = servers[i].tls, run(argc, argv);
  return fputs("usage: load SERVER PORT ROOMS SERVER_PID WARM_S WINDOW_S WINDOWS [HZ]\n", stderr), 2;
}
