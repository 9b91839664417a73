// Gzip (RFC 1952) and DEFLATE (RFC 1951). DecompressionStream would not do: mini-game hosts lack it,
// and a poll cannot wait for it.
import { crc32 } from "../protocol/crc32.js";
import { BitReader, codeOf } from "./bit-reader.js";
import { damaged } from "./faults.js";

/** @import { Code } from "./bit-reader.js" */

const WINDOW_BYTES = 32 << 10;
const MAX_COPY_BYTES = 258;
const END_OF_BLOCK = 256;
const LAST_LENGTH_SYMBOL = 285;
const LAST_DISTANCE_SYMBOL = 29;
const LENGTH_CODE_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const FLAGS = { headerCrc: 2, extra: 4, name: 8, comment: 16 };

const FIXED_CODES = [
  codeOf(Array.from({ length: 288 }, (_, symbol) => (symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : 8))),
  codeOf(Array(32).fill(5)),
];

/**
 * Yields what one gzip stream holds, about 32 KiB at a time and only when asked. It ends only once
 * the checksum has been found right.
 * @param {Uint8Array} bytes
 * @returns {Generator<Uint8Array, void>}
 */
export function* gunzip(bytes) {
  const from = new BitReader(bytes);
  skipHeader(from);
  let [crc, size] = [0, 0];
  for (const piece of inflate(from)) {
    crc = crc32([piece], crc);
    size += piece.length;
    yield piece;
  }
  from.skipToByte();
  if (from.uint32() !== crc || from.uint32() !== size >>> 0) throw damaged("its checksum is wrong");
  if (!from.isAtEnd) throw damaged("it goes on after its end");
}

/** @param {BitReader} from */
function skipHeader(from) {
  if (from.bits(16) !== 0x8b1f || from.bits(8) !== 8) throw damaged("it holds no gzip stream");
  const flags = from.bits(8);
  const skip = (/** @type {number} */ count) => {
    while (count-- > 0) from.bits(8);
  };
  skip(6);
  if (flags & FLAGS.extra) skip(from.bits(16));
  if (flags & FLAGS.name) while (from.bits(8) !== 0);
  if (flags & FLAGS.comment) while (from.bits(8) !== 0);
  if (flags & FLAGS.headerCrc) skip(2);
}

/** @param {BitReader} from */
function* inflate(from) {
  const out = new Output();
  for (let isLast = false; !isLast;) {
    isLast = from.bits(1) === 1;
    const readSome = blockReader(from, out);
    while (readSome()) if (out.isFull) yield out.take();
  }
  yield out.take();
}

/**
 * Reads a block's header. The function that it returns moves a little of the block, or returns false at its end.
 * @param {BitReader} from @param {Output} out
 * @returns {() => boolean}
 */
function blockReader(from, out) {
  const type = from.bits(2);
  if (type === 3) throw damaged("it has a block of an unknown type");
  if (type === 0) {
    from.skipToByte();
    let left = from.bits(16);
    if ((left ^ from.bits(16)) !== 0xffff) throw damaged("a block's two lengths differ");
    return () => left-- > 0 && out.add(from.bits(8));
  }
  const [literals, distances] = type === 1 ? FIXED_CODES : readCodes(from);
  return () => {
    const symbol = from.symbol(literals);
    if (symbol <= END_OF_BLOCK) return symbol < END_OF_BLOCK && out.add(symbol);
    const length = symbol === LAST_LENGTH_SYMBOL ? MAX_COPY_BYTES : 3 + spread(from, symbol - END_OF_BLOCK - 1, 2);
    const distanceSymbol = from.symbol(distances);
    if (symbol > LAST_LENGTH_SYMBOL || distanceSymbol > LAST_DISTANCE_SYMBOL) throw damaged("it uses a reserved code");
    return out.copy(1 + spread(from, distanceSymbol, 1), length);
  };
}

/**
 * Lengths and distances are like floating-point numbers: a symbol holds the exponent and the top bits.
 * @param {BitReader} from @param {number} symbol @param {number} topBits
 */
function spread(from, symbol, topBits) {
  const extraBits = (symbol >> topBits) - 1;
  if (extraBits <= 0) return symbol;
  const group = 1 << topBits;
  return ((group + (symbol % group)) << extraBits) + from.bits(extraBits);
}

/**
 * @param {BitReader} from
 * @returns {Code[]} For literals and lengths, and for distances.
 */
function readCodes(from) {
  const literalCount = 257 + from.bits(5);
  const count = literalCount + 1 + from.bits(5);
  const lengthLengths = LENGTH_CODE_ORDER.map(() => 0);
  for (const symbol of LENGTH_CODE_ORDER.slice(0, 4 + from.bits(4))) lengthLengths[symbol] = from.bits(3);
  const lengthCode = codeOf(lengthLengths);
  /** @type {number[]} */
  const lengths = [];
  while (lengths.length < count) {
    const symbol = from.symbol(lengthCode);
    const length = symbol < 16 ? symbol : symbol === 16 ? lengths[lengths.length - 1] : 0;
    const times = symbol < 16 ? 1 : symbol < 18 ? 3 + from.bits(symbol - 14) : 11 + from.bits(7);
    if (length === undefined || lengths.length + times > count) throw damaged("a block's codes do not add up");
    for (let i = 0; i < times; i++) lengths.push(length);
  }
  return [codeOf(lengths.slice(0, literalCount)), codeOf(lengths.slice(literalCount))];
}

/** The bytes not yet taken, behind as many of the taken ones as a copy may reach. */
class Output {
  #bytes = new Uint8Array(2 * WINDOW_BYTES + MAX_COPY_BYTES);
  #start = 0;
  #end = 0;

  get isFull() {
    return this.#end - this.#start >= WINDOW_BYTES;
  }

  /** @param {number} byte */
  add(byte) {
    this.#bytes[this.#end++] = byte;
    return true;
  }

  /** @param {number} distance @param {number} length */
  copy(distance, length) {
    if (distance > this.#end) throw damaged("it copies from before its beginning");
    for (let i = 0; i < length; i++) this.add(this.#bytes[this.#end - distance]);
    return true;
  }

  take() {
    const piece = this.#bytes.slice(this.#start, this.#end);
    const kept = Math.min(this.#end, WINDOW_BYTES);
    this.#bytes.copyWithin(0, this.#end - kept, this.#end);
    this.#start = this.#end = kept;
    return piece;
  }
}
