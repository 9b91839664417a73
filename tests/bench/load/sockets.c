// TCP, TLS and WebSocket, only ever to 127.0.0.1.
#include "load.h"
#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>

int dial(int type) {
  struct sockaddr_in a = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
  int fd = socket(AF_INET, type, 0), one = 1;
  setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &one, sizeof one);
  setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){5, 0}, sizeof(struct timeval));
  if (connect(fd, (void *)&a, sizeof a)) die("connect");
  return fd;
}
void open_stream(struct conn *c) {
  static SSL_CTX *context;
  c->fd = dial(SOCK_STREAM);
  if (!use_tls) return;
  // The certificate is not checked. The cipher is the one that browsers and phones put first.
  if (!context) SSL_CTX_set_ciphersuites(context = SSL_CTX_new(TLS_client_method()), "TLS_AES_128_GCM_SHA256");
  SSL_set_fd(c->tls = SSL_new(context), c->fd);
  SSL_set_read_ahead(c->tls, 1);
  if (SSL_connect(c->tls) != 1) die("TLS handshake");
  fcntl(c->fd, F_SETFL, O_NONBLOCK);
}
void put(struct conn *c, const void *b, int n) {
  if ((c->tls ? SSL_write(c->tls, b, n) : send(c->fd, b, n, MSG_DONTWAIT)) != n) st.errors++;
}
void fill(struct conn *c) {
  long n;
  do {
    int room = sizeof c->buf - c->len;
    n = c->tls ? SSL_read(c->tls, c->buf + c->len, room) : recv(c->fd, c->buf + c->len, room, MSG_DONTWAIT);
    if (n > 0) c->len += n;
    else if (n == 0 || errno != EAGAIN) die("the server closed a connection");
  } while (n > 0 && c->tls && SSL_has_pending(c->tls));
}
void consume(struct conn *c, int n) { memmove(c->buf, c->buf + n, c->len -= n); }

void ws_open(struct conn *c, const char *path) {
  char b[4096];
  u8 *end;
  open_stream(c);
  put(c, b, sprintf(b, "GET %s HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                       "Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==\r\nSec-WebSocket-Version: 13\r\n\r\n", path));
  for (long limit = now() + 5000000000L; !(end = memmem(c->buf, c->len, "\r\n\r\n", 4)) && now() < limit;) fill(c);
  if (!end || memcmp(c->buf + 9, "101", 3)) die("WebSocket upgrade");
  consume(c, end + 4 - c->buf);
}
void ws_send(struct conn *c, int opcode, const void *p, int n) {  // n < 126
  u8 b[132] = {0x80 | opcode, 0x80 | n, 0x37, 0xfa, 0x21, 0x3d};
  for (int i = 0; i < n; i++) b[6 + i] = ((const u8 *)p)[i] ^ b[2 + i % 4];
  put(c, b, 6 + n);
}
void ws_readable(struct conn *c) {
  int at = 0;
  for (fill(c); c->len - at >= 2;) {
    u8 *p = c->buf + at;
    int head = p[1] < 126 ? 2 : 4;
    if (c->len - at < head) break;
    int n = head == 2 ? p[1] : p[2] << 8 | p[3];
    if (c->len - at < head + n) break;
    if ((p[0] & 15) == 9) ws_send(c, 10, p + head, n);
    else proto->message(c, p + head, n);
    at += head + n;
  }
  consume(c, at);
}
