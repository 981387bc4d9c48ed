interface Decoded {
  text: string;
  /** An archive, or something else that an editor can't show. */
  binary: boolean;
  /** Some bytes weren't valid, and became U+FFFD. */
  lossy: boolean;
}

/** Reads bytes as UTF-8, or as UTF-16 when a byte order mark says so. */
export function decode(data: Uint8Array): Decoded {
  const [first, second] = data;
  const utf16 = (first === 0xff && second === 0xfe && "utf-16le") || (first === 0xfe && second === 0xff && "utf-16be");
  const binary = !utf16 && ((first === 0x1f && second === 0x8b) || data.subarray(0, 512).includes(0));
  const text = new TextDecoder(utf16 || "utf-8").decode(data);
  return { text, binary, lossy: text.includes("\ufffd") };
}
