// Tickgate's byte stream over UDP (protocol.md), as far as loopback needs it. Like the SDKs, it sends one
// datagram a tick, with all that is unacknowledged. Unlike them, it has no timers.
#include "load.h"
#include <arpa/inet.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <sys/epoll.h>

enum { INIT = 1, COOKIE, OPEN, DATA };
enum { DATAGRAM = 1200, NONCE = 16, TAG = 16, KEY = 32, HEADER = 13, MAX_RUN = 1150 };
struct direction { EVP_CIPHER_CTX *cipher; EVP_MAC_CTX *tags; };
struct udp {
  struct direction out, in;
  u8 id[8], unacked[MAX_RUN];
  uint32_t number, seen, received, acked, held;
  long seen_at;
};

static u8 *derive(u8 *key, const u8 *secret, int job, const u8 *context, int size) {
  u8 b[256] = {job};
  memcpy(b + 1, context, size);
  return HMAC(EVP_sha256(), secret, KEY, b, 1 + size, key, 0);
}
static struct direction direction(const u8 *secret, int job, const u8 *context, int size) {
  u8 key[KEY];
  struct direction d = {EVP_CIPHER_CTX_new(), EVP_MAC_CTX_new(EVP_MAC_fetch(0, "HMAC", 0))};
  EVP_EncryptInit(d.cipher, EVP_aes_256_ctr(), derive(key, secret, job, context, size), 0);
  EVP_MAC_init(d.tags, derive(key, secret, job + 1, context, size), KEY,
               (OSSL_PARAM[]){OSSL_PARAM_utf8_string("digest", "SHA256", 6), OSSL_PARAM_END});
  return d;
}
static void tag(struct direction *d, const u8 *b, int size, u8 *out) {
  EVP_MAC_init(d->tags, 0, 0, 0), EVP_MAC_update(d->tags, b, size), EVP_MAC_final(d->tags, out, 0, KEY);
}
static void crypt_body(struct direction *d, u8 *b, int size) {
  u8 counter[16] = {b[9], b[10], b[11], b[12]};
  EVP_EncryptInit_ex(d->cipher, 0, 0, 0, counter);
  EVP_EncryptUpdate(d->cipher, b + HEADER, &size, b + HEADER, size - HEADER);
}

// Sends a datagram of the handshake, and waits for the answer.
static void ask(struct conn *c, const u8 *key, u8 *b, int size, u8 *answer, int flags) {
  HMAC(EVP_sha256(), key, KEY, b, size, b + size, 0);
  put(c, b, size + TAG);
  if (recv(c->fd, answer, DATAGRAM, flags) <= 0) die("UDP handshake");
}
void udp_open(struct conn *c, u8 *offer) {
  offer += 1 + *offer, get_uint(&offer);  // the host and the port
  u8 *token = offer, *secret = token + 1 + *token + 1;
  u8 context[NONCE + 127], key[KEY], b[DATAGRAM + TAG] = {INIT}, answer[DATAGRAM];
  // The TCP connection stays open until the server replaces it, but is not read again.
  epoll_ctl(ep, EPOLL_CTL_DEL, c->fd, 0);
  c->fd = dial(SOCK_DGRAM);
  RAND_bytes(context, NONCE);
  u8 *p = mempcpy(mempcpy(b + 1, context, NONCE), token, 1 + *token);
  ask(c, derive(key, secret, 1, context, NONCE), b, DATAGRAM - TAG, answer, 0);
  if (answer[0] != COOKIE || answer[1] > 127) die("no COOKIE");
  int size = (u8 *)mempcpy(context + NONCE, answer + 2, answer[1]) - context;
  b[0] = OPEN;
  ask(c, key, b, put_bytes(p, answer + 2, answer[1]) - b, answer, MSG_PEEK);
  struct udp *u = c->udp = calloc(1, sizeof *u);
  u->out = direction(secret, 3, context, size), u->in = direction(secret, 5, context, size);
  memcpy(u->id, derive(key, secret, 7, context, size), sizeof u->id);
  watch(c);
}

void udp_put(struct conn *c, const void *bytes, int n) {
  struct udp *u = c->udp;
  if (u->held + n > MAX_RUN) st.errors++;  // the server is far behind, and the message is dropped
  else memcpy(u->unacked + u->held, bytes, n), u->held += n;
  u8 b[DATAGRAM + TAG], *p = b;
  *p++ = DATA;
  p = mempcpy(mempcpy(p, u->id, sizeof u->id), &(uint32_t){htonl(u->number++)}, 4);
  *p++ = 0, *p++ = 0;  // no flags, and no loss
  p = put_uint(put_uint(p, u->seen), u->seen ? (now() - u->seen_at) / 1000000 : 0);
  p = mempcpy(put_uint(put_uint(p, u->received), u->acked), u->unacked, u->held);
  crypt_body(&u->out, b, p - b), tag(&u->out, b, p - b, p);
  put(c, b, p + TAG - b);
}

void udp_fill(struct conn *c) {
  struct udp *u = c->udp;
  u8 b[DATAGRAM], expected[KEY], *p = b + HEADER + 2;
  int size = recv(c->fd, b, sizeof b, MSG_DONTWAIT) - TAG;
  if (size < HEADER) return;
  tag(&u->in, b, size, expected);
  if (memcmp(expected, b + size, TAG)) die("a datagram has a wrong tag");
  crypt_body(&u->in, b, size);
  if (b[HEADER]) die("the server closed a connection");
  memcpy(&u->seen, b + 9, 4), u->seen = ntohl(u->seen) + 1, u->seen_at = now();
  get_uint(&p), get_uint(&p);  // the round trip is not measured
  uint32_t acked = get_uint(&p), offset = get_uint(&p);
  memmove(u->unacked, u->unacked + (acked - u->acked), u->held -= acked - u->acked), u->acked = acked;
  int fresh = offset + (b + size - p) - u->received;
  // A run after a gap is dropped, and comes again.
  if (offset > u->received || fresh <= 0) return;
  memcpy(c->buf + c->len, b + size - fresh, fresh), c->len += fresh, u->received += fresh;
}
