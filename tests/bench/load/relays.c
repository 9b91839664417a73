// The clients of the servers that Tickgate is compared with. Their frames hold each seat's latest input.
#include "load.h"

static void on_frame(struct conn *c, const u8 *f) {
  long t = on_arrival(c), sent;
  uint32_t number;
  memcpy(&number, f, 4);
  memcpy(&sent, f + 4 + c->seat * INPUT, 8);
  if (c->number && number != c->number + 1) st.errors++;
  if (sent != c->seen) record(st.age, t - sent), st.echoed++;
  c->number = number, c->seen = sent;
}

// ---- the floors
static void hello(struct conn *c) { put(c, (int[4]){c->room, c->seat}, 16); }
static void tcp_join(struct conn *c) { open_stream(c), hello(c); }
static void udp_join(struct conn *c) { c->fd = dial(SOCK_DGRAM), hello(c); }
static void raw_input(struct conn *c, const u8 *in) { put(c, in, INPUT); }
static void udp_input(struct conn *c, const u8 *in) {
  int b[2 + INPUT / sizeof(int)] = {c->room, c->seat};
  memcpy(b + 2, in, INPUT);
  put(c, b, sizeof b);
}
static void raw_readable(struct conn *c) {
  int at = 0;
  for (fill(c); c->len - at >= FRAME; at += FRAME) on_frame(c, c->buf + at);
  consume(c, at);
}

// ---- Node ws
static void ws_join(struct conn *c) { ws_open(c, "/"); ws_send(c, 2, (int[4]){c->room, c->seat}, 16); }
static void ws_input(struct conn *c, const u8 *in) { ws_send(c, 2, in, INPUT); }
static void ws_message(struct conn *c, u8 *p, int n) { if (n == FRAME) on_frame(c, p); else st.errors++; }

// ---- Colyseus: reserve a seat over HTTP, then a WebSocket; 10 is JOIN_ROOM, 17 is ROOM_DATA_BYTES
static char *http(const char *method, const char *path, const char *headers, const char *body) {
  static char b[8192];
  int fd = dial(SOCK_STREAM), len = 0, n;
  dprintf(fd, "%s %s HTTP/1.0\r\nHost: 127.0.0.1\r\n%sContent-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
          method, path, headers, strlen(body), body);
  while ((n = recv(fd, b + len, sizeof b - 1 - len, 0)) > 0) len += n;
  close(fd), b[len] = 0;
  return b;
}
static char *field(const char *json, const char *key, char out[512]) {
  const char *p = strstr(json, key);
  if (!p || sscanf(p + strlen(key), "\":\"%511[^\"]", out) != 1) die(json);
  return out;
}
static void colyseus_join(struct conn *c) {
  static char room[512];
  char path[2048], process[512], session[512], body[32];
  if (c->seat) sprintf(path, "/matchmake/joinById/%s", room); else strcpy(path, "/matchmake/create/w");
  sprintf(body, "{\"seat\":%d}", c->seat);
  char *r = http("POST", path, "", body);
  sprintf(path, "/%s/%s?sessionId=%s", field(r, "processId", process), field(r, "roomId", room), field(r, "sessionId", session));
  ws_open(c, path);
}
static void colyseus_input(struct conn *c, const u8 *in) {
  u8 b[2 + INPUT] = {17, 0};
  memcpy(b + 2, in, INPUT);
  ws_send(c, 2, b, sizeof b);
}
static void colyseus_message(struct conn *c, u8 *p, int n) {
  if (p[0] == 10) ws_send(c, 2, p, 1);
  else ws_message(c, p + 2, n - 2);
}

const struct proto relay_tcp = {tcp_join, raw_input, raw_readable, 0};
const struct proto relay_udp = {udp_join, udp_input, raw_readable, 0};
const struct proto relay_ws = {ws_join, ws_input, ws_readable, ws_message};
const struct proto colyseus = {colyseus_join, colyseus_input, ws_readable, colyseus_message};
