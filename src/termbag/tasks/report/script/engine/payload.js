/** Reads the page's data elements. payload.py gives their form. */

const HAS_MORE = 0x80;
const DIGIT_BITS = 7;
const HEADER_FIELD = 4;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {Uint8Array} bytes */
export function textOf(bytes) {
  return decoder.decode(bytes);
}

/**
 * 0, and then each running total.
 * @param {Uint32Array} sizes
 */
export function offsetsOf(sizes) {
  const offsets = new Uint32Array(sizes.length + 1);
  for (let index = 0; index < sizes.length; index++) {
    offsets[index + 1] = offsets[index] + sizes[index];
  }
  return offsets;
}

/**
 * Decodes varints into `numbers`, and counts them.
 * @param {Uint8Array} bytes
 * @param {Uint32Array} numbers
 */
export function readVarints(bytes, numbers) {
  let count = 0;
  let at = 0;
  while (at < bytes.length) {
    let byte = bytes[at++];
    let number = byte & ~HAS_MORE;
    for (let shift = DIGIT_BITS; byte & HAS_MORE; shift += DIGIT_BITS) {
      byte = bytes[at++];
      number |= (byte & ~HAS_MORE) << shift;
    }
    numbers[count++] = number;
  }
  return count;
}

/** Many strings as UTF-8, end to end. */
export class Strings {
  /**
   * @param {Uint32Array} sizes
   * @param {Uint8Array} data
   */
  constructor(sizes, data) {
    this.sizes = sizes;
    this.offsets = offsetsOf(sizes);
    this.data = data;
  }

  /** @param {number} index */
  bytes(index) {
    return this.data.subarray(this.offsets[index], this.offsets[index + 1]);
  }

  /** @param {number} index */
  text(index) {
    return textOf(this.bytes(index));
  }

  /**
   * The first string that begins with these bytes and has at most `more` others, or -1.
   * @param {Uint8Array} start
   * @param {number} more
   */
  find(start, more = 0) {
    const { sizes, offsets, data } = this;
    const size = start.length;
    for (let index = 0; index < sizes.length; index++) {
      const first = offsets[index];
      if (data[first] === start[0] && sizes[index] >= size && sizes[index] <= size + more) {
        let same = 1;
        while (same < size && data[first + same] === start[same]) same++;
        if (same === size) return index;
      }
    }
    return -1;
  }
}

/** The sections of one element. Each method takes the next. */
class Sections {
  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    const [count] = new Uint32Array(buffer, 0, 1);
    this.offsets = offsetsOf(new Uint32Array(buffer, HEADER_FIELD, count));
    this.data = new Uint8Array(buffer, HEADER_FIELD * (count + 1));
    this.taken = 0;
  }

  bytes() {
    this.taken++;
    return this.data.subarray(this.offsets[this.taken - 1], this.offsets[this.taken]);
  }

  numbers() {
    const bytes = this.bytes();
    const numbers = new Uint32Array(bytes.length);
    return numbers.subarray(0, readVarints(bytes, numbers));
  }

  strings() {
    return new Strings(this.numbers(), this.bytes());
  }

  json() {
    return JSON.parse(textOf(this.bytes()));
  }
}

/**
 * @param {string} base64
 * @returns {Uint8Array<ArrayBuffer>}
 */
function bytesOf(base64) {
  // Browsers from 2025 on do this themselves, several times as fast.
  if ("fromBase64" in Uint8Array && typeof Uint8Array.fromBase64 === "function") {
    return Uint8Array.fromBase64(base64);
  }
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/**
 * @param {Document} page
 * @param {string} name
 */
export async function readElement(page, name) {
  const base64 = page.getElementById(`data-${name}`)?.textContent;
  if (!base64) throw new Error("Part of this report is missing. The file may have been cut short.");
  const deflated = new ReadableStream({
    start(controller) {
      controller.enqueue(bytesOf(base64));
      controller.close();
    },
  });
  const inflated = deflated.pipeThrough(new DecompressionStream("deflate"));
  return new Sections(await new Response(inflated).arrayBuffer());
}
