// A Tickgate client (protocol.md). The default profile must have SEATS players and fixed pacing.
#include "load.h"

enum { HELLO = 1, INPUT_TYPE, UDP_WANTED = 0x0c, PING = 0x20, PONG };
enum { WELCOME = 0x41, START = 0x43, FRAME_TYPE, ERROR = 0x49, UDP_OFFER = 0x4d };

u8 *put_uint(u8 *p, uint32_t v) {
  for (; v > 127; v >>= 7) *p++ = v | 128;
  return *p++ = v, p;
}
u8 *put_bytes(u8 *p, const void *b, int n) { return mempcpy(put_uint(p, n), b, n); }
uint32_t get_uint(u8 **p) {
  uint32_t v = 0;
  for (int shift = 0;; shift += 7) {
    v |= (uint32_t)(**p & 127) << shift;
    if (*(*p)++ < 128) return v;
  }
}
static void tg_send(struct conn *c, u8 *b, u8 *end) {  // b[0] is left free for the length
  b[0] = end - b - 1;
  if (c->udp) udp_put(c, b, end - b);
  else if (proto == &tickgate_ws) ws_send(c, 2, b, end - b);
  else put(c, b, end - b);
}
static void tg_hello(struct conn *c) {
  u8 b[128] = {0, HELLO, 1}, *p = b + 3;
  char room[32], player[16];
  p = put_bytes(p, room, sprintf(room, "room-%d", c->room)) + 1;  // empty profile
  p = put_bytes(p, player, sprintf(player, "p%d", c->player));
  *p++ = c->player >= SEATS;                     // the role
  p = put_bytes(p, "0123456789abcdef", 16) + 1;  // no ticket
  p = mempcpy(p, c->match, 1 + c->match[0]);
  tg_send(c, b, put_uint(p, c->number) + 1);     // no data
}
static void tg_join(struct conn *c) {
  if (proto == &tickgate_ws) ws_open(c, "/ws"); else open_stream(c);
  unready += proto == &tickgate_udp;
  tg_hello(c);
}
static void on_welcome(struct conn *c, u8 *p) {
  memcpy(c->match, p, 1 + *p);
  p += *p + 1, p += *p + 1, c->seat = *p;  // after the match id and the room
  if (c->udp) unready--;
  else if (proto == &tickgate_udp) put(c, (u8[]){1, UDP_WANTED}, 2);
}
static void tg_input(struct conn *c, const u8 *in) {
  if (!c->started || c->seq > c->number + 30) return;
  if (c->seq <= c->number) c->seq = c->number + 1;
  u8 b[40] = {0, INPUT_TYPE};
  tg_send(c, b, put_bytes(put_uint(put_uint(b + 2, c->seq++), 1), in, INPUT));
}
static void tg_frame(struct conn *c, u8 *p) {
  long t = on_arrival(c), sent;
  if (get_uint(&p) != c->number++) st.errors++;
  for (int n = get_uint(&p); n > 0; n--) {
    int kind = *p++, slot = *p++, size = get_uint(&p);
    p += size;
    if (kind <= 1 && slot == c->seat) memcpy(&sent, p - INPUT, 8), record(st.age, t - sent), st.echoed++;
  }
}
static int tg_messages(struct conn *c, u8 *b, int n) {  // returns the bytes used
  for (u8 *at = b;;) {
    u8 *p = at;
    if (b + n - at < 2) return at - b;
    uint32_t size = get_uint(&p);
    if (p + size > b + n) return at - b;
    u8 type = *p++;
    if (type == FRAME_TYPE) tg_frame(c, p);
    else if (type == START) c->started = 1;
    else if (type == PING) p[-1] = PONG, tg_send(c, at, p + size - 1);
    else if (type == ERROR) fprintf(stderr, "load: ERROR %d: %.*s\n", *p, (int)size - 4, p + 3), exit(1);
    else if (type == WELCOME) on_welcome(c, p);
    else if (type == UDP_OFFER) return udp_open(c, p), tg_hello(c), n;
    at += 1 + (size > 127) + (size > 16383) + size;
  }
}
static void tg_readable(struct conn *c) {
  if (c->udp) udp_fill(c); else fill(c);
  consume(c, tg_messages(c, c->buf, c->len));
}
static void tg_message(struct conn *c, u8 *p, int n) { if (tg_messages(c, p, n) != n) st.errors++; }

const struct proto tickgate_tcp = {tg_join, tg_input, tg_readable, 0};
const struct proto tickgate_udp = {tg_join, tg_input, tg_readable, 0};
const struct proto tickgate_ws = {tg_join, tg_input, ws_readable, tg_message};
